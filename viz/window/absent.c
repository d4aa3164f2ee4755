#include "viz/window/window.h"

bool window_is_built(GError **error)
{
    return error_fail(
        error, ERROR_TOOL,
        "this wavesim was built without its viewer. Install SDL2, SDL2_ttf, fontconfig and "
        "libpng (on Debian: libsdl2-dev libsdl2-ttf-dev libfontconfig-dev libpng-dev "
        "fonts-dejavu-core) and build again with -DWAVESIM_VIEWER=ON, or use "
        "'wavesim trace'");
}

bool window_run(G_GNUC_UNUSED Viewer *viewer, GError **error)
{
    return window_is_built(error);
}

GBytes *window_screenshot(G_GNUC_UNUSED Viewer *viewer, G_GNUC_UNUSED ImageFormat format,
                          GError **error)
{
    window_is_built(error);
    return NULL;
}
