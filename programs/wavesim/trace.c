// wavesim trace
#include "ir/text.h"
#include "programs/wavesim/scene.h"
#include "viz/record/explain.h"
#include "viz/record/words.h"
#include "viz/timeline/timeline.h"

static json_t *timeline_json(const Timeline *timeline)
{
    const VizProfile *profile = timeline->profile;
    json_t *branches = json_array(), *why = json_array();
    for (guint i = 0; i < profile->branches->len; i++) {
        const BranchCost *cost = &g_array_index(profile->branches, BranchCost, i);
        g_autofree char *position = describe_line(cost->branch);
        json_array_append_new(
            branches, json_pack("{ss so sI sI sf}", "block", ir_block_name(cost->branch->block),
                                "position", json_text(position), "executions",
                                (json_int_t)cost->executions, "splits", (json_int_t)cost->splits,
                                "cost", profile_percent(profile, cost->idle) / 100));
    }
    for (guint i = 0; timeline->answer && i < timeline->answer->len; i++) {
        const Link *link = &g_array_index(timeline->answer, Link, i);
        json_array_append_new(
            why, json_pack("{si so}", "step", link->step, "message", json_text(link->sentence)));
    }
    return json_pack("{sf sI sb so so}", "utilisation",
                     profile_percent(profile, profile->used) / 100, "instructions",
                     (json_int_t)profile->instructions, "partial", profile->partial, "branches",
                     branches, "why", why);
}

static bool trace_file(IrModule *module, Compiler *compiler, Output *output, GError **error)
{
    const Options *options = output->options;
    g_autoptr(Scene) scene = scene_new(module, compiler, options, error);
    if (!scene)
        return false;
    g_autoptr(Timeline) timeline = timeline_new(scene->recording, scene->focus, options->unfold);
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

static ExitStatus trace(const Options *options)
{
    return scene_command(options, options->svg, trace_file);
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
