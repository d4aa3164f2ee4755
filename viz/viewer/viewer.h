// The interactive view of a recording, apart from any window: it takes input and draws on a canvas.
#ifndef VIZ_VIEWER_VIEWER_H
#define VIZ_VIEWER_VIEWER_H

#include "viz/canvas.h"
#include "viz/record/profile.h"

enum {
    DEFAULT_WIDTH = 1440,
    DEFAULT_HEIGHT = 900,
    LEAST_WIDTH = 1000,
    LEAST_HEIGHT = 680,
};

// A key that types a character is that character.
typedef enum {
    KEY_LEFT = 0x100,
    KEY_RIGHT,
    KEY_UP,
    KEY_DOWN,
    KEY_PAGE_UP,
    KEY_PAGE_DOWN,
    KEY_HOME,
    KEY_END,
    KEY_ENTER,
    KEY_ESCAPE,
} Key;

typedef enum { WHEEL_SCROLLS, WHEEL_SCROLLS_SIDEWAYS, WHEEL_ZOOMS } Wheel;

typedef struct Viewer Viewer;

// Takes the recording and its profile. The subject must outlive the viewer. Without a step in
// focus, it opens on the first split.
Viewer *viewer_new(Recording *recording, VizProfile *profile, Focus focus);
void viewer_free(Viewer *viewer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Viewer, viewer_free)

void viewer_resize(Viewer *viewer, int width, int height);
void viewer_press(Viewer *viewer, int key);
void viewer_click(Viewer *viewer, int x, int y);
void viewer_point(Viewer *viewer, int x, int y); // the pointer has moved there
void viewer_drag(Viewer *viewer, int x);         // after a click, while the button is held
void viewer_turn_wheel(Viewer *viewer, int x, int y, Wheel wheel, int notches_up);
bool viewer_wants_to_close(const Viewer *viewer);

void viewer_draw(Viewer *viewer, Canvas *canvas);

// Where the viewer is, for a window's title. Free with g_free.
char *viewer_title(const Viewer *viewer);

#endif
