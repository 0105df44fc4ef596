#include "image/canvas.h"

#include "base/vector.h"

enum { PREVIEW_SAMPLES = 4 }; /* Along each side of one of its pixels. */

static size_t tiles_along(int pixels)
{
    return ty_parts_for((size_t)pixels, TY_TILE_SIZE);
}

ty_canvas *ty_canvas_plan(ty_arena *arena, const ty_layout *layout)
{
    ty_canvas *canvas = TY_NEW(arena, ty_canvas);
    canvas->layout = *layout;
    canvas->channels =
        (layout->grey ? 1 : 3) + layout->alpha + ty_layout_layers_size(layout) / sizeof(float);
    canvas->pixel_size = canvas->channels * layout->bits / 8;
    canvas->row_size = (size_t)layout->width * canvas->pixel_size;
    canvas->columns = tiles_along(layout->width);
    canvas->tile_count = canvas->columns * tiles_along(layout->height);
    canvas->missing = TY_NEW_ARRAY(arena, atomic_size_t, canvas->tile_count);
    for (size_t tile = 0; tile < canvas->tile_count; tile++)
        canvas->missing[tile] = ty_rect_pixels(ty_canvas_tile(canvas, tile));
    if (layout->bits != TY_FLOAT_BITS)
        canvas->quantizer =
            ty_quantizer_create(arena, layout->working, layout->file,
                                layout->bits == 8 && !layout->dither ? UINT8_MAX : UINT16_MAX);
    return canvas;
}

ty_canvas *ty_canvas_create(ty_arena *arena, const ty_layout *layout)
{
    ty_canvas *canvas = ty_canvas_plan(arena, layout);
    canvas->bytes = ty_arena_alloc(arena, (size_t)layout->height, canvas->row_size);
    return canvas;
}

ty_canvas *ty_canvas_create_sparse(ty_arena *arena, const ty_layout *layout)
{
    ty_canvas *canvas = ty_canvas_plan(arena, layout);
    canvas->tiles = TY_NEW_ARRAY(arena, uint8_t *, canvas->tile_count);
    canvas->arena = arena;
    return canvas;
}

void ty_canvas_make_room(ty_canvas *canvas, size_t tile)
{
    if (canvas->tiles && !canvas->tiles[tile] && ty_canvas_tile_size(canvas, tile) > 0)
        canvas->tiles[tile] = ty_arena_reserve(canvas->arena, (size_t)TY_TILE_SIZE * TY_TILE_SIZE,
                                               canvas->pixel_size);
}

ty_rect ty_canvas_tile(const ty_canvas *canvas, size_t tile)
{
    ty_rect region = canvas->layout.region;
    int left = (int)(tile % canvas->columns) * TY_TILE_SIZE;
    int top = (int)(tile / canvas->columns) * TY_TILE_SIZE;
    return (ty_rect){(int)ty_max(left, region.left), (int)ty_max(top, region.top),
                     (int)ty_min(left + TY_TILE_SIZE, region.right),
                     (int)ty_min(top + TY_TILE_SIZE, region.bottom)};
}

size_t ty_canvas_tile_at(const ty_canvas *canvas, ty_rect area)
{
    return (size_t)(area.top / TY_TILE_SIZE) * canvas->columns + (size_t)(area.left / TY_TILE_SIZE);
}

/* Whole numbers keep colour apart from alpha. As in POV-Ray, alpha first rises to the colour's
 * brightness, so that a glow over nothing still shows. */
static ty_pixel separate_alpha(ty_pixel pixel)
{
    float alpha = (float)ty_clamp(ty_max(ty_rgb_grey(pixel.rgb), pixel.alpha), 0, 1);
    return (ty_pixel){alpha > 0 ? ty_rgb_scale(pixel.rgb, 1 / alpha) : pixel.rgb, alpha};
}

/* Where between two codes a pixel is rounded up, in 65535ths. The noise is Roberts's R2 sequence
 * (2018), which has no low frequencies and, unlike diffused error, needs no other pixel. */
static unsigned threshold_at(int dither, unsigned x, unsigned y)
{
    static const uint8_t bayer[3][16] = {
        {0, 2, 3, 1},
        {0, 7, 3, 6, 5, 2, 4, 1, 8},
        {0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5},
    };
    if (dither == TY_DITHER_NOISE)
        return ((x * 3242174889u + y * 2447445414u) >> 16) % UINT16_MAX;
    unsigned side = (unsigned)dither, rank = bayer[side - 2][y % side * side + x % side];
    return (2 * rank + 1) * UINT16_MAX / (2 * side * side);
}

static uint8_t *put_code(const ty_layout *layout, uint8_t *at, unsigned word, unsigned threshold)
{
    if (layout->bits == 16)
        *at++ = (uint8_t)(word >> 8);
    *at = (uint8_t)(layout->bits == 16 ? word : (word * UINT8_MAX + threshold) / UINT16_MAX);
    return at + 1;
}

static void store_words(const ty_canvas *canvas, ty_pixel pixel, int x, int y)
{
    const ty_layout *layout = &canvas->layout;
    unsigned threshold =
        layout->dither ? threshold_at(layout->dither, (unsigned)x, (unsigned)y) : 0;
    uint8_t *at = ty_canvas_at(canvas, x, y);
    for (int i = 0; i < (layout->grey ? 1 : 3); i++)
        at = put_code(layout, at, ty_quantize_16(canvas->quantizer, pixel.rgb.at[i]), threshold);
    if (layout->alpha)
        put_code(layout, at, (unsigned)lround((double)pixel.alpha * UINT16_MAX), threshold);
}

static void store_bytes(const ty_canvas *canvas, const ty_pixel *pixels, int count,
                        uint8_t *restrict at)
{
    const ty_quantizer *table = canvas->quantizer;
    bool grey = canvas->layout.grey, alpha = canvas->layout.alpha;
    for (const ty_pixel *pixel = pixels; pixel < pixels + count; pixel++) {
        ty_quad values = ty_quad_load((const float *)pixel);
        if (grey)
            ty_quantize_8(table, values, 1, at);
        else
            ty_quantize_8(table, values, 3, at);
        at += grey ? 1 : 3;
        if (alpha)
            *at++ = (uint8_t)lround((double)pixel->alpha * UINT8_MAX);
    }
}

float ty_canvas_limit(const ty_canvas *canvas, double light)
{
    return canvas->layout.positive ? fminf(fmaxf((float)light, 0), 1e38f) : (float)light;
}

static void store_floats(const ty_canvas *canvas, ty_pixel pixel, uint8_t *at)
{
    const ty_layout *layout = &canvas->layout;
    float *next = (float *)at;
    for (int i = 0; i < (layout->grey ? 1 : 3); i++)
        *next++ = ty_canvas_limit(
            canvas, ty_transfer_convert(layout->working, layout->file, pixel.rgb.at[i]));
    if (layout->alpha)
        *next = pixel.alpha;
}

/* Each layer keeps its share of the picture's colour, so that they still sum to it in the file. */
static void convert_layers(const ty_layout *layout, ty_rgb color, ty_pixel_layers *layers)
{
    for (int c = 0; c < 3; c++) {
        if (color.at[c] == 0)
            continue;
        float scale =
            (float)ty_transfer_convert(layout->working, layout->file, color.at[c]) / color.at[c];
        for (int i = 0; i < TY_LIGHT_LAYER_COUNT; i++)
            layers->lights[i].at[c] *= scale;
        layers->rest.rgb.at[c] *= scale;
        for (unsigned i = 0; i < layout->layers->count; i++)
            layers->media[i].pixel.rgb.at[c] *= scale;
    }
}

static void store_layers(const ty_canvas *canvas, const ty_film_tile *film_tile)
{
    size_t size = ty_layout_layers_size(&canvas->layout), next = 0;
    for (int y = film_tile->area.top; y < film_tile->area.bottom; y++)
        for (int x = film_tile->area.left; x < film_tile->area.right; x++, next++) {
            void *stored = ty_canvas_at(canvas, x, y) + canvas->pixel_size - size;
            memcpy(stored, (const uint8_t *)film_tile->layers + next * size, size);
            if (canvas->layout.layers)
                convert_layers(&canvas->layout, film_tile->pixels[next].rgb, stored);
        }
}

static void tone_map_opaque(const ty_layout *layout, ty_pixel *pixels, int count)
{
    ty_rgba colors[TY_TILE_SIZE];
    for (int i = 0; i < count; i++)
        colors[i] = ty_rgba_of(&pixels[i].rgb);
    ty_tone_map_colors(layout->display.tone_map, layout->working, colors, (size_t)count);
    for (int i = 0; i < count; i++)
        pixels[i].rgb = ty_rgba_rgb(colors[i]);
}

static void develop(const ty_layout *layout, ty_pixel *pixels, int count)
{
    bool is_tone_mapped = layout->bits != TY_FLOAT_BITS;
    if (is_tone_mapped && layout->alpha)
        for (int i = 0; i < count; i++)
            pixels[i] =
                separate_alpha(ty_tone_map_pixel(layout->display, layout->working, pixels[i]));
    else if (is_tone_mapped)
        tone_map_opaque(layout, pixels, count);
    if (layout->grey)
        for (int i = 0; i < count; i++)
            pixels[i].rgb.r = ty_rgb_grey(pixels[i].rgb);
}

static void store_row(const ty_canvas *canvas, const ty_film_tile *film_tile, int y)
{
    const ty_layout *layout = &canvas->layout;
    int left = film_tile->area.left, count = film_tile->area.right - left;
    size_t first = (size_t)(y - film_tile->area.top) * (size_t)count;
    const ty_pixel *pixels = film_tile->pixels + first;
    ty_pixel changed[TY_TILE_SIZE];
    if (layout->alpha || layout->grey || layout->display.tone_map != TY_TONE_MAP_NONE) {
        develop(layout, memcpy(changed, pixels, (size_t)count * sizeof *pixels), count);
        pixels = changed;
    }
    if (layout->bits == TY_FLOAT_BITS)
        for (int i = 0; i < count; i++)
            store_floats(canvas, pixels[i], ty_canvas_at(canvas, left + i, y));
    else if (layout->bits == 16 || layout->dither)
        for (int i = 0; i < count; i++)
            store_words(canvas, pixels[i], left + i, y);
    else
        store_bytes(canvas, pixels, count, ty_canvas_at(canvas, left, y));
}

void ty_canvas_store(ty_canvas *canvas, const ty_film_tile *film_tile)
{
    for (int y = film_tile->area.top; y < film_tile->area.bottom; y++)
        store_row(canvas, film_tile, y);
    if (canvas->layout.aovs)
        store_layers(canvas, film_tile);
    canvas->missing[ty_canvas_tile_at(canvas, film_tile->area)] -= ty_rect_pixels(film_tile->area);
}

size_t ty_canvas_tile_size(const ty_canvas *canvas, size_t tile)
{
    return ty_rect_pixels(ty_canvas_tile(canvas, tile)) * canvas->pixel_size;
}

void ty_canvas_set_tile(ty_canvas *canvas, size_t tile, const uint8_t *bytes)
{
    ty_rect area = ty_canvas_tile(canvas, tile);
    size_t size = (size_t)(area.right - area.left) * canvas->pixel_size;
    ty_canvas_make_room(canvas, tile);
    for (int y = area.top; y < area.bottom && area.left < area.right; y++, bytes += size)
        memcpy(ty_canvas_at(canvas, area.left, y), bytes, size);
    canvas->missing[tile] = 0;
}

static float sample_at(const ty_canvas *canvas, int x, int y, int channel)
{
    const uint8_t *at = ty_canvas_at(canvas, x, y) + (size_t)channel * canvas->layout.bits / 8;
    return canvas->layout.bits == TY_FLOAT_BITS ? *(const float *)at : (float)*at / UINT8_MAX;
}

/* The curve of the samples that are held. */
static ty_transfer curve_of(const ty_layout *layout)
{
    bool converted =
        layout->working.kind != TY_TRANSFER_NONE && layout->file.kind != TY_TRANSFER_NONE;
    return converted ? layout->file : layout->working;
}

static ty_rgb shown_at(const ty_canvas *canvas, int x, int y)
{
    const ty_layout *layout = &canvas->layout;
    ty_rgb color = {0};
    ty_rect region = layout->region;
    if (x < region.left || x >= region.right || y < region.top || y >= region.bottom ||
        !ty_canvas_has(canvas, ty_canvas_tile_at(canvas, (ty_rect){x, y, x, y})))
        return color;
    for (int i = 0; i < 3; i++)
        color.at[i] = sample_at(canvas, x, y, layout->grey ? 0 : i);
    if (layout->bits == TY_FLOAT_BITS)
        color = ty_tone_map_apply(layout->display.tone_map, curve_of(layout), color);
    else if (layout->alpha)
        color = ty_rgb_scale(color, sample_at(canvas, x, y, layout->grey ? 1 : 3));
    for (int i = 0; i < 3; i++)
        color.at[i] = fminf(fmaxf(color.at[i], 0), 1);
    return color;
}

static int preview_place(int pixel, int sample, int count, int size)
{
    return (int)((pixel + (sample + 0.5) / PREVIEW_SAMPLES) / count * size);
}

void ty_canvas_preview(const ty_canvas *canvas, int width, int height, uint8_t *rgb)
{
    const ty_layout *layout = &canvas->layout;
    ty_transfer curve = curve_of(layout);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            ty_rgb sum = {0};
            for (int k = 0; k < PREVIEW_SAMPLES * PREVIEW_SAMPLES; k++)
                sum = ty_rgb_add(
                    sum,
                    shown_at(canvas, preview_place(x, k % PREVIEW_SAMPLES, width, layout->width),
                             preview_place(y, k / PREVIEW_SAMPLES, height, layout->height)));
            for (int i = 0; i < 3; i++) {
                double mean = sum.at[i] / (PREVIEW_SAMPLES * PREVIEW_SAMPLES);
                *rgb++ = (uint8_t)lround(UINT8_MAX *
                                         ty_transfer_convert(curve, ty_transfer_srgb(), mean));
            }
        }
}
