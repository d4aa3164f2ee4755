// A canvas that writes SVG.
#ifndef VIZ_SVG_H
#define VIZ_SVG_H

#include "viz/canvas.h"

Canvas *svg_new(void);

// Frees the canvas, and returns the document on white paper of this size.
GBytes *svg_finish(Canvas *canvas, int width, int height);

#endif
