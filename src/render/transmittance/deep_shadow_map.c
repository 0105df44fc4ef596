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
    ty_float8 across, down, deeper;
} lookups;

TY_INLINE corners corner_weights(float across, float down)
{
    return (corners){1 - across, across, 1 - across, across} *
           (corners){1 - down, 1 - down, down, down};
}

/* Eight points in light space, as in a light_space_point. */
typedef struct light_space_points {
    ty_double8 u, v, depth;
    ty_int32x8 face, octave, finest;
} light_space_points;

static light_space_point point_at(const light_space_points *points, unsigned lane)
{
    return (light_space_point){points->u[lane],    points->v[lane],      points->depth[lane],
                               points->face[lane], points->octave[lane], points->finest[lane]};
}

/* The lanes for which a page is the leaf, and their places in it. */
typedef struct page_points {
    ty_float8 u, v;
    unsigned lanes;
} page_points;

TY_INLINE page_points points_in(const ty_shadow_page *page, const light_space_points *points)
{
    const ty_shadow_page_key *key = &page->key;
    double scale = power_of_two(key->level);
    ty_float8 u = TY_NARROW(points->u * scale - (double)(key->u * TY_PAGE_CELLS)),
              v = TY_NARROW(points->v * scale - (double)(key->v * TY_PAGE_CELLS));
    ty_int32x8 is_leaf = key->level >= 0 && !page->coarse ? points->finest >= key->level
                                                          : points->finest == key->level;
    return (page_points){u, v,
                         ty_mask_bits(is_leaf & (points->face == key->face) &
                                      (points->octave == key->octave) & (ty_float8_min(u, v) >= 0) &
                                      (ty_float8_max(u, v) < TY_PAGE_CELLS))};
}

TY_INLINE void locate(lookups *found, const ty_shadow_page *page, const page_points *local,
                      const light_space_points *points, int channels)
{
    const float last_cell = TY_PAGE_CELLS * 0.999999f;
    ty_int32x8 own = ty_mask_of(local->lanes);
    ty_float8 across = ty_float8_clamp(local->u, 0, last_cell),
              down = ty_float8_clamp(local->v, 0, last_cell);
    ty_int32x8 rays = ty_float8_split(&down) * TY_PAGE_NODES + ty_float8_split(&across);
    ty_float8 offsets = TY_NARROW(points->depth - (page->base + page->centre));
    if (page->entries)
        TY_EACH_LANE (lane, local->lanes)
            offsets[lane] -= bilinear(corners_at(page->entries + rays[lane], 1),
                                      corner_weights(across[lane], down[lane]));
    ty_float8 warped = offsets / (1 + ty_float8_abs(offsets) * (float)page->warp_rate);
    ty_float8 deeper = ty_float8_clamp((warped - (float)page->start) * (float)page->slice_rate, 0,
                                       (float)page->last_slice * 0.9999998f);
    ty_int32x8 slices = ty_float8_split(&deeper);
    found->across = ty_float8_pick(own, across, found->across);
    found->down = ty_float8_pick(own, down, found->down);
    found->deeper = ty_float8_pick(own, deeper, found->deeper);
    TY_EACH_LANE (lane, local->lanes) {
        const float *first = page->values + rays[lane] * channels;
        __builtin_prefetch(found->near[lane] = first + page->starts[slices[lane]]);
        __builtin_prefetch(found->far[lane] = first + page->starts[slices[lane] + 1]);
    }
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

/* Returns the lanes of `wanted` that are not too far out for a double to tell cells apart. */
TY_INLINE unsigned project(light_space_points *projected, const ty_transmittance *shared,
                           const ty_medium *medium, const ty_light_point *light_point,
                           const ty_shadow_samples *samples)
{
    const ty_sampling_context *sampling = &shared->media->sampling;
    ty_double8 x = *(const ty_double8 *)samples->nodes->x - sampling->eye.x,
               y = *(const ty_double8 *)samples->nodes->y - sampling->eye.y,
               z = *(const ty_double8 *)samples->nodes->z - sampling->eye.z;
    double per_cell = 1 / ty_shadow_page_root_cell(medium),
           pixels = shared->finest_cell * samples->footprint->scale * per_cell;
    double spread = pixels * sampling->pixel_spread;
    ty_float8 least_cell = (float)(pixels * sampling->pixel_width) +
                           ty_float8_sqrt(TY_NARROW((x * x + y * y + z * z) * (spread * spread)));
    *projected = (light_space_points){TY_DOT(light_point->across[0], x, y, z),
                                      TY_DOT(light_point->across[1], x, y, z),
                                      .depth = TY_DOT(light_point->axis, x, y, z)};
    TY_EACH_LANE (lane, light_point->light->directional ? 0 : samples->wanted) {
        light_space_point at;
        least_cell[lane] *= (float)project_to_cube_face(
            medium, light_point, ty_nodes_get(samples->nodes, (int)lane), &at);
        projected->u[lane] = at.u, projected->v[lane] = at.v, projected->depth[lane] = at.depth;
        projected->face[lane] = at.face, projected->octave[lane] = at.octave;
    }
    projected->u *= per_cell;
    projected->v *= per_cell;
    least_cell = ty_float8_clamp(least_cell, (float)power_of_two(-FINEST_LEVEL - 1),
                                 (float)power_of_two(-COARSEST_LEVEL - 1));
    projected->finest = 126 - ((ty_int32x8)least_cell >> 23);
    return samples->wanted & ty_mask_bits(ty_float8_abs(TY_NARROW(projected->u)) +
                                              ty_float8_abs(TY_NARROW(projected->v)) <
                                          0x1p51f * least_cell);
}

/* The points mostly share their page with each other, and with those of the last call. */
void TY_KERNEL(ty_deep_shadow_map_add)(ty_transmittance_thread *thread, const ty_medium *medium,
                                       const ty_light_point *light_point,
                                       const ty_shadow_samples *samples, ty_float8 columns[3])
{
    light_space_points points;
    unsigned wanted = project(&points, thread->shared, medium, light_point, samples), located = 0;
    ty_page_table_trim(thread->pages);
    thread->counts.lookups += (size_t)__builtin_popcount(wanted);
    const ty_shadow_page **recent =
        &thread->pages->recent[(medium->number * 7 + light_point->number) % TY_RECENT_PAGES];
    const ty_shadow_page *page = *recent;
    bool is_own =
        page && page->key.medium == medium->number && page->key.light_point == light_point->number;
    lookups found;
    found.across = found.down = found.deeper = ty_float8_all(0);
    for (bool is_known = is_own; wanted != 0; is_known = false) {
        unsigned first = (unsigned)__builtin_ctz(wanted);
        if (!is_known) {
            light_space_point at = point_at(&points, first);
            page = *recent =
                descend(thread, medium, light_point, &at, is_own ? page->key.level : 0);
            is_own = true;
        }
        page_points local = points_in(page, &points);
        local.lanes = (local.lanes | (unsigned)!is_known << first) & wanted;
        wanted &= ~local.lanes;
        if (page->values && local.lanes != 0) {
            locate(&found, page, &local, &points, medium->channels);
            located |= local.lanes;
        }
    }
    if (medium->channels == 1)
        interpolate(&found, located, 1, (float *)columns);
    else
        interpolate(&found, located, 3, (float *)columns);
}
