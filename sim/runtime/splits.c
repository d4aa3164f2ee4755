#include "sim/runtime/splits.h"

SplitLog split_log_new(Mask pair)
{
    return (SplitLog){g_array_new(false, false, sizeof(Split)), pair};
}

void split_log_clear(SplitLog *log)
{
    g_clear_pointer(&log->splits, g_array_unref);
}

static bool parts(const Split *split, Mask pair)
{
    return (split->exec & pair) == pair && count_lanes(split->lanes & pair) == 1;
}

static void keep_latest(SplitLog *log)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Split *splits = (Split *)log->splits->data;
    guint first = log->splits->len;
    for (guint i = first; i-- > 0;)
        if (g_hash_table_add(seen, (void *)splits[i].branch.handle))
            splits[--first] = splits[i];
    log->distinct = g_array_remove_range(log->splits, 0, first)->len;
}

void split_log_add(SplitLog *log, const Wave *wave, Site branch, Mask lanes, uint32_t time)
{
    enum { SLACK = 64 };
    Split split = {branch, wave->exec, lanes, time, wave->depth};
    if (lanes == wave->exec || (log->pair && !parts(&split, log->pair)))
        return;
    g_array_append_val(log->splits, split);
    if (log->pair && log->splits->len > 2 * log->distinct + SLACK)
        keep_latest(log);
}

const Split *split_log_parting(const SplitLog *log, Mask pair, const Split *later)
{
    const Split *splits = (const Split *)log->splits->data;
    for (size_t i = later ? (size_t)(later - splits) : log->splits->len; i-- > 0;)
        if (parts(&splits[i], pair))
            return &splits[i];
    return NULL;
}
