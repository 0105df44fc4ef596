/* The medium interface. A medium answers two questions: its density at a batch of points (here, and
 * through a cache in density_cache.h), and what a ray meets next in it (iterator.h). Prepared media
 * are immutable, and serve the marcher and the path tracer alike. */
#ifndef TY_MEDIUM_MEDIUM_H
#define TY_MEDIUM_MEDIUM_H

#include "field/field.h"
#include "medium/container.h"
#include "medium/context.h"
#include "medium/delta_scaling.h"
#include "scene/medium.h"

/* The most samples that one step of the midpoint rule is divided into at the edge of a density. */
enum { TY_EDGE_SAMPLES = 5 };

/* How finely a density must be sampled, as measured by step_size_estimate.h. */
typedef struct ty_step_size {
    double panel; /* The longest Gauss panel that misses no feature. */

    /* The density is rough all over, like noise, so the midpoint rule integrates it better. */
    bool high_frequency;
    bool finer_near_eye; /* It has detail there that the probes seldom meet. */
    double suggested;    /* The panel, of whichever rule suits, that meets the tolerance. */
    double edge_step;    /* The longest single step that misses no wisp which would show. */
    double filled_chord; /* The median length over which a line stays in the density. */
    double thickness;    /* The median chord of the container. */
    bool fills_walls; /* Most rays meet the density in their first panel, with no need to search. */
} ty_step_size;

/* Whether the suggested midpoint steps serve the edge of the density too. */
static inline bool ty_has_soft_edge(const ty_step_size *step)
{
    return step->high_frequency && step->edge_step >= step->suggested / TY_LANES;
}

typedef struct ty_medium {
    const ty_container *container;
    ty_place place;
    uint32_t number; /* Among all media. */
    unsigned layer;  /* Among the picture's layers; 0 for none. */

    /* The true coefficients, per unit of length where the density is 1. A constant density is
     * folded into them. */
    ty_rgb sigma_t, sigma_s, emission;
    ty_phase phase;
    float light_gain; /* It scatters a light's colour times this, sigma_s and ty_phase_at(). */

    /* Both are NULL unless ice crystals keep an attitude. `phase` is then their mean. */
    const struct ty_ice *ice;
    const struct ty_halos *halos;

    ty_orders orders;
    int octaves; /* 0 unless the orders are octaves. */
    bool attenuates, scatters, ignores_photons;
    ty_delta_scaling delta;
    ty_rgb multiple; /* The part of sigma_s that light may go on from, to scatter again. */

    /* The density. One that is a function of height or radius has a profile. Any other is bounded
     * in a grid, and has its step size measured. */
    const ty_field *field; /* NULL if it is constant. */
    int channels;
    struct ty_density_profile *profile;
    bool in_atmosphere_table;  /* See ty_container. */
    const float *altitude_lut; /* Only if it is in that table, and may be NULL even then. */
    const struct ty_bounds_grid *grid;
    const struct ty_density_cache *density_cache; /* May be NULL. */
    ty_step_size step;

    /* How much it shows in the picture. */
    ty_rgb typical_source; /* About the radiance that a unit of length adds in half light. */
    double error_scale;    /* The most that a unit of column density can change a pixel. */
    float max_radiance;    /* The most that it sends for each unit of optical depth. */
    float peak_density;    /* A sure bound over the whole container. */
    float negligible;      /* A density that would not show even if it filled the container. */
} ty_medium;

ty_phase ty_medium_phase(const ty_medium_description *description);

/* Its max_radiance, but finite for a medium that emits without absorbing. */
static inline float ty_medium_max_radiance(const ty_medium *medium)
{
    return ty_minf(medium->max_radiance, 1e3f);
}

/* Stores all three channels of the density at eight points. */
TY_INLINE void ty_medium_density(const ty_medium *medium, const ty_nodes *nodes,
                                 ty_float8 values[3])
{
    ty_points points = {nodes->x, nodes->y, nodes->z, .count = TY_LANES};
    float *channels[] = {(float *)&values[0], (float *)&values[1], (float *)&values[2]};
    if (medium->field)
        ty_field_batch(medium->field, &points, channels);
    else
        values[0] = ty_float8_all(1);
    if (medium->channels == 1)
        values[1] = values[2] = values[0];
}

/* A bit for each of those points at which the density is more than negligible. */
TY_INLINE unsigned ty_medium_filled(const ty_medium *medium, const ty_float8 values[3])
{
    ty_float8 sum = ty_float8_abs(values[0]) + ty_float8_abs(values[1]) + ty_float8_abs(values[2]);
    return ty_mask_bits(sum > medium->negligible);
}

/* Sure bounds on the density over a finite part of a ray or over a box, joined over its channels.
 */
ty_range ty_medium_bound(const ty_medium *medium, const ty_ray *ray, ty_range along);
ty_range ty_medium_bound_box(const ty_medium *medium, ty_box box);

/* Likewise, by ty_field_envelope(). */
ty_range ty_medium_envelope(const ty_medium *medium, ty_box box);

static inline bool ty_medium_is_empty(const ty_medium *medium, ty_range bounds)
{
    return ty_range_peak(bounds) <= medium->negligible;
}

/* The length over which a density within these bounds is as good as constant. */
static inline double ty_medium_uniform_length(const ty_medium *medium, ty_range bounds,
                                              double tolerance)
{
    return tolerance / (ty_range_width(bounds) * medium->error_scale);
}

static inline bool ty_medium_is_uniform(const ty_medium *medium, ty_range bounds, double length,
                                        double tolerance)
{
    return length <= ty_medium_uniform_length(medium, bounds, tolerance);
}

#endif
