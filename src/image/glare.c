/* The point spread function is a sum of the blurs of a pyramid's levels. Beyond its core it falls
 * as the distance to the power -2.5; an eye's falls with powers from -3 to -2. */
#include "image/glare.h"

#include "base/pool.h"
#include "base/pyramid.h"
#include "base/vector.h"

/* The radius of the core, over the picture's longer side. */
static const double core_radius = 0.002;

/* More light than this would overflow the sums. */
static const double brightest = 1e28;

/* A cell's fourth number is the count of pixels in it. */
enum { AREA = 3 };

static ty_pixel pixel_at(const ty_canvas *light, int x, int y)
{
    const float *values = (const float *)ty_canvas_at(light, x, y);
    return (ty_pixel){ty_rgb_of(values[0], values[1], values[2]),
                      light->layout.alpha ? values[3] : 1};
}

static ty_rgba linear_at(const ty_canvas *light, int x, int y)
{
    ty_rgb color = pixel_at(light, x, y).rgb;
    ty_rgba linear = {0, 0, 0, 1};
    for (int c = 0; c < 3; c++)
        linear[c] =
            (float)ty_clamp(ty_transfer_decode(light->layout.working, color.at[c]), 0, brightest);
    return linear;
}

/* The part of the glare that lies within a radius, which is in cores. */
static double part_within(double radius)
{
    return 1 - pow(1 + radius * radius, -0.25);
}

typedef struct blur {
    const ty_level *level;
    float weight;
    ty_level wider; /* The glare of the next level. It has no cells if there is none. */
} blur;

static void blur_row(void *context, size_t y, ty_worker *worker)
{
    (void)worker;
    const blur *own = context;
    ty_rgba *row = own->level->cells + y * (size_t)own->level->width;
    for (int x = 0; x < own->level->width; x++)
        row[x] *= own->weight / row[x][AREA];
    if (own->wider.cells)
        ty_level_expand_row(&own->wider, own->level, (int)y);
}

/* Replaces a level's sums by the glare of this level and the coarser ones, which is all that lies
 * beyond the radius `inner`, and up to the picture's size. A level's blur is about a cell wide.
 * Radii are in cores. */
static void spread(ty_arena *scratch, ty_pool *pool, const ty_level *level, double inner,
                   double cell)
{
    double outer = ty_min(M_SQRT2 * cell, 1 / core_radius);
    float weight =
        (float)((part_within(outer) - part_within(inner)) / part_within(1 / core_radius));
    blur own = {level, .weight = weight};
    if (outer < 1 / core_radius) {
        own.wider = ty_level_reduce(scratch, level, ty_level_halved(level->width),
                                    ty_level_halved(level->height));
        spread(scratch, pool, &own.wider, outer, 2 * cell);
    }
    ty_pool_run(pool, (size_t)level->height, blur_row, &own);
}

typedef struct developer {
    ty_arena *scratch;
    ty_pool *pool;
    const ty_canvas *light;
    ty_canvas *shown;
    ty_level glare; /* The picture as it would be if all of its light were spread. */
} developer;

static void read_row(void *context, size_t y, ty_worker *worker)
{
    (void)worker;
    const developer *d = context;
    for (int x = 0; x < d->glare.width; x++)
        d->glare.cells[y * (size_t)d->glare.width + (size_t)x] = linear_at(d->light, x, (int)y);
}

static void find_glare(developer *d)
{
    ty_level *glare = &d->glare;
    *glare = (ty_level){d->light->layout.width, d->light->layout.height, NULL};
    glare->cells = ty_arena_reserve(d->scratch, ty_level_size(glare), sizeof(ty_rgba));
    ty_pool_run(d->pool, (size_t)glare->height, read_row, d);
    spread(d->scratch, d->pool, glare, 0, 1 / (core_radius * ty_max(glare->width, glare->height)));
}

static ty_pixel with_glare(const ty_canvas *light, const ty_level *glare, int x, int y)
{
    ty_pixel pixel = pixel_at(light, x, y);
    if (!glare->cells)
        return pixel;
    ty_rgba mixed =
        ty_rgba_lerp(linear_at(light, x, y), glare->cells[(size_t)y * (size_t)glare->width + x],
                     light->layout.display.glare);
    for (int c = 0; c < 3; c++)
        pixel.rgb.at[c] = (float)ty_transfer_encode(light->layout.working, mixed[c]);
    return pixel;
}

static void develop_tile(void *context, size_t tile, ty_worker *worker)
{
    const developer *d = context;
    ty_pixel pixels[TY_TILE_SIZE * TY_TILE_SIZE];
    size_t layers_size = ty_layout_layers_size(&d->shown->layout), next = 0;
    uint8_t *layers =
        layers_size > 0 ? ty_arena_alloc(&worker->scratch, TY_COUNT(pixels), layers_size) : NULL;
    ty_rect area = ty_canvas_tile(d->shown, tile);
    for (int y = area.top; y < area.bottom; y++)
        for (int x = area.left; x < area.right; x++, next++) {
            pixels[next] = with_glare(d->light, &d->glare, x, y);
            if (layers)
                memcpy(layers + next * layers_size,
                       ty_canvas_at(d->light, x, y) + d->light->pixel_size - layers_size,
                       layers_size);
        }
    if (next > 0)
        ty_canvas_store(d->shown, &(ty_film_tile){area, pixels, layers});
}

static void develop(void *context)
{
    developer *d = context;
    if (d->shown->layout.bits != TY_FLOAT_BITS)
        find_glare(d);
    d->shown->sun = d->light->sun;
    ty_pool_run(d->pool, d->shown->tile_count, develop_tile, d);
}

void ty_glare_develop(ty_arena *scratch, size_t threads, const ty_canvas *light, ty_canvas *shown)
{
    ty_arena_mark mark = scratch->top;
    developer d = {scratch, ty_pool_create(scratch, threads), light, .shown = shown};
    ty_pool_use(d.pool, develop, &d);
    ty_arena_rewind(scratch, mark);
}
