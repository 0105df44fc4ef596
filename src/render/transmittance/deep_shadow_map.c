#include "render/transmittance/deep_shadow_map.h"

#include <string.h>

#include "medium/ray_interval.h"
#include "render/transmittance/page_table.h"

enum { FINEST_LEVEL = 12, COARSEST_LEVEL = -60 };

/* A point in a chart, with u and v in root cells, and the finest level that it may read. */
typedef struct spot {
    double u, v, depth;
    int16_t face, octave;
    int finest;
} spot;

/* A point in a tile, in cells. */
typedef struct footing {
    const ty_shadow_page *page;
    double u, v;
} footing;

/* These two are frexp() and ldexp() without the call. */
static int octave_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (int)(bits >> 52 & 0x7ff) - 1022;
}

static double power_of_two(int exponent)
{
    uint64_t bits = (uint64_t)(exponent + 1023) << 52;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static bool is_leaf_for(const ty_shadow_page *page, const spot *at)
{
    int level = page->key.level;
    return level == at->finest || (level >= 0 && level < at->finest && !page->coarse);
}

static footing stand(const ty_shadow_page *page, const spot *at)
{
    double scale = power_of_two(page->key.level);
    return (footing){page, at->u * scale - (double)(page->key.u * TY_PAGE_CELLS),
                     at->v * scale - (double)(page->key.v * TY_PAGE_CELLS)};
}

static bool serves(const footing *on, const spot *at)
{
    return ty_min(on->u, on->v) >= 0 && ty_max(on->u, on->v) < TY_PAGE_CELLS &&
           on->page->key.face == at->face && on->page->key.octave == at->octave &&
           is_leaf_for(on->page, at);
}

TY_INLINE ty_shadow_page_key key_at(const ty_medium *medium, const ty_light_point *light_point,
                                    const spot *at, int level)
{
    double scale = power_of_two(level) / TY_PAGE_CELLS;
    return (ty_shadow_page_key){medium->number,
                                light_point->number,
                                at->face,
                                at->octave,
                                level,
                                (int64_t)floor(at->u * scale),
                                (int64_t)floor(at->v * scale)};
}

/* A tile exists only below coarse ones, so one that is found at a guessed level saves the way down.
 */
static const ty_shadow_page *descend(ty_media_cursor *cursor, const ty_medium *medium,
                                     const ty_light_point *light_point, const spot *at, int guess)
{
    int level = at->finest < 0 ? at->finest : 0;
    const ty_shadow_page *page = NULL;
    for (guess = guess < at->finest ? guess : at->finest; guess > level && !page; guess--) {
        ty_shadow_page_key key = key_at(medium, light_point, at, guess);
        page = ty_shadow_page_find(cursor, &key);
    }
    while (!page || !is_leaf_for(page, at)) {
        ty_shadow_page_key key =
            key_at(medium, light_point, at, page ? page->key.level + 1 : level);
        page = ty_shadow_page_at(cursor, medium, light_point, &key);
    }
    return page;
}

/* The values at the corners of a cell, whose first is given. */
typedef float corners __attribute__((vector_size(16)));

TY_INLINE corners corners_at(const float *first, int channels)
{
    int below = TY_PAGE_NODES * channels;
    return (corners){first[0], first[channels], first[below], first[below + channels]};
}

TY_INLINE float weigh(corners values, corners weights)
{
    values *= weights;
    return (values[0] + values[2]) + (values[1] + values[3]);
}

TY_INLINE void read_page(const footing *on, double depth, int channels, float *columns)
{
    const ty_shadow_page *page = on->page;
    int column = (int)ty_min(on->u, TY_PAGE_CELLS - 1), row = (int)ty_min(on->v, TY_PAGE_CELLS - 1);
    int ray = row * TY_PAGE_NODES + column;
    float across = (float)(on->u - column), down = (float)(on->v - row);
    corners weights = (corners){1 - across, across, 1 - across, across} *
                      (corners){1 - down, 1 - down, down, down};
    if (page->entries)
        depth -= page->base + weigh(corners_at(page->entries + ray, 1), weights);

    double w = ty_clamp((ty_shadow_page_warp(page, depth) - page->start) * page->per_plane, 0,
                        page->last_plane - 1e-7);
    int plane = (int)w;
    const float *near = page->values + page->starts[plane] + ray * channels,
                *far = page->values + page->starts[plane + 1] + ray * channels;
    for (int c = 0; c < channels; c++) {
        corners a = corners_at(near + c, channels), b = corners_at(far + c, channels);
        columns[c * TY_LANES] += weigh(a + (b - a) * (float)(w - plane), weights);
    }
}

/* Beyond the container nothing changes along a ray, so the octave that ends it serves from there
 * on. Returns how much larger than at the point a length across the ray is in the chart. */
static double mapping_about_light_point(const ty_medium *medium, const ty_light_point *light_point,
                                        ty_vec3 point, spot *at)
{
    ty_vec3 offset = ty_sub(point, light_point->position);
    double depth = ty_magnitude(offset);
    int axis = fabs(offset.x) == depth ? 0 : fabs(offset.y) == depth ? 1 : 2;
    bool behind = offset.at[axis] < 0;
    const ty_box *bounds = &medium->container->bounds;
    double end = behind ? light_point->position.at[axis] - bounds->low.at[axis]
                        : bounds->high.at[axis] - light_point->position.at[axis];
    at->face = (int16_t)(2 * axis + behind);
    at->octave = (int16_t)octave_of(ty_max(ty_min(depth, end), medium->panel / 8));
    at->depth = depth;
    double scale = power_of_two(at->octave) / ty_max(depth, 1e-100);
    at->u = offset.at[(axis + 1) % 3] * scale;
    at->v = offset.at[(axis + 2) % 3] * scale;
    return ty_min(scale, 2);
}

/* The points as a directional bulb charts them, and the least cell at each. */
typedef struct survey {
    double u[TY_LANES], v[TY_LANES], depth[TY_LANES], least[TY_LANES];
} survey;

TY_INLINE void take_survey(survey *restrict s, const ty_media_cursor *cursor,
                           const ty_light_point *light_point, const ty_nodes *points, int count)
{
    const ty_media *media = cursor->media;
    const ty_camera *camera = &media->scene->camera;
    double pixels = media->finest_cell * cursor->blur, least = cursor->least_cell;
    const ty_vec3 *eye = &media->sampling.eye;
    TY_EACH_RAY (i, count) {
        double x = points->x[i] - eye->x, y = points->y[i] - eye->y, z = points->z[i] - eye->z;
        s->u[i] = TY_DOT(light_point->across[0], x, y, z);
        s->v[i] = TY_DOT(light_point->across[1], x, y, z);
        s->depth[i] = TY_DOT(light_point->axis, x, y, z);
        s->least[i] = ty_max(
            pixels * (camera->pixel_width + camera->pixel_spread * sqrt(x * x + y * y + z * z)),
            least);
    }
}

void TY_KERNEL(ty_deep_shadow_map_add)(ty_media_cursor *cursor, const ty_medium *medium,
                                       const ty_light_point *light_point, const ty_nodes *points,
                                       unsigned wanted, ty_float8 columns[3])
{
    survey s;
    if (wanted == 1)
        take_survey(&s, cursor, light_point, points, 1);
    else
        take_survey(&s, cursor, light_point, points, TY_LANES);
    const ty_shadow_page **recent =
        &cursor->pages->recent[(medium->number * 7 + light_point->number) % TY_RECENT_PAGES];
    if (*recent && ((*recent)->key.medium != medium->number ||
                    (*recent)->key.light_point != light_point->number))
        *recent = NULL;

    double per_cell = 1 / ty_shadow_page_root_cell(medium);
    int finest = medium->noisy ? cursor->media->finest_noisy_level : FINEST_LEVEL;
    for (; wanted != 0; wanted &= wanted - 1) {
        int lane = __builtin_ctz(wanted);
        spot at = {.u = s.u[lane], .v = s.v[lane], .depth = s.depth[lane]};
        if (!light_point->light->directional)
            s.least[lane] *=
                mapping_about_light_point(medium, light_point, ty_nodes_get(points, lane), &at);
        at.u *= per_cell;
        at.v *= per_cell;
        at.finest = -octave_of(s.least[lane] * per_cell);
        at.finest = at.finest < COARSEST_LEVEL ? COARSEST_LEVEL
                    : at.finest > finest       ? finest
                                               : at.finest;

        footing on = *recent ? stand(*recent, &at) : (footing){0};
        if (!on.page || !serves(&on, &at)) {
            if (!((fabs(at.u) + fabs(at.v)) * power_of_two(at.finest) < 0x1p52))
                continue; /* Too far out for a double to tell cells apart. */
            on = stand(descend(cursor, medium, light_point, &at, on.page ? on.page->key.level : 0),
                       &at);
            *recent = on.page;
        }
        if (on.page->values && medium->channels == 1)
            read_page(&on, at.depth, 1, (float *)columns + lane);
        else if (on.page->values)
            read_page(&on, at.depth, 3, (float *)columns + lane);
        cursor->counts.lookups++;
    }
}
