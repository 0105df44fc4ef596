/* Fills the table of multiple scattering in a planet's atmosphere, by altitude and sun angle.
 *
 * The first iteration is Hillaire's table (2020), which assumes that the radiance around a point
 * equals that at the point. Later iterations integrate the previous result along the same rays.
 * That spreads light into the twilight, and gives the flux. */
#ifndef TY_RENDER_MULTISCATTER_MULTISCATTER_LUT_H
#define TY_RENDER_MULTISCATTER_MULTISCATTER_LUT_H

#include "render/multiscatter/altitude_table.h"

typedef struct ty_planet {
    ty_multiscatter_lut *lut;
    ty_altitude_table altitudes;
    ty_rgba albedo;     /* Of the ground. */
    ty_rgba background; /* The mean radiance of the background. */
    float gain;         /* The mean radiance that a white light is equivalent to. */
} ty_planet;

/* Fills in the planet's `lut`, including the range of its columns. */
void ty_multiscatter_lut_fill(ty_arena *scratch, ty_pool *pool, const ty_planet *planet);

#endif
