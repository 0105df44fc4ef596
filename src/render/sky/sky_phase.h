/* Phase functions between the directions of a sky table. */
#ifndef TY_RENDER_SKY_SKY_PHASE_H
#define TY_RENDER_SKY_SKY_PHASE_H

#include "render/sky/sky_table.h"

/* With y up and the sun towards x. It stands for its mirror image in z too. */
typedef struct ty_sky_direction {
    float x, y, z;
    float weight; /* Its part of the sphere. */
    float spread; /* The mean of 1 - cos over that part. */
} ty_sky_direction;

const ty_sky_direction *ty_sky_directions_make(ty_arena *arena, const ty_sky_layout *layout);

/* For each direction, the part of the light along `from` that is turned into it. They add up to 1:
 * what a peak holds that is too narrow for them goes to those that are nearest to `from`, which is
 * at these fractional nodes. */
void ty_sky_phase_row(const ty_sky_layout *layout, const ty_sky_direction *directions,
                      const ty_phase *phase, const ty_sky_direction *from, ty_sky_place place,
                      ty_rgba *parts);

#endif
