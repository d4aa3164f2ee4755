#include "viz_fixture.h"

#include "viz/explain/explain.h"
#include "viz/record/history.h"
#include "viz/record/profile.h"
#include "viz/record/snapshots.h"
#include "viz/record/words.h"
#include "viz/timeline/rows.h"
#include "viz/timeline/timeline.h"

enum { TANGLES = 25 };

// Lane n leaves after `rounds` + n rounds of four steps.
static IrModule *counting_loop(unsigned rounds)
{
    return parse(KERNEL "  %%limit = add i32 %%id, %u\n  br label %%loop\n"
                        "loop:\n  %%i = phi i32 [0, %%entry], [%%next, %%loop]\n"
                        "  %%next = add i32 %%i, 1\n  %%more = icmp ult i32 %%next, %%limit\n"
                        "  br i1 %%more, label %%loop, label %%exit\n"
                        "exit:\n  ret void\n}",
                 rounds);
}

static uint32_t first_step_of(const Stage *stage, const char *name)
{
    return history_find(stage->recording, instruction_named(stage, name), 0, 0, 1);
}

static void expect_why(const Stage *stage, const char *name, const char *pattern)
{
    g_autoptr(GArray) links = explain(stage->recording, (Watch){instruction_named(stage, name)},
                                      first_step_of(stage, name), NO_LANE);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < links->len; i++)
        g_string_append_printf(text, "%s\n", g_array_index(links, Link, i).sentence);
    cr_expect(g_pattern_match_simple(pattern, text->str), "%s: %s", name, text->str);
}

Test(recording, values_are_fetched_from_anywhere_in_a_long_run)
{
    g_autoptr(Stage) stage = stage_new(counting_loop(20000), 64);
    const IrValue *next = value_named(stage->entry, "next");
    Holding holding;
    for (uint32_t i = 0; i < 12; i++) {
        uint32_t round = i * 7919 % 20000;
        snapshots_held(stage->recording, next, 4 + 4 * round + 2, ~(Mask)0, &holding);
        cr_expect_eq(holding.group_count, 1);
        cr_expect_eq(strtoul(holding.cells[63].text, NULL, 10), round + 1);
    }
    snapshots_held(stage->recording, next, stage->recording->step_count - 1, ~(Mask)0, &holding);
    for (unsigned lane = 0; lane < 64; lane++)
        cr_expect_eq(strtoul(holding.cells[lane].text, NULL, 10), 20000 + lane);
}

Test(recording, a_run_is_cut_at_the_limit_and_says_so)
{
    g_autoptr(Stage) stage = stage_new(counting_loop(MAX_RECORDED_STEPS / 4), 1);
    cr_expect_eq(stage->recording->step_count, MAX_RECORDED_STEPS);
    g_autoptr(VizProfile) profile = profile_new(stage->recording);
    g_autoptr(Timeline) timeline =
        timeline_new(stage->recording, profile, (Focus){.step = NO_STEP}, false);
    g_autofree char *text = timeline_text(timeline, (TerminalStyle){0});
    cr_expect(strstr(text, "cut at its limit of 2000000 steps"), "%s", text);
    cr_expect_lt(timeline->lines->len, 10);
}

Test(recording, a_run_within_the_limit_is_whole)
{
    g_autoptr(Stage) stage = stage_new(counting_loop(MAX_RECORDED_STEPS / 4 - 2), 1);
    cr_expect_eq(stage->recording->step_count, MAX_RECORDED_STEPS - 3);
    cr_expect_null(describe_ending(stage->recording));
}

Test(recording, the_instruction_that_stops_a_run_is_its_last_step)
{
    g_autoptr(Stage) stage = stage_new(parse(KERNEL "  %%q = udiv i32 1, %%id\n  ret void\n}"), 64);
    const Step *last = &stage->recording->steps[stage->recording->step_count - 1];
    cr_expect(last->instruction == instruction_named(stage, "q") && last->signs & SIGN_STOPS);
    g_autofree char *ending = describe_ending(stage->recording);
    cr_expect(g_str_has_prefix(ending, "The run stopped at"));
    g_autoptr(GError) error = NULL;
    cr_expect_null(recording_new(&stage->subject, (WaveChoice){.workgroup = {1}}, &error));
    cr_expect(strstr(error->message, "executed nothing. The run stopped at"));
}

Test(recording, killed_lanes_do_not_wait)
{
    g_autoptr(Stage) stage =
        stage_new(parse(KERNEL "  %%low = icmp ult i32 %%id, 8\n"
                               "  call void @llvm.amdgcn.kill(i1 %%low)\n  br label %%exit\n"
                               "exit:\n  ret void\n}"),
                  64);
    cr_expect_eq(stage->recording->visits[1].live, 0xff);
}

Test(recording, routes_name_each_source_lane)
{
    g_autoptr(Stage) stage = stage_new(
        parse(KERNEL "  %%v = call i32 @llvm.amdgcn.update.dpp.i32(i32 99, i32 %%id, i32 u0x112, "
                     "i32 15, i32 15, i1 false)\n  ret void\n}"),
        64);
    Holding holding;
    snapshots_result(stage->recording, first_step_of(stage, "v"), &holding);
    for (unsigned lane = 0; lane < 64; lane++)
        cr_expect_eq(holding.cells[lane].sources, lane % 16 < 2 ? 0 : lane_bit(lane - 2));
    expect_why(stage, "v", "*lane 0 reads no other lane and lane 2 reads lane 0.\n");
}

Test(explain, a_join_is_blamed_on_the_branch_that_parted_its_two_lanes)
{
    g_autoptr(Stage) stage = stage_new(
        parse(KERNEL
              "  %%outer = icmp ult i32 %%id, 32\n  br i1 %%outer, label %%a, label %%z\n"
              "a:\n  %%inner = icmp ult i32 %%id, 4\n  br i1 %%inner, label %%b, label %%c\n"
              "b:\n  br label %%c\nc:\n  %%near = phi i32 [1, %%a], [2, %%b]\n  br label %%z\n"
              "z:\n  %%far = phi i32 [1, %%entry], [2, %%c]\n"
              "  %%same = phi i32 [%%id, %%entry], [%%id, %%c]\n  ret void\n}"),
        64);
    expect_why(stage, "near", "*came from %b and %a; they parted at the branch in %a *%inner is*");
    expect_why(stage, "far", "*came from %c and %entry; they parted at the branch in %entry *");
    expect_why(stage, "same", "%same is 0 in lane 0 and 1 in lane 1, because %id differs.*");
}

Test(explain, only_an_operand_that_matters_is_followed)
{
    g_autoptr(Stage) stage = stage_new(
        parse(KERNEL "  %%twice = shl i32 %%id, 1\n  %%never = icmp ugt i32 %%id, 99\n"
                     "  %%picked = select i1 %%never, i32 %%id, i32 %%twice\n"
                     "  %%zero = lshr i32 %%id, 8\n  %%sum = add i32 %%zero, %%twice\n"
                     "  %%called = call i32 @second(i32 %%id, i32 %%twice)\n  ret void\n}\n"
                     "define i32 @second(i32 %%a, i32 %%b) {\n  ret i32 %%b\n}"),
        64);
    expect_why(stage, "picked", "%picked is 0 in lane 0 and 2 in lane 1, because %twice differs.*");
    expect_why(stage, "sum", "%sum is 0 in lane 0 and 2 in lane 1, because %twice differs.*");
    expect_why(stage, "called",
               "*because %b differs.\n%b is 0 in lane 0 and 2 in lane 1, because %twice*");
}

Test(explain, private_memory_is_looked_through)
{
    g_autoptr(Stage) stage = stage_new(
        parse(KERNEL "  %%a = alloca i32, addrspace(5)\n  %%b = alloca i32, addrspace(5)\n"
                     "  store i32 %%id, ptr addrspace(5) %%a\n"
                     "  call void @llvm.memcpy.p5.p5.i32(ptr addrspace(5) %%b, ptr addrspace(5) "
                     "%%a, i32 4, i1 0)\n"
                     "  %%copied = load i32, ptr addrspace(5) %%b\n"
                     "  store i32 7, ptr addrspace(5) %%a\n  %%odd = trunc i32 %%id to i1\n"
                     "  br i1 %%odd, label %%set, label %%exit\n"
                     "set:\n  store i32 9, ptr addrspace(5) %%a\n  br label %%exit\n"
                     "exit:\n  %%merged = load i32, ptr addrspace(5) %%a\n  ret void\n}"),
        64);
    expect_why(stage, "copied", "%copied is 0 in lane 0 and 1 in lane 1, because %id differs.*");
    expect_why(stage, "merged",
               "*stored it at different times; they parted at the branch in %entry *%odd is*");
}

Test(recording, a_waiting_lane_waits_at_the_block_that_it_runs_next)
{
    for (uint32_t seed = 0; seed < TANGLES; seed++) {
        g_autoptr(Stage) stage = stage_new(tangled_kernel(seed, 8), 50);
        const Recording *recording = stage->recording;
        const IrBlock *next[MAX_LANES] = {0};
        for (const Visit *visit = recording->visits + recording->visit_count;
             visit-- > recording->visits;) {
            if (visit->call_depth)
                continue;
            Mask waiting[16] = {0}, expected[16] = {0};
            FOR_EACH_LANE (lane, visit->live & ~visit->exec)
                expected[next[lane]->index] |= lane_bit(lane);
            FOR_EACH_LANE (lane, visit->exec)
                next[lane] = visit->block;
            if (visit->first_step == visit_end(recording, visit))
                continue;
            history_waiting(recording, visit->first_step, waiting);
            cr_assert_arr_eq(waiting, expected, sizeof waiting, "seed %u", seed);
        }
    }
}

Test(recording, activity_is_the_sum_of_the_masks)
{
    g_autoptr(Stage) stage = stage_new(tangled_kernel(1, 12), 64);
    const Recording *recording = stage->recording;
    cr_assert_gt(recording->step_count, 300);
    for (uint32_t first = 0; first < recording->step_count; first += 97) {
        Activity expected = {0};
        for (uint32_t end = first + 1; end <= recording->step_count; end++) {
            FOR_EACH_LANE (lane, recording->steps[end - 1].exec)
                expected.steps[lane]++;
            Activity found = history_activity(recording, first, end);
            if (memcmp(&found, &expected, sizeof found) != 0)
                cr_assert_fail("steps %u to %u", first, end);
        }
    }
}

Test(profile, every_slot_is_used_or_unfilled_or_charged_to_one_branch)
{
    for (uint32_t seed = 0; seed < TANGLES; seed++) {
        g_autoptr(Stage) stage = stage_new(tangled_kernel(seed, 10), 80);
        g_autoptr(VizProfile) profile = profile_new(stage->recording);
        uint64_t idle = 0;
        for (guint i = 0; i < profile->branches->len; i++)
            idle += g_array_index(profile->branches, BranchCost, i).idle;
        cr_expect(idle && profile->unfilled && profile->waves == 4 && !profile->partial);
        cr_expect_eq(profile->used + profile->unfilled + idle, profile->slots, "seed %u", seed);
    }
}

Test(profile, lanes_that_wait_at_an_outer_join_are_charged_to_the_outer_branch)
{
    g_autoptr(Stage) stage = stage_new(
        parse(KERNEL
              "  %%outer = icmp ult i32 %%id, 32\n  br i1 %%outer, label %%a, label %%d\n"
              "a:\n  %%inner = icmp ult i32 %%id, 4\n  br i1 %%inner, label %%b, label %%c\n"
              "b:\n  br label %%c\nc:\n  br label %%z\nd:\n  br label %%z\nz:\n  ret void\n}"),
        64);
    g_autoptr(VizProfile) profile = profile_new(stage->recording);
    cr_assert_eq(profile->branches->len, 2);
    cr_expect_eq(g_array_index(profile->branches, BranchCost, 0).idle, 2 * 5 * 32);
    cr_expect_eq(g_array_index(profile->branches, BranchCost, 1).idle, 2 * 28);
}

static void expect_rows_cover(const Recording *recording, uint32_t kept_step)
{
    g_autoptr(GArray) kept = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GArray) rows = choose_rows(recording, g_array_append_val(kept, kept_step), false);
    uint32_t end = 0, kept_visit = recording->steps[kept_step].visit;
    for (guint i = 0; i < rows->len; i++) {
        const TimelineRow *row = &g_array_index(rows, TimelineRow, i);
        cr_assert(row->first == end && row->end > end);
        cr_assert(row->folded ? kept_visit < end || kept_visit >= row->end : row->end == end + 1);
        end = row->end;
    }
    cr_expect_eq(end, recording->visit_count);
    cr_expect_leq(rows->len, 400);
}

Test(rows, cover_every_visit_once_and_keep_the_focus)
{
    for (uint32_t seed = 0; seed < TANGLES; seed++) {
        g_autoptr(Stage) stage = stage_new(tangled_kernel(seed, 2 + (int)seed), 64);
        expect_rows_cover(stage->recording, stage->recording->step_count / 2);
    }
}

Test(rows, recursion_is_folded_too)
{
    g_autoptr(Stage) stage = stage_new(
        parse(KERNEL "  call void @tree(i32 10)\n  ret void\n}\n"
                     "define void @tree(i32 %%n) {\n  %%leaf = icmp eq i32 %%n, 0\n"
                     "  br i1 %%leaf, label %%done, label %%more\n"
                     "more:\n  %%m = sub i32 %%n, 1\n  call void @tree(i32 %%m)\n"
                     "  call void @tree(i32 %%m)\n  br label %%done\ndone:\n  ret void\n}"),
        64);
    cr_assert_gt(stage->recording->visit_count, 4000);
    expect_rows_cover(stage->recording, stage->recording->step_count / 2);
}
