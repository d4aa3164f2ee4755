// The viewer in pixels. absent.c stands in for this where SDL2 is left out of the build.
#ifndef VIZ_WINDOW_WINDOW_H
#define VIZ_WINDOW_WINDOW_H

#include "viz/viewer/viewer.h"

// If it is not, the error says what to install.
bool window_is_built(GError **error);

// Shows the viewer until the user closes it.
bool window_run(Viewer *viewer, GError **error);

typedef enum { IMAGE_PNG, IMAGE_BMP } ImageFormat;

// What a window of the default size would show. Needs no display.
GBytes *window_screenshot(Viewer *viewer, ImageFormat format, GError **error);

#endif
