/* Caches a costly density on a grid of bricks, where the picture samples it more often than the
 * grid does.
 *
 * Bricks are baked on demand and shared by all threads. A cell is valid only if the samples around
 * it show that trilinear interpolation meets the tolerance. So empty and smooth regions are read
 * from the cache, and sharp edges from the field itself. */
#ifndef TY_MEDIUM_DENSITY_CACHE_H
#define TY_MEDIUM_DENSITY_CACHE_H

#include "medium/media.h"

enum { TY_BRICK_CELLS = 12, TY_BRICK_NODES = TY_BRICK_CELLS + 1 };

typedef struct ty_brick {
    uint16_t valid[TY_BRICK_CELLS][TY_BRICK_CELLS]; /* By z and y; a bit for each x. */
    const float *values; /* By channel, z, y and x. NULL if every valid cell holds 0. */
} ty_brick;

typedef struct ty_density_cache {
    ty_vec3 origin;
    double cell;
    int size[3];                       /* In bricks. */
    _Atomic(const ty_brick *) *bricks; /* By z, y and x. NULL until baked. */
} ty_density_cache;

/* Returns NULL if caching would save no time anywhere. */
const ty_density_cache *ty_density_cache_create(ty_arena *arena, const ty_media *media,
                                                const ty_medium *medium);

const ty_brick *ty_brick_bake(ty_media_thread *thread, const ty_medium *medium, size_t index);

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
        double origin = cache->origin.at[axis], scale = 1 / (cache->cell * TY_BRICK_CELLS);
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
    for (int i = 0; i < TY_LANES; i = ++count) {
        const ty_brick *brick = cache->bricks[index[i]];
        brick = brick ? brick : ty_brick_bake(thread, medium, (size_t)index[i]);
        if (!(brick->valid[cells[2][i]][cells[1][i]] >> cells[0][i] & 1))
            break;
        samples[i] = brick->values;
    }
    if (count < fewest)
        return 0;
    thread->counts.cached_densities += (size_t)count;

    enum { ROW = TY_BRICK_NODES, PLANE = ROW * ROW, CUBE = PLANE * ROW };
    typedef float rows __attribute__((vector_size(16)));
    ty_int32x8 first = cells[2] * PLANE + cells[1] * ROW + cells[0];
    for (int c = 0; c < medium->channels; c++) {
        values[c] = ty_float8_all(0);
        for (int i = 0; i < count; i++) {
            if (!samples[i])
                continue;
            const float *at = samples[i] + c * CUBE + first[i];
            rows low = {at[0], at[1], at[ROW], at[ROW + 1]},
                 high = {at[PLANE], at[PLANE + 1], at[PLANE + ROW], at[PLANE + ROW + 1]};
            low += (high - low) * parts[2][i];
            float left = low[0] + (low[2] - low[0]) * parts[1][i],
                  right = low[1] + (low[3] - low[1]) * parts[1][i];
            values[c][i] = left + (right - left) * parts[0][i];
        }
    }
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
