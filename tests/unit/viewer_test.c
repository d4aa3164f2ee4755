#include "viz_fixture.h"

#include "programs/wavesim/scene.h"
#include "viz/record/words.h"
#include "viz/viewer/graph_layout.h"
#include "viz/viewer/viewer.h"

// A canvas that keeps the text, and checks that none leaves its pane or runs into other text.
typedef struct {
    Canvas canvas;
    Box clip;
    GArray *boxes;
    GString *text;
    bool covered; // the list of keys lies over the panes
    int whole_clips;
    Colour last_fill;
    bool wants_truth;
} Page;

static void keep_fill(Canvas *canvas, G_GNUC_UNUSED Box box, Colour colour)
{
    ((Page *)canvas)->last_fill = colour;
}

static void ignore_line(G_GNUC_UNUSED Canvas *canvas, G_GNUC_UNUSED Point from,
                        G_GNUC_UNUSED Point to, G_GNUC_UNUSED Colour colour)
{
}

static void keep_text(Canvas *canvas, int x, int y, const char *text, G_GNUC_UNUSED Pen pen)
{
    Page *page = (Page *)canvas;
    g_string_append_printf(page->text, "%s\n", text);
    if (page->wants_truth && g_str_equal(text, "true"))
        cr_assert_eq(page->last_fill, group_colour(0, 2), "true is not blue");
    page->covered |= g_str_equal(text, "Move");
    // Glyphs leave the top and the bottom of a line empty.
    int top = MAX(y + 4, page->clip.y), bottom = MIN(y + LINE_HEIGHT - 2, box_bottom(page->clip));
    Box box = {x, top, text_length(text) * CHARACTER_WIDTH, bottom - top};
    if (box.height <= 0 || !box.width || page->covered)
        return;
    if (x < page->clip.x || box_right(box) > box_right(page->clip))
        cr_assert_fail("'%s' is cut off", text);
    for (guint i = 0; i < page->boxes->len; i++) {
        Box other = g_array_index(page->boxes, Box, i);
        if (x < box_right(other) && other.x < box_right(box) && top < box_bottom(other) &&
            other.y < bottom)
            cr_assert_fail("'%s' at %d,%d overlaps the text at %d,%d", text, x, y, other.x,
                           other.y);
    }
    g_array_append_val(page->boxes, box);
}

static void keep_clip(Canvas *canvas, Box box)
{
    Page *page = (Page *)canvas;
    // A tip lies over the panes too, and comes after the whole window is confined a second time.
    page->covered |= page->whole_clips == 2;
    page->whole_clips += !box.x && !box.y;
    page->clip = box;
}

static void expect_shown(Viewer *viewer, const char *wanted)
{
    g_autoptr(GArray) boxes = g_array_new(false, false, sizeof(Box));
    g_autoptr(GString) text = g_string_new(NULL);
    Page page = {{keep_fill, ignore_line, keep_text, keep_clip},
                 .boxes = boxes,
                 .text = text,
                 .wants_truth = g_str_equal(wanted, "\ntrue\n")};
    viewer_draw(viewer, &page.canvas);
    cr_assert(strstr(text->str, wanted), "no '%s' in:\n%s", wanted, text->str);
}

static Viewer *open_viewer(Stage *stage)
{
    VizProfile *profile = profile_new(stage->recording);
    return viewer_new(g_steal_pointer(&stage->recording), profile, (Focus){.step = 0});
}

static void type(Viewer *viewer, const char *keys)
{
    for (; *keys; keys++)
        viewer_press(viewer, *keys == '\n' ? KEY_ENTER : *keys == '>' ? KEY_RIGHT : *keys);
}

static IrModule *diamond(void)
{
    return parse(KERNEL
                 "  %%low = icmp ult i32 %%id, 70\n  %%odd = trunc i32 %%id to i1\n"
                 "  br i1 %%odd, label %%then, label %%exit\n"
                 "then:\n  %%big = mul i32 %%id, 1000\n  br label %%exit\nexit:\n  ret void\n}");
}

Test(viewer, keys_go_to_splits_and_rejoins)
{
    g_autoptr(Stage) stage = stage_new(diamond(), 128);
    g_autoptr(Viewer) viewer = open_viewer(stage);
    type(viewer, "s");
    expect_shown(viewer, "Why is the branch in %entry not uniform?");
    type(viewer, "s");
    expect_shown(viewer, "There is no later split.");
    type(viewer, ">");
    expect_shown(viewer, "32 waiting");
    expect_shown(viewer, "\n63000\n");
    type(viewer, "r");
    expect_shown(viewer, "step 7 of 7");
    type(viewer, "S");
    expect_shown(viewer, "step 4 of 7");
}

Test(viewer, stepping_follows_the_picked_lane)
{
    g_autoptr(Stage) stage = stage_new(diamond(), 128);
    g_autoptr(Viewer) viewer = open_viewer(stage);
    type(viewer, "s3l>");
    expect_shown(viewer, "lane 3 holds 3000");
    type(viewer, "4\nl>");
    expect_shown(viewer, "step 7 of 7");
    type(viewer, "64l");
    expect_shown(viewer, "The lanes are numbered 0 to 63.");
}

Test(viewer, another_wave_shows_the_same_instruction)
{
    g_autoptr(Stage) stage = stage_new(diamond(), 128);
    g_autoptr(Viewer) viewer = open_viewer(stage);
    type(viewer, "5\nw");
    expect_shown(viewer, "\n127000\n");
    type(viewer, "w");
    expect_shown(viewer, "The waves are numbered 0 to 1");
    type(viewer, "g");
    expect_shown(viewer, "workgroup 1,0,0 (grid 2,1,1), wave 1");
    type(viewer, "GG");
    expect_shown(viewer, "The workgroups are numbered 0 to 1");
}

Test(viewer, findings_are_visited_in_turn_across_waves)
{
    g_autoptr(Stage) stage = stage_new(diamond(), 128);
    g_autoptr(Viewer) viewer = open_viewer(stage);
    type(viewer, "f");
    expect_shown(viewer, "There is no finding.");
    const VizFlag flags[] = {
        {"kind", "first", false, instruction_named(stage, "low"), SIGN_DIFFERS, {.wave = 1}},
        {"kind",
         "second",
         true,
         instruction_named(stage, "big"),
         SIGN_DIFFERS,
         {.workgroup = {1}}}};
    stage->subject.flags = flags;
    stage->subject.flag_count = G_N_ELEMENTS(flags);
    type(viewer, "f");
    expect_shown(viewer, "Finding 1 of 2: first");
    expect_shown(viewer, "%low is true in lane 0 and false in lane 6");
    type(viewer, "f");
    expect_shown(viewer, "Warning 2 of 2: second");
    expect_shown(viewer, "workgroup 1,0,0 (grid 2,1,1), wave 0");
    type(viewer, "f");
    expect_shown(viewer, "Finding 1 of 2: first");
}

static void try_any_input(Viewer *viewer, uint32_t seed)
{
    static const char letters[] = "sSrRnNlLwWgGbBtp+-z?17";
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    for (int i = 0; i < 100; i++) {
        int x = g_rand_int_range(random, 0, 1600), y = g_rand_int_range(random, 0, 1000);
        switch (g_rand_int_range(random, 0, 7)) {
        case 0: viewer_resize(viewer, x, y); break;
        case 1: viewer_turn_wheel(viewer, x, y, i % 3, g_rand_int_range(random, -9, 10)); break;
        case 2: viewer_click(viewer, x, y); break;
        case 3: viewer_drag(viewer, x); break;
        case 4: viewer_press(viewer, g_rand_int_range(random, KEY_LEFT, KEY_ESCAPE + 1)); break;
        case 5: viewer_point(viewer, x, y); break;
        default: viewer_press(viewer, letters[x % strlen(letters)]); break;
        }
        expect_shown(viewer, " over time");
    }
}

Test(viewer, no_input_makes_text_overlap_or_leave_its_pane)
{
    for (uint32_t seed = 0; seed < 4; seed++) {
        g_autoptr(Stage) stage = stage_new(tangled_kernel(seed, seed ? 12 : 50), 100);
        g_autoptr(Viewer) viewer = open_viewer(stage);
        try_any_input(viewer, seed);
    }
}

// Opens the viewer on the breadth-first search, as the command does with these further options.
static void view_search(const char *more, void (*use)(Viewer *viewer))
{
    g_autofree char *line =
        g_strconcat("view bfs.cl --runs 1 --grid 2 --block 8 --arg nodes=i32:32:iota "
                    "--arg edges=i32:128 --arg mask=u8:16:iota --arg next=u8:16 "
                    "--arg visited=u8:16 --arg cost=i32:16 --arg n=16 ",
                    more, NULL);
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    g_auto(Options) options = {.command = &view_command};
    g_autoptr(GError) error = NULL;
    cr_assert(options_parse(&options, words, &error));
    ir_initialize();
    g_setenv("WAVESIM_CACHE", "off", true);
    g_autoptr(IrModule) module =
        load_module(&options, TESTS_FOLDER "/lit/viewing/Inputs/bfs.cl", &error);
    g_autoptr(Compiler) compiler = module ? options_compiler(&options, &error) : NULL;
    g_autoptr(Scene) scene = compiler ? scene_new(module, compiler, &options, &error) : NULL;
    cr_assert(scene, "%s", error ? error->message : "");
    g_autoptr(Viewer) viewer = viewer_new(g_steal_pointer(&scene->recording),
                                          g_steal_pointer(&scene->profile), scene->focus);
    use(viewer);
    for (uint32_t seed = 0; seed < 3; seed++)
        try_any_input(viewer, seed);
}

static void use_source(Viewer *viewer)
{
    expect_shown(viewer, "Why do the lanes part at line 12?");
    expect_shown(viewer, "Line 12 idles the most lanes");
    expect_shown(viewer, "9  tid < n && mask[tid] ?");
    type(viewer, "b");
    expect_shown(viewer, "`mask[tid]` (line 9) is 0 in lane 0 and 1 in lane 1");
    expect_shown(viewer, "\ntrue\n");
    type(viewer, "t");
    expect_shown(viewer, "IR of visit");
    viewer_click(viewer, 1000, 304);
    expect_shown(viewer, "10  mask[tid] = 0;");
    viewer_resize(viewer, LEAST_WIDTH, DEFAULT_HEIGHT);
    expect_shown(viewer, "nodes[tid].degree; i++)\n");
    expect_shown(viewer, "time: instructions; lanes: active; …");
    viewer_point(viewer, 800, 85);
    expect_shown(viewer, SHORT_LINE_COST_KEY);
}

Test(viewer, source_comes_first_and_a_shortened_line_can_be_read)
{
    view_search("--builtin --cflag=-g -O0", use_source);
}

static void use_machine_code(Viewer *viewer)
{
    expect_shown(viewer, "EXEC over time");
    expect_shown(viewer, "Assembly of visit");
    // The source opens on the lines that ran.
    expect_shown(viewer, "next[id] = 1;");
    type(viewer, "0\n");
    expect_shown(viewer, "v0 in each lane, step 0 (pinned)");
    expect_shown(viewer, "\n7\n");
    type(viewer, "n");
    expect_shown(viewer, "v0 in lane 0 is as the wave started");
}

Test(viewer, machine_code_shows_a_register_at_any_step)
{
    view_search("--backend --value v0", use_machine_code);
}

// Half-rows, as edges arrive in the upper half of a row and leave from the lower.
Test(graph_layout, edges_to_different_blocks_never_share_a_stretch_of_track)
{
    for (uint32_t seed = 0; seed < 20; seed++) {
        g_autoptr(IrModule) module = tangled_kernel(seed, 50);
        GraphLayout *layout = graph_layout_new(module->functions[0]);
        cr_assert_eq(layout->row_count, 52);
        uint8_t owners[2][MAX_TRACKS][2 * 52] = {0};
        for (uint32_t from = 0; from < layout->row_count; from++) {
            for (uint32_t i = 0; i < layout->blocks[from]->successor_count; i++) {
                uint32_t to = layout->rows[layout->blocks[from]->successors[i]->index];
                Side side = to > from ? SIDE_FORWARD : SIDE_BACKWARD;
                uint8_t *owner = owners[side][layout->tracks[to][side]];
                for (uint32_t at = MIN(2 * from + 1, 2 * to);
                     to != from + 1 && at <= MAX(2 * from + 1, 2 * to); at++) {
                    if (owner[at] && owner[at] != to + 1)
                        cr_assert_fail("seed %u, row %u", seed, to);
                    owner[at] = to + 1;
                }
            }
        }
        graph_layout_free(layout);
    }
}
