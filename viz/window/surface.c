#include "viz/window/surface.h"

#include "ir/support/error.h"

#include <fontconfig/fontconfig.h>

enum { FONT_PIXELS = 13, BASELINE = 14 };

static void fill(Canvas *canvas, Box box, Colour colour)
{
    SDL_FillRect(((Surface *)canvas)->pixels, &(SDL_Rect){box.x, box.y, box.width, box.height},
                 colour);
}

static void tint(SDL_Surface *pixels, int x, int y, Colour colour, double share)
{
    if (!SDL_PointInRect(&(SDL_Point){x, y}, &pixels->clip_rect))
        return;
    Colour *pixel = (Colour *)((char *)pixels->pixels + y * pixels->pitch) + x;
    *pixel = blend(*pixel, colour, share);
}

// Shares each point between the two pixels beside it, as in Xiaolin Wu's method.
static void line(Canvas *canvas, Point from, Point to, Colour colour)
{
    SDL_Surface *pixels = ((Surface *)canvas)->pixels;
    float dx = to.x - from.x, dy = to.y - from.y;
    bool steep = fabsf(dy) > fabsf(dx);
    int length = (int)fabsf(steep ? dy : dx);
    for (int i = 0; i < length; i++) {
        float along = ((float)i + 0.5F) / (float)length;
        float x = from.x + dx * along - (steep ? 0.5F : 0),
              y = from.y + dy * along - (steep ? 0 : 0.5F);
        float share = steep ? x - floorf(x) : y - floorf(y);
        tint(pixels, (int)x, (int)y, colour, 1 - share);
        tint(pixels, (int)x + steep, (int)y + !steep, colour, share);
    }
}

// White, to be coloured when it is drawn. NULL if the character has no shape.
static SDL_Surface *glyph_of(Surface *surface, gunichar character, bool bold)
{
    void *key = GUINT_TO_POINTER(character << 1 | bold), *glyph;
    if (!g_hash_table_lookup_extended(surface->glyphs, key, NULL, &glyph)) {
        glyph = TTF_RenderGlyph32_Blended(surface->fonts[bold], character,
                                          (SDL_Color){0xff, 0xff, 0xff, 0xff});
        g_hash_table_insert(surface->glyphs, key, glyph);
    }
    return glyph;
}

static void text(Canvas *canvas, int x, int y, const char *words, Pen pen)
{
    Surface *surface = (Surface *)canvas;
    y += BASELINE - TTF_FontAscent(surface->fonts[pen.bold]);
    for (const char *at = words; *at; at = g_utf8_next_char(at), x += CHARACTER_WIDTH) {
        SDL_Surface *glyph = *at == ' ' ? NULL : glyph_of(surface, g_utf8_get_char(at), pen.bold);
        if (!glyph)
            continue;
        SDL_SetSurfaceColorMod(glyph, pen.colour >> 16, pen.colour >> 8 & 0xff, pen.colour & 0xff);
        SDL_BlitSurface(glyph, NULL, surface->pixels, &(SDL_Rect){x, y});
    }
}

static void clip(Canvas *canvas, Box box)
{
    SDL_SetClipRect(((Surface *)canvas)->pixels, &(SDL_Rect){box.x, box.y, box.width, box.height});
}

static TTF_Font *open_font(FcConfig *config, const char *name)
{
    FcPattern *pattern = FcNameParse((const FcChar8 *)name);
    FcConfigSubstitute(config, pattern, FcMatchPattern);
    FcDefaultSubstitute(pattern);
    FcResult result;
    FcPattern *match = FcFontMatch(config, pattern, &result);
    FcChar8 *path;
    TTF_Font *font = match && FcPatternGetString(match, FC_FILE, 0, &path) == FcResultMatch
                         ? TTF_OpenFont((const char *)path, FONT_PIXELS)
                         : NULL;
    g_clear_pointer(&match, FcPatternDestroy);
    FcPatternDestroy(pattern);
    return font;
}

static void free_glyph(void *glyph)
{
    SDL_FreeSurface(glyph);
}

Surface *surface_new(int width, int height, GError **error)
{
    if (TTF_Init() != 0) {
        error_fail(error, ERROR_TOOL, "cannot start SDL2_ttf: %s", TTF_GetError());
        return NULL;
    }
    FcConfig *config = FcInitLoadConfigAndFonts();
    g_autoptr(Surface) surface = g_new(Surface, 1);
    *surface = (Surface){{fill, line, text, clip},
                         .fonts = {open_font(config, "DejaVu Sans Mono,monospace"),
                                   open_font(config, "DejaVu Sans Mono,monospace:bold")},
                         .glyphs = g_hash_table_new_full(NULL, NULL, NULL, free_glyph)};
    g_clear_pointer(&config, FcConfigDestroy);
    if (!surface->fonts[0] || !surface->fonts[1]) {
        error_fail(error, ERROR_TOOL,
                   "fontconfig finds no font; on Debian, install fonts-dejavu-core");
        return NULL;
    }
    surface_resize(surface, width, height);
    return g_steal_pointer(&surface);
}

void surface_resize(Surface *surface, int width, int height)
{
    SDL_FreeSurface(surface->pixels);
    surface->pixels =
        SDL_CreateRGBSurfaceWithFormat(0, width, height, 32, SDL_PIXELFORMAT_XRGB8888);
    if (!surface->pixels)
        g_error("%s", SDL_GetError()); // out of memory, which GLib treats the same way
}

void surface_free(Surface *surface)
{
    if (!surface)
        return;
    SDL_FreeSurface(surface->pixels);
    g_hash_table_unref(surface->glyphs);
    g_clear_pointer(&surface->fonts[0], TTF_CloseFont);
    g_clear_pointer(&surface->fonts[1], TTF_CloseFont);
    TTF_Quit();
    g_free(surface);
}
