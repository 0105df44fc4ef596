/* A record of a march along one ray, from which its result can be read at any shorter distance.
 * Each node of each panel is one froxel, so the froxels lie where the media are, and may span a
 * planet. */
#ifndef TY_RENDER_MARCH_FROXEL_COLUMN_H
#define TY_RENDER_MARCH_FROXEL_COLUMN_H

#include "base/arena.h"
#include "medium/quadrature.h"
#include "render/scene/segment.h"

/* The froxels of one panel, each as deep as its node's weight. The values are those from the start
 * of the ray to the far side of each. */
typedef struct ty_froxel_batch {
    ty_range along;
    const ty_rule *rule;
    ty_float8 radiance[3], transmittance[3];
} ty_froxel_batch;

/* From front to back, in the worker's persistent arena. Nothing lies between the batches. */
typedef TY_LIST(ty_froxel_batch) ty_froxel_column;

static inline ty_segment_radiance ty_froxel_batch_integral(const ty_froxel_batch *batch, int froxel)
{
    ty_segment_radiance integral;
    for (int c = 0; c < 3; c++) {
        integral.radiance.at[c] = batch->radiance[c][froxel];
        integral.transmittance.at[c] = batch->transmittance[c][froxel];
    }
    return integral;
}

typedef struct ty_froxel_reading {
    ty_segment_radiance integral;
    float error; /* How far a pixel may be wrong for not knowing the inside of a froxel. */
} ty_froxel_reading;

ty_froxel_reading ty_froxel_column_read(const ty_froxel_column *column, double distance);

/* The distance from which the rest of the column changes a stored pixel by less than `limit`. */
double ty_froxel_column_settled(const ty_froxel_column *column, float limit);

#endif
