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

void split_log_add(SplitLog *log, const Wave *wave, Site branch, Mask lanes, uint32_t time)
{
    Split split = {branch, wave->exec, lanes, time, wave->depth};
    if (lanes == wave->exec || (log->pair && !parts(&split, log->pair)))
        return;
    for (guint i = log->pair ? log->splits->len : 0; i-- > 0;)
        if (same_site(g_array_index(log->splits, Split, i).branch, branch))
            g_array_remove_index(log->splits, i);
    g_array_append_val(log->splits, split);
}

const Split *split_log_parting(const SplitLog *log, Mask pair, const Split *later)
{
    const Split *splits = (const Split *)log->splits->data;
    for (size_t i = later ? (size_t)(later - splits) : log->splits->len; i-- > 0;)
        if (parts(&splits[i], pair))
            return &splits[i];
    return NULL;
}
