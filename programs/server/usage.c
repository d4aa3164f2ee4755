#include "programs/server/usage.h"

#include "analysis/report/report.h"
#include "ir/text.h"
#include "viz/record/words.h"

#include <inttypes.h>

enum { LISTED_BRANCHES = 10 };

static void branch_free(void *pointer)
{
    BranchUsage *branch = pointer;
    g_free(branch->position);
    g_free(branch->text);
    g_free(branch->kernel);
    g_free(branch);
}

LaneUsage *usage_new(void)
{
    LaneUsage *usage = g_new(LaneUsage, 1);
    *usage =
        (LaneUsage){.branches = g_ptr_array_new_with_free_func(branch_free),
                    .by_position = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return usage;
}

void usage_free(LaneUsage *usage)
{
    g_hash_table_unref(usage->by_position);
    g_ptr_array_unref(usage->branches);
    g_free(usage);
}

static BranchUsage *branch_of(LaneUsage *usage, Listing *listing, const BranchCost *cost)
{
    g_autofree char *position = describe_line(listing, cost->branch, cost->line),
                    *text = describe_branch(listing, cost);
    g_autofree char *key = g_strconcat(position, "\n", text, NULL);
    BranchUsage *branch = g_hash_table_lookup(usage->by_position, key);
    if (branch)
        return branch;
    branch = g_new(BranchUsage, 1);
    *branch = (BranchUsage){g_steal_pointer(&position), g_steal_pointer(&text),
                            text_on_one_line(listing->executable->signature->name.label),
                            cost->line ? cost->line : instruction_position(cost->branch).line};
    g_ptr_array_add(usage->branches, branch);
    g_hash_table_insert(usage->by_position, g_steal_pointer(&key), branch);
    return branch;
}

static int by_falling_cost(const void *left, const void *right)
{
    uint64_t a = (*(BranchUsage *const *)left)->idle, b = (*(BranchUsage *const *)right)->idle;
    return (a < b) - (a > b);
}

void usage_add(LaneUsage *usage, const VizProfile *profile, Listing *listing)
{
    usage->instructions += profile->instructions;
    usage->waves += profile->waves;
    usage->slots += profile->slots;
    usage->used += profile->used;
    usage->unfilled += profile->unfilled;
    for (guint i = 0; i < profile->branches->len; i++) {
        const BranchCost *cost = &g_array_index(profile->branches, BranchCost, i);
        BranchUsage *branch = branch_of(usage, listing, cost);
        branch->executions += cost->executions;
        branch->splits += cost->splits;
        branch->idle += cost->idle;
    }
    g_ptr_array_sort(usage->branches, by_falling_cost);
}

json_t *usage_json(const LaneUsage *usage)
{
    json_t *branches = json_array();
    for (guint i = 0; i < usage->branches->len; i++) {
        const BranchUsage *branch = usage->branches->pdata[i];
        json_array_append_new(
            branches,
            json_pack("{so sI so so sI sI sf}", "position", json_text(branch->position), "line",
                      (json_int_t)branch->line, "text", json_text(branch->text), "kernel",
                      json_text(branch->kernel), "executions", (json_int_t)branch->executions,
                      "splits", (json_int_t)branch->splits, "cost",
                      usage_percent(usage, branch->idle) / 100));
    }
    return json_pack("{sf sI so}", "utilisation", usage_percent(usage, usage->used) / 100,
                     "instructions", (json_int_t)usage->instructions, "branches", branches);
}

char *usage_describe(const LaneUsage *usage)
{
    const VizProfile totals = {usage->instructions, usage->waves,
                               usage->slots,        usage->used,
                               usage->unfilled,     &(GArray){.len = usage->branches->len}};
    g_autofree char *utilisation = describe_utilisation(&totals);
    GString *text = g_string_new(utilisation);
    if (usage->branches->len)
        g_string_append(text, "\nWorst branches, by the utilisation that they cost:");
    for (guint i = 0; i < MIN(usage->branches->len, LISTED_BRANCHES); i++) {
        const BranchUsage *branch = usage->branches->pdata[i];
        g_string_append_printf(
            text, "\n%6.1f%%  %s in @%s  split %" PRIu64 " of %" PRIu64 " time%s: %s",
            usage_percent(usage, branch->idle), branch->position, branch->kernel, branch->splits,
            branch->executions, plural(branch->executions), branch->text);
    }
    return g_string_free(text, false);
}
