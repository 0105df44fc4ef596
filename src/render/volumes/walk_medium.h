/* A medium as random walks see it.
 *
 * A walk that has been turned by many collisions no longer needs a narrow phase function. By the
 * similarity relation, it may swap many small turns for a few large ones: the lobe is widened and
 * the scattering reduced, so that sigma_s (1 - g) stays the same (Iwabuchi 2006). The `width` of a
 * flight is the 1 - g that it asks for, from 0 to 1. */
#ifndef TY_RENDER_VOLUMES_WALK_MEDIUM_H
#define TY_RENDER_VOLUMES_WALK_MEDIUM_H

#include "medium/medium.h"
#include "render/volumes/phase_quantiles.h"
#include "render/volumes/wide_lobe.h"

/* A width beyond any lobe's, which makes all scattering isotropic and keeps only its first moment.
 */
#define TY_ISOTROPIC 2.f

/* Coefficients are per unit of length where the density is 1. */
typedef struct ty_walk_medium {
    const ty_medium *medium;
    ty_rgba sigma_t, emission;
    ty_rgba multiple; /* The scattering from which a walk goes on. */
    ty_rgba single;   /* The rest of it, which scatters the lights alone. */
    ty_phase_quantiles phase;
    float g;     /* The mean cosine that may be scaled; 0 if none may. */
    float ratio; /* See wide_lobe.h. */

    /* Single scattering and the emission of air are found at collisions, which must be at least
     * this frequent. */
    float least_rate;
} ty_walk_medium;

/* The 1 - g of its scattering in flights of these widths. A lobe that would be hardly wider than
 * its own saves too little to be worth its error. */
TY_INLINE ty_float8 ty_walk_medium_width(const ty_walk_medium *own, ty_float8 width)
{
    const float least_gain = 1.25f;
    ty_float8 wide = ty_float8_min(width, ty_float8_all(ty_wide_lobe_widest(own->ratio)));
    wide = ty_float8_pick(wide > least_gain * (1 - own->g), wide, ty_float8_all(1 - own->g));
    return ty_float8_pick(width == TY_ISOTROPIC, ty_float8_all(1), wide);
}

/* The part of the multiple scattering that such flights take to go straight on. */
TY_INLINE ty_float8 ty_walk_medium_unturned(const ty_walk_medium *own, ty_float8 width)
{
    return 1 - (1 - own->g) / ty_walk_medium_width(own, width);
}

TY_INLINE ty_vec8 ty_walk_medium_sigma_t(const ty_walk_medium *own, ty_float8 width)
{
    return ty_vec8_step(ty_vec8_color(own->sigma_t), ty_vec8_color(own->multiple),
                        -ty_walk_medium_unturned(own, width));
}

/* The same at the width TY_ISOTROPIC. */
static inline ty_rgba ty_walk_medium_transport(const ty_walk_medium *own)
{
    return own->sigma_t - own->multiple * own->g;
}

/* The rate of tentative collisions, which is one for all channels. */
TY_INLINE ty_float8 ty_walk_medium_rate(const ty_walk_medium *own, ty_float8 width)
{
    return ty_float8_max(ty_vec8_peak(ty_walk_medium_sigma_t(own, width)),
                         ty_float8_all(own->least_rate));
}

/* One of the media at a point. */
typedef struct ty_constituent {
    const ty_walk_medium *medium;
    ty_rgba density;
} ty_constituent;

#endif
