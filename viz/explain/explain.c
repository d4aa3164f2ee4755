#include "viz/explain/causes.h"

#include "viz/record/history.h"
#include "viz/record/words.h"

enum { MAX_VARIABLE_STEPS = 2000 };

static void clear_link(void *link)
{
    g_free(((Link *)link)->sentence);
}

void links_add(GArray *links, uint32_t step, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    Link link = {step, g_strconcat(text, ".", NULL)};
    g_array_append_val(links, link);
}

// Sets two lanes that differ, of which `lane` is one if it can be.
static bool find_pair(const Holding *holding, unsigned lane, unsigned pair[2])
{
    if (holding->group_count < 2)
        return false;
    pair[0] = lane != NO_LANE && holding_defines(holding, lane) ? lane : first_lane(holding->lanes);
    while (!holding_defines(holding, pair[0]))
        pair[0]++;
    for (pair[1] = 0; !holding_differs(holding, pair[0], pair[1]);)
        pair[1]++;
    return true;
}

GArray *explain(Recording *recording, Watch watch, uint32_t step, unsigned lane)
{
    const Listing *listing = recording_listing(recording);
    GArray *links = g_array_new(false, false, sizeof(Link));
    g_array_set_clear_func(links, clear_link);
    Holding holding = {0};
    unsigned pair[2];
    if (watch.variable)
        watch_held(recording, watch, step, &holding);
    else if (recording->steps[step].signs & SIGN_DIFFERS)
        watch_result(recording, watch, step, &holding);
    if (listing->code)
        explain_in_machine_code(links, recording, step, lane);
    else if (find_pair(&holding, lane, pair) && listing->source)
        explain_in_source(links, recording, watch, step, pair);
    else if (holding.group_count > 1)
        explain_in_ir(links, recording, step, pair);
    if (!links->len)
        g_clear_pointer(&links, g_array_unref);
    return links;
}

uint32_t explain_find_difference(Recording *recording, Watch watch, uint32_t step, int direction)
{
    if (watch.instruction && watch.instruction->value)
        return history_find(recording, watch.instruction, SIGN_DIFFERS, step, direction);
    for (int left = MAX_VARIABLE_STEPS;
         left && (step = watch_find(recording, watch, step, direction)) != NO_STEP;
         left--, step += direction) {
        Holding holding;
        watch_held(recording, watch, step, &holding);
        if (holding.group_count > 1)
            return step;
    }
    return NO_STEP;
}

char *explain_question(Recording *recording, Watch watch, uint32_t step)
{
    Listing *listing = recording_listing(recording);
    const VizInstruction *instruction = recording->steps[step].instruction;
    if (listing->code)
        return g_strdup(recording->steps[step].signs & SIGN_WRONG_WRITE
                            ? "What is wrong, and where does it come from"
                            : "Where do the operands come from");
    g_autofree char *name = describe_watch(listing, watch, "`"),
                    *place = describe_place(listing, instruction, step_line(recording, step));
    return !listing->source ? g_strdup_printf("Why is %s not uniform", name)
           : watch.instruction && !ir_value_has_result(watch.instruction->value)
               ? g_strdup_printf("Why do the lanes part at %s", place)
               : g_strdup_printf("Why does %s differ between lanes", name);
}
