/* The ambient light in a planet's air, by height and by the height of the sun.
 *
 * The first round is Hillaire's table (2020), which takes the light about a point to be the light
 * at it. Further rounds gather the last one's light along the same rays, which lets it spread into
 * the twilight, and gives its flow. */
#ifndef TY_RENDER_MULTISCATTER_MULTISCATTER_LUT_H
#define TY_RENDER_MULTISCATTER_MULTISCATTER_LUT_H

#include "render/multiscatter/altitude_table.h"

typedef struct ty_planet {
    ty_multiscatter_lut *air;
    ty_altitude_table strata;
    ty_rgba albedo; /* Of the ground. */
    ty_rgba space;  /* The mean radiance of the background. */
    float gain;     /* The mean radiance that a white light's beam counts for. */
} ty_planet;

/* Fills in the air's tables, and their axes. */
void ty_multiscatter_lut_fill(ty_arena *scratch, ty_pool *pool, const ty_planet *planet);

#endif
