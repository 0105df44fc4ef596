#include "render/transmittance/deep_shadow_map.h"

#include <string.h>

#include "medium/ray_interval.h"
#include "render/transmittance/page_table.h"

enum { FINEST_LEVEL = 12, COARSEST_LEVEL = -60 };

/* A point in light space, with u and v in root cells, and the finest level that it may read. */
typedef struct light_space_point {
    double u, v, depth;
    int face, octave;
    int finest;
} light_space_point;

/* A point in a page, in cells. */
typedef struct page_point {
    const ty_shadow_page *page;
    double u, v;
} page_point;

/* These two are frexp() and ldexp() without the cost of a library call. */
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

static bool is_leaf_for(const ty_shadow_page *page, const light_space_point *at)
{
    int level = page->key.level;
    return level == at->finest || (level >= 0 && level < at->finest && !page->coarse);
}

static page_point to_page(const ty_shadow_page *page, const light_space_point *at)
{
    double scale = power_of_two(page->key.level);
    return (page_point){page, at->u * scale - (double)(page->key.u * TY_PAGE_CELLS),
                        at->v * scale - (double)(page->key.v * TY_PAGE_CELLS)};
}

static bool page_covers(const page_point *local, const light_space_point *at)
{
    return ty_min(local->u, local->v) >= 0 && ty_max(local->u, local->v) < TY_PAGE_CELLS &&
           local->page->key.face == at->face && local->page->key.octave == at->octave &&
           is_leaf_for(local->page, at);
}

TY_INLINE ty_shadow_page_key key_at(const ty_medium *medium, const ty_light_point *light_point,
                                    const light_space_point *at, int level)
{
    double scale = power_of_two(level) / TY_PAGE_CELLS;
    return (ty_shadow_page_key){medium->number,
                                light_point->number,
                                (int16_t)at->face,
                                (int16_t)at->octave,
                                level,
                                (int64_t)floor(at->u * scale),
                                (int64_t)floor(at->v * scale)};
}

/* Finds the leaf page for a point. A page exists only if its ancestors are too coarse, so finding
 * one at a guessed level saves the descent from the root. */
static const ty_shadow_page *descend(ty_transmittance_thread *thread, const ty_medium *medium,
                                     const ty_light_point *light_point, const light_space_point *at,
                                     int guess)
{
    int level = at->finest < 0 ? at->finest : 0;
    const ty_shadow_page *page = NULL;
    for (guess = guess < at->finest ? guess : at->finest; guess > level && !page; guess--) {
        ty_shadow_page_key key = key_at(medium, light_point, at, guess);
        page = ty_shadow_page_find(thread, &key);
    }
    while (!page || !is_leaf_for(page, at)) {
        ty_shadow_page_key key =
            key_at(medium, light_point, at, page ? page->key.level + 1 : level);
        page = ty_shadow_page_at(thread, medium, light_point, &key);
    }
    return page;
}

/* The values at the four corners of a cell. */
typedef float corners __attribute__((vector_size(16)));

TY_INLINE corners corners_at(const float *first, int channels)
{
    int below = TY_PAGE_NODES * channels;
    return (corners){first[0], first[channels], first[below], first[below + channels]};
}

TY_INLINE float bilinear(corners values, corners weights)
{
    values *= weights;
    return (values[0] + values[2]) + (values[1] + values[3]);
}

/* Where eight points lie in their pages. */
typedef struct lookups {
    const float *near[TY_LANES], *far[TY_LANES]; /* The first corner of a cell, in two slices. */
    float across[TY_LANES], down[TY_LANES], deeper[TY_LANES];
} lookups;

TY_INLINE corners corner_weights(float across, float down)
{
    return (corners){1 - across, across, 1 - across, across} *
           (corners){1 - down, 1 - down, down, down};
}

TY_INLINE void locate(lookups *found, int lane, const page_point *local, double depth, int channels)
{
    const ty_shadow_page *page = local->page;
    int column = (int)ty_min(local->u, TY_PAGE_CELLS - 1),
        row = (int)ty_min(local->v, TY_PAGE_CELLS - 1);
    int ray = row * TY_PAGE_NODES + column;
    float across = found->across[lane] = (float)(local->u - column);
    float down = found->down[lane] = (float)(local->v - row);
    if (page->entries)
        depth -=
            page->base + bilinear(corners_at(page->entries + ray, 1), corner_weights(across, down));

    double w = ty_clamp((ty_shadow_page_warp(page, depth) - page->start) * page->slice_rate, 0,
                        page->last_slice - 1e-7);
    int slice = (int)w;
    found->deeper[lane] = (float)(w - slice);
    found->near[lane] = page->values + page->starts[slice] + ray * channels;
    found->far[lane] = page->values + page->starts[slice + 1] + ray * channels;
    __builtin_prefetch(found->near[lane]);
    __builtin_prefetch(found->far[lane]);
}

/* The values are read after all the points are located, so that their cache misses overlap. */
TY_INLINE void interpolate(const lookups *found, unsigned lanes, int channels, float *columns)
{
    for (; lanes != 0; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        corners weights = corner_weights(found->across[lane], found->down[lane]);
        for (int c = 0; c < channels; c++) {
            corners a = corners_at(found->near[lane] + c, channels),
                    b = corners_at(found->far[lane] + c, channels);
            columns[c * TY_LANES + lane] += bilinear(a + (b - a) * found->deeper[lane], weights);
        }
    }
}

/* Projects a point onto a face of the cube about a positional light. The column density is constant
 * beyond the container, so the octave in which the container ends serves all greater depths.
 * Returns the scale from lengths across the ray to light space. */
static double project_to_cube_face(const ty_medium *medium, const ty_light_point *light_point,
                                   ty_vec3 point, light_space_point *at)
{
    ty_vec3 offset = ty_sub(point, light_point->position);
    double depth = ty_magnitude(offset);
    int axis = fabs(offset.x) == depth ? 0 : fabs(offset.y) == depth ? 1 : 2;
    bool behind = offset.at[axis] < 0;
    const ty_box *bounds = &medium->container->bounds;
    double end = behind ? light_point->position.at[axis] - bounds->low.at[axis]
                        : bounds->high.at[axis] - light_point->position.at[axis];
    at->face = 2 * axis + behind;
    at->octave = octave_of(ty_max(ty_min(depth, end), medium->step.panel / 8));
    at->depth = depth;
    double scale = power_of_two(at->octave) / ty_max(depth, 1e-100);
    at->u = offset.at[(axis + 1) % 3] * scale;
    at->v = offset.at[(axis + 2) % 3] * scale;
    return ty_min(scale, 2);
}

/* The points in the light space of a directional light, and the smallest cell that each may
 * read. */
typedef struct projected_points {
    double u[TY_LANES], v[TY_LANES], depth[TY_LANES], min_cell[TY_LANES];
} projected_points;

TY_INLINE void project_points(projected_points *restrict projected,
                              const ty_transmittance_thread *thread,
                              const ty_light_point *light_point, const ty_nodes *points,
                              const ty_footprint *footprint, int count)
{
    const ty_sampling_context *sampling = &thread->shared->media->sampling;
    double pixels = thread->shared->finest_cell * footprint->scale;
    const ty_vec3 *eye = &sampling->eye;
    TY_EACH_RAY (i, count) {
        double x = points->x[i] - eye->x, y = points->y[i] - eye->y, z = points->z[i] - eye->z;
        projected->u[i] = TY_DOT(light_point->across[0], x, y, z);
        projected->v[i] = TY_DOT(light_point->across[1], x, y, z);
        projected->depth[i] = TY_DOT(light_point->axis, x, y, z);
        projected->min_cell[i] =
            pixels * (sampling->pixel_width + sampling->pixel_spread * sqrt(x * x + y * y + z * z));
    }
}

void TY_KERNEL(ty_deep_shadow_map_add)(ty_transmittance_thread *thread, const ty_medium *medium,
                                       const ty_light_point *light_point, const ty_nodes *points,
                                       unsigned wanted, const ty_footprint *footprint,
                                       ty_float8 columns[3])
{
    projected_points projected;
    if (wanted == 1)
        project_points(&projected, thread, light_point, points, footprint, 1);
    else
        project_points(&projected, thread, light_point, points, footprint, TY_LANES);
    ty_page_table_trim(thread->pages);
    thread->counts.lookups += (size_t)__builtin_popcount(wanted);
    const ty_shadow_page **recent =
        &thread->pages->recent[(medium->number * 7 + light_point->number) % TY_RECENT_PAGES];
    if (*recent && ((*recent)->key.medium != medium->number ||
                    (*recent)->key.light_point != light_point->number))
        *recent = NULL;

    lookups found;
    unsigned located = 0;
    double per_cell = 1 / ty_shadow_page_root_cell(medium);
    for (; wanted != 0; wanted &= wanted - 1) {
        int lane = __builtin_ctz(wanted);
        light_space_point at = {
            .u = projected.u[lane], .v = projected.v[lane], .depth = projected.depth[lane]};
        if (!light_point->light->directional)
            projected.min_cell[lane] *=
                project_to_cube_face(medium, light_point, ty_nodes_get(points, lane), &at);
        at.u *= per_cell;
        at.v *= per_cell;
        at.finest = -octave_of(projected.min_cell[lane] * per_cell);
        at.finest = at.finest < COARSEST_LEVEL ? COARSEST_LEVEL
                    : at.finest > FINEST_LEVEL ? FINEST_LEVEL
                                               : at.finest;

        page_point local = *recent ? to_page(*recent, &at) : (page_point){0};
        if (!local.page || !page_covers(&local, &at)) {
            if (!((fabs(at.u) + fabs(at.v)) * power_of_two(at.finest) < 0x1p52))
                continue; /* Too far out for a double to tell cells apart. */
            local = to_page(
                descend(thread, medium, light_point, &at, local.page ? local.page->key.level : 0),
                &at);
            *recent = local.page;
        }
        if (local.page->values) {
            locate(&found, lane, &local, at.depth, medium->channels);
            located |= 1u << lane;
        }
    }
    if (medium->channels == 1)
        interpolate(&found, located, 1, (float *)columns);
    else
        interpolate(&found, located, 3, (float *)columns);
}
