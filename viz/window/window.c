#include "viz/window/window.h"

#include "viz/window/surface.h"

#include <png.h>

bool window_is_built(G_GNUC_UNUSED GError **error)
{
    return true;
}

static void press_special(Viewer *viewer, SDL_Keycode code)
{
    static const struct {
        SDL_Keycode code;
        Key key;
    } keys[] = {
        {SDLK_LEFT, KEY_LEFT},      {SDLK_RIGHT, KEY_RIGHT},    {SDLK_UP, KEY_UP},
        {SDLK_DOWN, KEY_DOWN},      {SDLK_PAGEUP, KEY_PAGE_UP}, {SDLK_PAGEDOWN, KEY_PAGE_DOWN},
        {SDLK_HOME, KEY_HOME},      {SDLK_END, KEY_END},        {SDLK_RETURN, KEY_ENTER},
        {SDLK_KP_ENTER, KEY_ENTER}, {SDLK_ESCAPE, KEY_ESCAPE}};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (keys[i].code == code)
            viewer_press(viewer, (int)keys[i].key);
}

// SDL's own state is that after all queued events, not that at the time of each.
typedef struct {
    Viewer *viewer;
    int x, y;
    SDL_Keymod modifiers;
} Controls;

static void turn_wheel(const Controls *controls, const SDL_MouseWheelEvent *event)
{
    Wheel wheel = controls->modifiers & KMOD_CTRL                 ? WHEEL_ZOOMS
                  : controls->modifiers & KMOD_SHIFT || !event->y ? WHEEL_SCROLLS_SIDEWAYS
                                                                  : WHEEL_SCROLLS;
    viewer_turn_wheel(controls->viewer, controls->x, controls->y, wheel,
                      event->y ? event->y : -event->x);
}

// Whether the picture may have changed.
static bool handle(Controls *controls, const SDL_Event *event)
{
    switch (event->type) {
    case SDL_QUIT: viewer_press(controls->viewer, 'q'); return false;
    case SDL_KEYUP: controls->modifiers = event->key.keysym.mod; return false;
    case SDL_KEYDOWN:
        controls->modifiers = event->key.keysym.mod;
        press_special(controls->viewer, event->key.keysym.sym);
        return true;
    case SDL_TEXTINPUT:
        for (const char *at = event->text.text; *at > 0; at++)
            viewer_press(controls->viewer, *at);
        return true;
    case SDL_MOUSEBUTTONDOWN:
        if (event->button.button == SDL_BUTTON_LEFT)
            viewer_click(controls->viewer, event->button.x, event->button.y);
        return true;
    case SDL_MOUSEMOTION:
        controls->x = event->motion.x;
        controls->y = event->motion.y;
        viewer_point(controls->viewer, controls->x, controls->y);
        if (event->motion.state & SDL_BUTTON_LMASK)
            viewer_drag(controls->viewer, controls->x);
        return true;
    case SDL_MOUSEWHEEL: turn_wheel(controls, &event->wheel); return true;
    default: return event->type == SDL_WINDOWEVENT;
    }
}

static bool present(SDL_Window *window, Surface *surface, Viewer *viewer, GError **error)
{
    SDL_Surface *screen = SDL_GetWindowSurface(window);
    if (!screen)
        return error_fail(error, ERROR_TOOL, "cannot draw in the window: %s", SDL_GetError());
    if (screen->w != surface->pixels->w || screen->h != surface->pixels->h) {
        surface_resize(surface, screen->w, screen->h);
        viewer_resize(viewer, screen->w, screen->h);
    }
    viewer_draw(viewer, &surface->canvas);
    SDL_BlitSurface(surface->pixels, NULL, screen, NULL);
    SDL_UpdateWindowSurface(window);
    g_autofree char *title = viewer_title(viewer);
    SDL_SetWindowTitle(window, title);
    return true;
}

// On X11, SDL_WaitEvent wakes itself with a message to the window over a second connection. If that
// arrives after the window has closed, Xlib ends the program with an error.
static void await_event(SDL_Event *event)
{
    enum { POLL_MILLISECONDS = 8 };
    while (!SDL_PollEvent(event))
        SDL_Delay(POLL_MILLISECONDS);
}

static bool run_events(SDL_Window *window, Surface *surface, Viewer *viewer, GError **error)
{
    Controls controls = {viewer};
    SDL_Event event;
    for (bool changed = true; !viewer_wants_to_close(viewer);) {
        if (changed && !present(window, surface, viewer, error))
            return false;
        await_event(&event);
        // All that has queued up gets one frame.
        changed = handle(&controls, &event);
        while (SDL_PollEvent(&event))
            changed |= handle(&controls, &event);
    }
    return true;
}

static SDL_Window *open_window(GError **error)
{
    // The picture is in memory already, so OpenGL would only add to the time of starting.
    SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, g_getenv("DISPLAY") ? "0" : "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    // Without a display SDL picks a driver whose windows nobody can see.
    if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
        g_strv_contains((const char *[]){"offscreen", "dummy", NULL},
                        SDL_GetCurrentVideoDriver())) {
        error_fail(
            error, ERROR_USAGE,
            "there is no display to open a window on; use --screenshot PATH or 'wavesim trace'");
        return NULL;
    }
    SDL_Rect room = {0, 0, DEFAULT_WIDTH, DEFAULT_HEIGHT};
    SDL_GetDisplayUsableBounds(0, &room);
    SDL_Window *window =
        SDL_CreateWindow("wavesim", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                         CLAMP(room.w, LEAST_WIDTH, DEFAULT_WIDTH),
                         CLAMP(room.h, LEAST_HEIGHT, DEFAULT_HEIGHT), SDL_WINDOW_RESIZABLE);
    if (window)
        SDL_SetWindowMinimumSize(window, LEAST_WIDTH, LEAST_HEIGHT);
    else
        error_fail(error, ERROR_TOOL, "cannot open a window: %s", SDL_GetError());
    return window;
}

bool window_run(Viewer *viewer, GError **error)
{
    g_autoptr(Surface) surface = surface_new(DEFAULT_WIDTH, DEFAULT_HEIGHT, error);
    SDL_Window *window = surface ? open_window(error) : NULL;
    bool ran = window && run_events(window, surface, viewer, error);
    g_clear_pointer(&window, SDL_DestroyWindow);
    SDL_Quit();
    return ran;
}

// Each returns the size of what it wrote, or 0.
static size_t encode_png(const SDL_Surface *rgb, void *data, size_t size)
{
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = rgb->w, .height = rgb->h, .format = PNG_FORMAT_RGB};
    return png_image_write_to_memory(&image, data, &size, false, rgb->pixels, rgb->pitch, NULL)
               ? size
               : 0;
}

static size_t encode_bmp(SDL_Surface *rgb, void *data, size_t size)
{
    SDL_RWops *stream = SDL_RWFromMem(data, (int)size);
    size = SDL_SaveBMP_RW(rgb, stream, false) == 0 ? SDL_RWtell(stream) : 0;
    SDL_RWclose(stream);
    return size;
}

GBytes *window_screenshot(Viewer *viewer, ImageFormat format, GError **error)
{
    g_autoptr(Surface) surface = surface_new(DEFAULT_WIDTH, DEFAULT_HEIGHT, error);
    if (!surface)
        return NULL;
    viewer_draw(viewer, &surface->canvas);
    SDL_Surface *rgb = SDL_ConvertSurfaceFormat(surface->pixels, SDL_PIXELFORMAT_RGB24, 0);
    size_t size = sizeof(Colour) * DEFAULT_WIDTH * DEFAULT_HEIGHT; // a third more than the pixels
    g_autofree void *data = g_malloc(size);
    size = !rgb                  ? 0
           : format == IMAGE_PNG ? encode_png(rgb, data, size)
                                 : encode_bmp(rgb, data, size);
    SDL_FreeSurface(rgb);
    if (!size)
        error_fail(error, ERROR_TOOL, "cannot encode the screenshot");
    return size ? g_bytes_new(data, size) : NULL;
}
