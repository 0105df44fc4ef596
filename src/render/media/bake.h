/* A costly density, sampled on a grid where the picture reads it more often than that takes.
 *
 * Bricks are baked on demand and shared by all threads. A cell is trusted only if the samples about
 * it show that interpolation meets the tolerance, so clear air, solid cores and gentle swells are
 * read from the grid, and ragged edges from the field itself. */
#ifndef TY_RENDER_MEDIA_BAKE_H
#define TY_RENDER_MEDIA_BAKE_H

#include "render/media/state.h"

enum { TY_BRICK_CELLS = 12, TY_BRICK_NODES = TY_BRICK_CELLS + 1 };

typedef struct ty_brick {
    uint16_t trusted[TY_BRICK_CELLS][TY_BRICK_CELLS]; /* By z and y; a bit for each x. */
    const float *values; /* By channel, z, y and x. NULL if every trusted cell holds 0. */
} ty_brick;

typedef struct ty_bake {
    ty_vec3 origin;
    double cell;
    int size[3];                       /* In bricks. */
    _Atomic(const ty_brick *) *bricks; /* By z, y and x. NULL until asked for. */
} ty_bake;

/* Returns NULL if baking cannot pay anywhere. */
const ty_bake *ty_bake_plan(ty_arena *arena, const ty_media *media, const ty_volume *volume);

const ty_brick *ty_brick_bake(ty_media_cursor *cursor, const ty_volume *volume, size_t index);

/* Stores all three channels, and returns true, if every node is in a trusted cell. */
TY_INLINE bool ty_bake_sample(ty_media_cursor *cursor, const ty_volume *volume,
                              const ty_nodes *nodes, ty_octet values[3])
{
    const ty_bake *bake = volume->bake;
    const double *coordinates[] = {nodes->x, nodes->y, nodes->z};
    ty_octet parts[3] = {{0}};
    ty_octet_bits cells[3], index = {0};
    for (int axis = 2; axis >= 0; axis--) {
        float *part = (float *)&parts[axis];
        double origin = bake->origin.at[axis], scale = 1 / (bake->cell * TY_BRICK_CELLS);
        TY_VECTORISE
        for (int i = 0; i < TY_OCTET; i++)
            part[i] = (float)((coordinates[axis][i] - origin) * scale);
        if (ty_octet_nonzero(parts[axis] -
                             ty_octet_clamp(parts[axis], 0, (float)bake->size[axis] - 1e-3f)))
            return false;
        index = index * bake->size[axis] + ty_octet_split(&parts[axis]);
        parts[axis] *= TY_BRICK_CELLS * 0.999999f;
        cells[axis] = ty_octet_split(&parts[axis]);
    }

    const float *samples[TY_OCTET];
    for (int i = 0; i < TY_OCTET; i++) {
        const ty_brick *brick = bake->bricks[index[i]];
        brick = brick ? brick : ty_brick_bake(cursor, volume, (size_t)index[i]);
        if (!(brick->trusted[cells[2][i]][cells[1][i]] >> cells[0][i] & 1))
            return false;
        samples[i] = brick->values;
    }

    enum { ROW = TY_BRICK_NODES, PLANE = ROW * ROW, CUBE = PLANE * ROW };
    typedef float rows __attribute__((vector_size(16)));
    ty_octet_bits first = cells[2] * PLANE + cells[1] * ROW + cells[0];
    for (int c = 0; c < volume->channels; c++) {
        values[c] = ty_octet_all(0);
        for (int i = 0; i < TY_OCTET; i++) {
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
    if (volume->channels == 1)
        values[1] = values[2] = values[0];
    return true;
}

/* As ty_volume_sample(), from the bake where that serves. A constant density reads no nodes. */
TY_INLINE void ty_density_read(ty_media_cursor *cursor, const ty_volume *volume,
                               const ty_nodes *nodes, ty_octet values[3])
{
    if (volume->field && volume->bake && ty_bake_sample(cursor, volume, nodes, values)) {
        cursor->counts.baked += TY_OCTET;
    } else {
        ty_volume_sample(volume, nodes, values);
        cursor->counts.densities += volume->field ? TY_OCTET : 0;
    }
}

#endif
