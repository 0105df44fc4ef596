/* One order of scattering in a sky table: the radiance that comes along its rays, and
 * what the air scatters of that. */
#ifndef TY_RENDER_SKY_SKY_ORDER_H
#define TY_RENDER_SKY_SKY_ORDER_H

#include "render/sky/sky_ray.h"

/* The sources of this many directions are found together. */
enum { TY_SKY_BLOCK = 16 };

static inline size_t ty_sky_blocks(const ty_sky_layout *layout)
{
    return ty_parts_for(ty_sky_directions(layout), TY_SKY_BLOCK);
}

/* Where a block's part of the phase matrices begins. That is by the direction of the radiance, and
 * then of the source. */
static inline size_t ty_sky_matrix_start(const ty_sky_layout *layout, size_t block, size_t shell,
                                         size_t channel)
{
    return ((block * layout->layers.shell_count + shell) * 3 + channel) *
           ty_sky_directions(layout) * TY_SKY_BLOCK;
}

/* Arrays of values are by sun and direction. */
typedef struct ty_sky_order {
    const ty_sky_problem *problem;
    const float *matrices;

    const ty_rgba *sun_phase; /* By sun, direction and shell. */

    /* Of the last order; NULL for the first. */
    const ty_sky_table *sources;
    const ty_rgba *ground; /* By sun: the fourth root of what it reflects. */
    bool takes_long_steps;
} ty_sky_order;

static inline float ty_sky_sun_cosine(const ty_sky_layout *layout, size_t sun)
{
    return (float)ty_clamp(ty_sky_axis_value(&layout->suns, (float)sun) + layout->dusk, -1, 1);
}

/* Built for each instruction set. */
typedef struct ty_sky_order_kernels {
    /* `rays` are the level's, by elevation. */
    void (*gather)(const ty_sky_order *order, const ty_sky_ray *rays, ty_rgba *radiance,
                   ty_arena *scratch);
    /* One block of the sources at all levels, from their radiance. */
    void (*scatter)(const ty_sky_order *order, size_t block, const ty_rgba *radiance,
                    ty_rgba *source, ty_arena *scratch);
} ty_sky_order_kernels;

TY_DECLARE_KERNELS(ty_sky_order_kernels, ty_sky_order_kernels);

#endif
