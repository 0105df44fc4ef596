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
    return (level == at->finest) | ((level >= 0) & (level < at->finest) & !page->coarse);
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
__attribute__((noinline)) static const ty_shadow_page *descend(ty_transmittance_thread *thread,
                                                               const ty_medium *medium,
                                                               const ty_light_point *light_point,
                                                               light_space_point point, int guess)
{
    const light_space_point *at = &point;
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

/* Where a point lies in its page. */
typedef struct lookup {
    const float *near, *far; /* The first corner of a cell, in two slices. */
    float across, down, deeper;
} lookup;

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

/* The point's place in a page, in cells. Returns whether the page is its leaf. */
TY_INLINE bool place_in(const ty_shadow_page *page, const light_space_point *at, float *u, float *v)
{
    const ty_shadow_page_key *key = &page->key;
    double scale = power_of_two(key->level);
    double across = at->u * scale - (double)(key->u * TY_PAGE_CELLS),
           down = at->v * scale - (double)(key->v * TY_PAGE_CELLS);
    *u = (float)across, *v = (float)down;
    double least = ty_min(across, down), most = ty_max(across, down);
    return is_leaf_for(page, at) & (key->face == at->face) & (key->octave == at->octave) &
           (least >= 0) & (most < TY_PAGE_CELLS);
}

TY_INLINE int split(float *value, float most)
{
    *value = *value > 0 ? *value : 0;
    *value = *value < most ? *value : most;
    int whole = (int)*value;
    *value -= (float)whole;
    return whole;
}

/* `found` holds the place in cells at first. */
TY_INLINE void locate(lookup *found, const ty_shadow_page *page, double depth, int channels)
{
    const float last_cell = TY_PAGE_CELLS * 0.999999f;
    int ray = split(&found->down, last_cell) * TY_PAGE_NODES + split(&found->across, last_cell);
    if (page->entries)
        depth -= bilinear(corners_at(page->entries + ray, 1),
                          corner_weights(found->across, found->down));
    found->deeper =
        (float)((ty_shadow_page_warp(page, depth - page->base) - page->start) * page->slice_rate);
    const uint32_t *starts =
        page->starts + split(&found->deeper, (float)page->last_slice * 0.9999998f);
    const float *first = page->values + ray * channels;
    __builtin_prefetch(found->near = first + starts[0]);
    __builtin_prefetch(found->far = first + starts[1]);
}

/* The values are read after all the points are located, so that their cache misses overlap. */
TY_INLINE void interpolate(const lookup found[TY_LANES], unsigned lanes, int channels,
                           ty_float8 *columns)
{
    for (int c = 0; c < channels; c++) {
        ty_rgba parts[TY_LANES] = {0};
        TY_EACH_LANE (lane, lanes) {
            const lookup *own = &found[lane];
            corners a = corners_at(own->near + c, channels), b = corners_at(own->far + c, channels);
            parts[lane] = (a + (b - a) * own->deeper) * corner_weights(own->across, own->down);
        }
        columns[c] += ty_rgba_totals(parts);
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
    ty_vec3 shift = ty_sub(sampling->eye, sampling->anchor);
    x += shift.x, y += shift.y, z += shift.z;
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

/* Hashes the pages of a level that the points are about in. */
TY_INLINE ty_int32x8 memo_slots(const light_space_points *points, int level, uint32_t map)
{
    typedef int64_t longs __attribute__((vector_size(sizeof(ty_double8))));
    const double to_whole = 0x1.8p52;
    ty_int32x8 levels =
        ty_int32x8_pick(points->finest < level, points->finest, ty_int32x8_all(level));
    ty_double8 scale = TY_WIDEN((ty_float8)((levels + 127) << 23) / TY_PAGE_CELLS);
    ty_int32x8 u =
        __builtin_convertvector((longs)(points->u * scale - 0.5 + to_whole), ty_int32x8) & 0xffff;
    ty_int32x8 v =
        __builtin_convertvector((longs)(points->v * scale - 0.5 + to_whole), ty_int32x8) & 0xffff;
    return (u + v * 83 + levels * 1097 + (points->face + 6 * points->octave) * 499 +
            (int32_t)(map % TY_PAGE_MEMO_SIZE * 617)) &
           (TY_PAGE_MEMO_SIZE - 1);
}

/* The thread remembers the pages that it has read, by their places at the level that it last found.
 */
void TY_KERNEL(ty_deep_shadow_map_add)(ty_transmittance_thread *thread, const ty_medium *medium,
                                       const ty_light_point *light_point,
                                       const ty_shadow_samples *samples, ty_float8 columns[3])
{
    light_space_points points;
    unsigned wanted = project(&points, thread->shared, medium, light_point, samples), located = 0;
    ty_page_table_enter(thread);
    thread->counts.lookups += (size_t)__builtin_popcount(wanted);
    uint32_t map = medium->number * 7 + light_point->number;
    int *level = &thread->pages->recent_levels[map % TY_RECENT_MAPS];
    ty_int32x8 slots = memo_slots(&points, *level, map);
    lookup found[TY_LANES];
    const ty_shadow_page *pages[TY_LANES];
    TY_EACH_LANE (lane, wanted) {
        light_space_point at = point_at(&points, lane);
        const ty_shadow_page **memo = &thread->pages->memo[slots[lane]], *page = *memo;
        if (!page || !(place_in(page, &at, &found[lane].across, &found[lane].down) &
                       (page->key.medium == medium->number) &
                       (page->key.light_point == light_point->number))) {
            page = *memo = descend(thread, medium, light_point, point_at(&points, lane), *level);
            place_in(page, &at, &found[lane].across, &found[lane].down);
            *level = page->key.level > *level
                         ? page->key.level
                         : *level - (page->key.level < *level - 2 && at.finest >= *level);
        }
        pages[lane] = page;
        located |= (unsigned)(page->values != NULL) << lane;
    }
    TY_EACH_LANE (lane, located)
        locate(&found[lane], pages[lane], points.depth[lane], medium->channels);
    if (medium->channels == 1)
        interpolate(found, located, 1, columns);
    else
        interpolate(found, located, 3, columns);
    ty_page_table_leave(thread);
}
