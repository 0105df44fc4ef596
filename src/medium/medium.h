/* What the resolve pass learns: containers as containers, and the media in them as media. All of it
 * is immutable once prepared. */
#ifndef TY_RENDER_MEDIA_MEDIUM_H
#define TY_RENDER_MEDIA_MEDIUM_H

#include "base/color.h"
#include "field/field.h"
#include "medium/convex_bound.h"
#include "medium/delta_scaling.h"
#include "medium/quadrature.h"
#include "scene/medium.h"

/* The optical depth beyond which a light's light is not followed. */
#define TY_OPAQUE_DEPTH 11.f

typedef struct ty_container ty_container;

/* One medium in one container. */
typedef struct ty_medium {
    const ty_container *container;
    ty_place place;
    uint32_t number; /* Among all media. */

    /* Per unit of length where the density is 1. A constant density is folded in. The extinction
     * leaves out lobes.peak, which is 0 for the path tracer. */
    ty_rgb sigma_t, sigma_s, emission;
    ty_phase phase;
    bool dims, scatters, ignores_photons;
    ty_orders orders;
    int octaves; /* 0 unless the orders are octaves. */
    ty_delta_scaling delta;
    const struct ty_radiance_cache *radiance_cache; /* NULL unless it scatters ambient light. */

    /* A light's colour times this, sigma_s and ty_phase_at() is what the medium scatters of it. */
    float light_gain;

    ty_rgb source; /* About what it sends in half light. */

    /* The most that a unit of density over a unit of length can change a pixel. */
    double strength;

    /* The most light that it can send for each unit of optical depth. */
    float max_radiance;

    const ty_field *field; /* NULL if the density is constant. */
    int channels;

    /* A density that depends on height alone, or on the distance from a centre, has a profile. */
    const struct ty_density_profile *profile;

    /* Any other is probed for these. */
    double panel; /* The longest panel that misses no feature. */
    bool noisy;
    double steps;     /* If noisy, the length of eight even steps that meet the tolerance. */
    double thickness; /* The median chord of the container, if the medium was probed. */
    const struct ty_density_cache *density_cache; /* May be NULL. */
    bool bounds_pay;                              /* Much of it can be skipped by intervals. */

    bool sparse;            /* It is noisy, and much of it is clear; see clearing.h. */
    const ty_field *margin; /* May be NULL. */
    double
        per_margin; /* The least distance over which it changes by 1; 0 if it is not to be used. */

    bool is_aggregate; /* It stands in for all crowded containers, and has a light grid but no
                          field. */
} ty_medium;

struct ty_container {
    const ty_solid *solid;         /* NULL for the global media. */
    const ty_convex_bound *convex; /* NULL unless the solid is simple. */
    ty_box bounds;                 /* Of the inside. */
    unsigned flags;                /* Of ty_object_flag. */
    ty_medium *media;
    size_t medium_count;
    bool physical;    /* Its media are; a container that has both kinds is two containers. */
    bool aggregated;  /* It is one of many; see render/froxel/crowd.h. */
    bool dims;        /* It casts a shadow. */
    bool noisy;       /* Some medium that dims is. */
    bool has_formula; /* Some medium that dims has no light grid. */
    ty_matrix
        ellipsoid; /* An ellipsoid that holds it if it is finite; see ty_convex_ellipsoid(). */
    float opacity; /* About the most light that it stops, from 0 to 1. */
};

/* What a density is examined for. */
typedef struct ty_sampling_context {
    const ty_rule *rule, *even; /* Gauss, and even steps. */
    const ty_solid *world;      /* The surfaces; what lies under an opaque ground is left out. */
    ty_vec3 eye;
    double horizon; /* Stands for an infinite distance. */
    double tolerance;
    float per_knee; /* Light times this, if above 1, is how much the tone map shrinks an error. */
    float darkest;  /* About the darkest backdrop that media are likely to stand before. */
    float faintest_octave; /* The least by which any medium multiplies a depth to a light. */
    bool has_haze;         /* Some medium that is not noisy scatters. */
} ty_sampling_context;

/* Everything within the horizon. */
static inline ty_box ty_sampling_bounds(const ty_sampling_context *sampling)
{
    ty_vec3 reach = ty_vec(sampling->horizon, sampling->horizon, sampling->horizon);
    return (ty_box){ty_sub(sampling->eye, reach), ty_add(sampling->eye, reach)};
}

/* The gleam, but finite for a medium that glows without dimming. */
static inline float ty_medium_max_radiance(const ty_medium *medium)
{
    return fminf(medium->max_radiance, 1e3f);
}

static inline bool ty_medium_needs_ambience(const ty_medium *medium)
{
    return medium->orders == TY_ORDERS_ALL && medium->scatters && !medium->radiance_cache;
}

/* The stretches of `along` that are inside, valid until the probe's next query. */
const ty_spans *ty_container_spans(const ty_container *container, ty_probe *probe,
                                   const ty_ray *ray, ty_range along);

/* The bounds of the density over a finite stretch or a box, joined over its channels. */
ty_range ty_medium_bound(const ty_medium *medium, const ty_ray *ray, ty_range stretch);
ty_range ty_medium_bound_box(const ty_medium *medium, ty_box box);

/* Stores all three channels of the density at the nodes of a panel. */
TY_INLINE void ty_medium_sample(const ty_medium *medium, const ty_nodes *nodes, ty_float8 values[3])
{
    ty_points points = {nodes->x, nodes->y, nodes->z, TY_LANES};
    float *channels[] = {(float *)&values[0], (float *)&values[1], (float *)&values[2]};
    if (medium->field)
        ty_field_batch(medium->field, &points, channels);
    else
        values[0] = ty_float8_all(1);
    if (medium->channels == 1)
        values[1] = values[2] = values[0];
}

#endif
