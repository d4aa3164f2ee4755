// wavesim trace
#include "programs/wavesim/scene.h"
#include "viz/explain/explain.h"
#include "viz/record/words.h"
#include "viz/timeline/timeline.h"

static json_t *lines_json(const VizProfile *profile)
{
    json_t *lines = json_array();
    for (uint32_t line = 1; line < profile->lines->len; line++) {
        LineCost cost = profile_line(profile, line);
        if (cost.instructions)
            json_array_append_new(lines,
                                  json_pack("{si sI sf sf}", "line", line, "instructions",
                                            (json_int_t)cost.instructions, "utilisation",
                                            profile_lanes_percent(profile, cost) / 100, "cost",
                                            profile_percent(profile, cost.idle) / 100));
    }
    return lines;
}

static json_t *timeline_json(const Timeline *timeline)
{
    const VizProfile *profile = timeline->profile;
    json_t *branches = json_array(), *why = json_array();
    for (guint i = 0; i < profile->branches->len; i++) {
        const BranchCost *cost = &g_array_index(profile->branches, BranchCost, i);
        g_autofree char *position =
            describe_line(recording_listing(timeline->recording), cost->branch, cost->line);
        json_array_append_new(
            branches, json_pack("{ss so sI sI sf}", "block", listing_block(cost->branch)->name,
                                "position", json_text(position), "executions",
                                (json_int_t)cost->executions, "splits", (json_int_t)cost->splits,
                                "cost", profile_percent(profile, cost->idle) / 100));
    }
    for (guint i = 0; timeline->answer && i < timeline->answer->len; i++) {
        const Link *link = &g_array_index(timeline->answer, Link, i);
        json_array_append_new(
            why, json_pack("{si so}", "step", link->step, "message", json_text(link->sentence)));
    }
    return json_pack("{sf sI sb so so so}", "utilisation",
                     profile_percent(profile, profile->used) / 100, "instructions",
                     (json_int_t)profile->instructions, "partial", profile->partial, "branches",
                     branches, "lines", lines_json(profile), "why", why);
}

static bool show(Scene *scene, Output *output, GError **error)
{
    const Options *options = output->options;
    g_autoptr(Timeline) timeline =
        timeline_new(scene->recording, scene->profile, scene->focus, options->unfold);
    g_autoptr(GBytes) picture = options->svg ? timeline_svg(timeline) : NULL;
    if (picture && !file_write(options->svg, g_bytes_get_data(picture, NULL),
                               g_bytes_get_size(picture), error))
        return false;
    bool has_text = !file_is_standard_output(options->svg);
    scene_report(scene, output, timeline_json(timeline), has_text);
    if (has_text && !output->json) {
        g_autofree char *text =
            timeline_text(timeline, (TerminalStyle){output->colour, g_get_charset(NULL)});
        printf("\n%s", text);
    }
    return true;
}

static bool trace_file(IrModule *module, Compiler *compiler, Output *output, GError **error)
{
    return scene_show(scene_new(module, compiler, output->options, error), show, output, error);
}

static bool trace_code(const MachineModule *module, Output *output, GError **error)
{
    return scene_show(scene_of_code(module, output->options, error), show, output, error);
}

static ExitStatus trace(const Options *options)
{
    return scene_command(options, options->svg, (FileJob){trace_file, trace_code});
}

const Command trace_command = {
    .name = "trace",
    .synopsis = "FILE",
    .summary = "Show which lanes run each block, where they part, and why a value differs.",
    .example = "wavesim trace kernel.ll --value %sum --svg trace.svg",
    .options = SCENE_OPTIONS "svg unfold",
    .least_files = 1,
    .most_files = 1,
    .run = trace,
};
