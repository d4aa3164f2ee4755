// A canvas of pixels in memory. A window and a screenshot both use it, so they show the same.
#ifndef VIZ_WINDOW_SURFACE_H
#define VIZ_WINDOW_SURFACE_H

#include "viz/canvas.h"

#include <SDL.h>
#include <SDL_ttf.h>

typedef struct {
    Canvas canvas;
    SDL_Surface *pixels; // a Colour each
    TTF_Font *fonts[2];  // plain and bold
    GHashTable *glyphs;
} Surface;

// Fails if there is no fixed-width font.
Surface *surface_new(int width, int height, GError **error);
void surface_free(Surface *surface);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Surface, surface_free)

void surface_resize(Surface *surface, int width, int height);

#endif
