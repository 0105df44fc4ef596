/* Caches a costly density on a grid of bricks, where the picture samples it more often than the
 * grid does.
 *
 * Bricks are baked on demand and shared by all threads. A cell is valid only if the samples around
 * it show that trilinear interpolation meets the tolerance. So empty and smooth regions are read
 * from the cache, and sharp edges from the field itself. */
#ifndef TY_MEDIUM_DENSITY_CACHE_H
#define TY_MEDIUM_DENSITY_CACHE_H

#include "base/lanes.h"
#include "base/rgba.h"
#include "medium/media.h"

enum { TY_BRICK_CELLS = 12, TY_BRICK_NODES = TY_BRICK_CELLS + 1 };

/* A bit for each x. */
typedef struct ty_brick_row {
    uint16_t valid;
    uint16_t filled; /* Those of them that hold anything but 0. */
} ty_brick_row;

typedef struct ty_brick {
    ty_brick_row rows[TY_BRICK_CELLS][TY_BRICK_CELLS]; /* By z and y. */

    /* By z, y, x and channel, with room to read a quad at the last node. NULL if no cell is filled.
     */
    const float *values;
} ty_brick;

typedef struct ty_density_cache {
    ty_box box; /* Of all the bricks. */
    double cell;
    int size[3];                       /* In bricks. */
    _Atomic(const ty_brick *) *bricks; /* By z, y and x. NULL until baked. */
} ty_density_cache;

/* Returns NULL if caching would save no time anywhere. */
const ty_density_cache *ty_density_cache_create(ty_arena *arena, const ty_media *media,
                                                const ty_medium *medium);

/* Whether the bricks about a point get baked. */
bool ty_density_cache_covers(const ty_density_cache *cache, const ty_media *media, ty_vec3 point);

const ty_brick *ty_brick_bake(ty_media_thread *thread, const ty_medium *medium, size_t index);

/* Interpolates all channels at once, in the cell whose first node is at `first`. */
TY_INLINE ty_quad ty_brick_interpolate(const float *first, ptrdiff_t channels, float x, float y,
                                       float z)
{
    ptrdiff_t row = channels * TY_BRICK_NODES, plane = row * TY_BRICK_NODES;
    ty_quad edges[4];
    TY_UNROLLED
    for (int i = 0; i < 4; i++) {
        const float *at = first + i % 2 * channels + i / 2 * row;
        edges[i] = ty_rgba_lerp(ty_quad_load(at), ty_quad_load(at + plane), z);
    }
    return ty_rgba_lerp(ty_rgba_lerp(edges[0], edges[2], y), ty_rgba_lerp(edges[1], edges[3], y),
                        x);
}

/* Counts the nodes up to the first that is not in a valid cell. If they are at least `fewest`, it
 * stores all three channels for them, and 0 for the rest. If not, it returns 0. */
TY_INLINE int ty_density_cache_read(ty_media_thread *thread, const ty_medium *medium,
                                    const ty_nodes *nodes, int fewest, ty_float8 values[3])
{
    const ty_density_cache *cache = medium->density_cache;
    const double *coordinates[] = {nodes->x, nodes->y, nodes->z};
    ty_float8 parts[3] = {{0}};
    ty_int32x8 cells[3], index = {0};
    for (int axis = 2; axis >= 0; axis--) {
        float *part = (float *)&parts[axis];
        double origin = cache->box.low.at[axis], scale = 1 / (cache->cell * TY_BRICK_CELLS);
        TY_VECTORISE
        for (int i = 0; i < TY_LANES; i++)
            part[i] = (float)((coordinates[axis][i] - origin) * scale);
        if (ty_float8_nonzero(parts[axis] -
                              ty_float8_clamp(parts[axis], 0, (float)cache->size[axis] - 1e-3f)))
            return 0;
        index = index * cache->size[axis] + ty_float8_split(&parts[axis]);
        parts[axis] *= TY_BRICK_CELLS * 0.999999f;
        cells[axis] = ty_float8_split(&parts[axis]);
    }

    const float *samples[TY_LANES];
    int count = 0;
    unsigned filled = 0;
    for (int i = 0; i < TY_LANES; i = ++count) {
        const ty_brick *brick = cache->bricks[index[i]];
        brick = brick ? brick : ty_brick_bake(thread, medium, (size_t)index[i]);
        ty_brick_row row = brick->rows[cells[2][i]][cells[1][i]];
        if (!(row.valid >> cells[0][i] & 1))
            break;
        filled |= (row.filled >> cells[0][i] & 1u) << i;
        samples[i] = brick->values;
    }
    if (count < fewest)
        return 0;
    thread->counts.cached_densities += (size_t)count;
    values[0] = values[1] = values[2] = ty_float8_all(0);
    if (!filled)
        return count;

    ty_int32x8 first =
        ((cells[2] * TY_BRICK_NODES + cells[1]) * TY_BRICK_NODES + cells[0]) * medium->channels;
    ty_quad found[TY_LANES] = {0};
    TY_EACH_LANE (i, filled)
        found[i] = ty_brick_interpolate(samples[i] + first[i], medium->channels, parts[0][i],
                                        parts[1][i], parts[2][i]);
    TY_UNROLLED
    for (int c = 0; c < 3; c++)
        values[c] = (ty_float8){found[0][c], found[1][c], found[2][c], found[3][c],
                                found[4][c], found[5][c], found[6][c], found[7][c]};
    if (medium->channels == 1)
        values[1] = values[2] = values[0];
    return count;
}

/* As ty_medium_density(), but from the cache where it is valid. A constant density does not read
 * the nodes. */
TY_INLINE void ty_medium_sample(ty_media_thread *thread, const ty_medium *medium,
                                const ty_nodes *nodes, ty_float8 values[3])
{
    if (medium->density_cache && ty_density_cache_read(thread, medium, nodes, TY_LANES, values))
        return;
    ty_medium_density(medium, nodes, values);
    thread->counts.densities += medium->field ? TY_LANES : 0;
}

#endif
