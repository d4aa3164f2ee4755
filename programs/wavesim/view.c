// wavesim view
#include "programs/wavesim/scene.h"
#include "viz/svg.h"
#include "viz/window/window.h"

static GBytes *take_screenshot(Viewer *viewer, const char *path, GError **error)
{
    g_autofree char *name = g_ascii_strdown(path, -1);
    if (!g_str_has_suffix(name, ".svg"))
        return window_screenshot(viewer, g_str_has_suffix(name, ".bmp") ? IMAGE_BMP : IMAGE_PNG,
                                 error);
    Canvas *canvas = svg_new();
    viewer_draw(viewer, canvas);
    return svg_finish(canvas, DEFAULT_WIDTH, DEFAULT_HEIGHT);
}

static bool show(Scene *scene, Output *output, GError **error)
{
    const char *path = output->options->screenshot;
    scene_report(scene, output, NULL, !file_is_standard_output(path));
    fflush(stdout);
    g_autoptr(Viewer) viewer = viewer_new(g_steal_pointer(&scene->recording),
                                          g_steal_pointer(&scene->profile), scene->focus);
    g_autoptr(GBytes) image = path ? take_screenshot(viewer, path, error) : NULL;
    bool shown = path ? image && file_write(path, g_bytes_get_data(image, NULL),
                                            g_bytes_get_size(image), error)
                      : window_run(viewer, error);
    // A finding's status would hide that nothing was shown.
    if (!shown)
        *output->tally = (Tally){0};
    return shown;
}

static bool view_file(IrModule *module, Compiler *compiler, Output *output, GError **error)
{
    return scene_show(scene_new(module, compiler, output->options, error), show, output, error);
}

static bool view_code(const MachineModule *module, Output *output, GError **error)
{
    return scene_show(scene_of_code(module, output->options, error), show, output, error);
}

static ExitStatus view(const Options *options)
{
    g_autoptr(GError) error = NULL;
    return window_is_built(&error)
               ? scene_command(options, options->screenshot, (FileJob){view_file, view_code})
               : output_failure(options, error);
}

const Command view_command = {
    .name = "view",
    .synopsis = "FILE",
    .summary = "Step through a run in a window.",
    .example = "wavesim view kernel.ll",
    .options = SCENE_OPTIONS "screenshot",
    .least_files = 1,
    .most_files = 1,
    .run = view,
};
