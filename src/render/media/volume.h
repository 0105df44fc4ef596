/* What the resolve pass learns: containers as vessels, and the media in them as volumes. All of it
 * is immutable once prepared. */
#ifndef TY_RENDER_MEDIA_VOLUME_H
#define TY_RENDER_MEDIA_VOLUME_H

#include "base/color.h"
#include "field/field.h"
#include "render/media/hull.h"
#include "render/media/lobe.h"
#include "render/media/rule.h"
#include "scene/medium.h"

/* The optical depth beyond which a lamp's light is not followed. */
#define TY_OPAQUE_DEPTH 11.f

typedef struct ty_vessel ty_vessel;

/* One medium in one vessel. */
typedef struct ty_volume {
    const ty_vessel *vessel;
    ty_place place;
    uint32_t number; /* Among all volumes. */

    /* Per unit of length where the density is 1. A constant density is folded in. The extinction
     * leaves out lobes.peak, which is 0 for the path tracer. */
    ty_rgb sigma_t, sigma_s, emission;
    ty_phase phase;
    bool dims, scatters, ignores_photons;
    ty_orders orders;
    int octaves; /* 0 unless the orders are octaves. */
    ty_lobes lobes;
    const struct ty_ambience *ambience; /* NULL unless it scatters ambient light. */

    /* A lamp's colour times this, sigma_s and ty_phase_at() is what the volume scatters of it. */
    float lamp_gain;

    ty_rgb source; /* About what it sends in half light. */

    /* The most that a unit of density over a unit of length can change a pixel. */
    double strength;

    /* The most light that it can send for each unit of optical depth. */
    float gleam;

    const ty_field *field; /* NULL if the density is constant. */
    int channels;

    /* A density that depends on height alone, or on the distance from a centre, has a profile. */
    const struct ty_profile *profile;

    /* Any other is probed for these. */
    double panel; /* The longest panel that misses no feature. */
    bool noisy;
    double steps;     /* If noisy, the length of eight even steps that meet the tolerance. */
    double thickness; /* The median chord of the vessel, if the volume was probed. */
    const struct ty_bake *bake; /* May be NULL. */
    bool bounds_pay;            /* Much of it can be skipped by intervals. */

    bool sparse;            /* It is noisy, and much of it is clear; see clearing.h. */
    const ty_field *margin; /* May be NULL. */
    double
        per_margin; /* The least distance over which it changes by 1; 0 if it is not to be used. */

    bool is_crowd; /* It stands in for all crowded vessels, and has a light grid but no field. */
} ty_volume;

struct ty_vessel {
    const ty_solid *solid; /* NULL for the global media. */
    const ty_hull *hull;   /* NULL unless the solid is simple. */
    ty_box bounds;         /* Of the inside. */
    unsigned flags;        /* Of ty_object_flag. */
    ty_volume *volumes;
    size_t volume_count;
    bool physical;    /* Its volumes are; a container that has both kinds is two vessels. */
    bool crowded;     /* It is one of many; see render/froxel/crowd.h. */
    bool dims;        /* It casts a shadow. */
    bool noisy;       /* Some volume that dims is. */
    bool has_formula; /* Some volume that dims has no light grid. */
    ty_matrix girth;  /* An ellipsoid that holds it if it is finite; see ty_convex_girth(). */
    float opacity;    /* About the most light that it stops, from 0 to 1. */
};

/* What a density is examined for. */
typedef struct ty_setting {
    const ty_rule *rule, *even; /* Gauss, and even steps. */
    const ty_solid *world;      /* The surfaces; what lies under an opaque ground is left out. */
    ty_vec3 eye;
    double horizon; /* Stands for an infinite distance. */
    double tolerance;
    float per_knee; /* Light times this, if above 1, is how much the tone map shrinks an error. */
    float darkest;  /* About the darkest backdrop that media are likely to stand before. */
    float faintest_octave; /* The least by which any volume multiplies a depth to a lamp. */
    bool has_haze;         /* Some volume that is not noisy scatters. */
} ty_setting;

/* Everything within the horizon. */
static inline ty_box ty_setting_bounds(const ty_setting *setting)
{
    ty_vec3 reach = ty_vec(setting->horizon, setting->horizon, setting->horizon);
    return (ty_box){ty_sub(setting->eye, reach), ty_add(setting->eye, reach)};
}

/* The gleam, but finite for a medium that glows without dimming. */
static inline float ty_volume_glare(const ty_volume *volume)
{
    return fminf(volume->gleam, 1e3f);
}

static inline bool ty_volume_needs_ambience(const ty_volume *volume)
{
    return volume->orders == TY_ORDERS_ALL && volume->scatters && !volume->ambience;
}

/* The stretches of `along` that are inside, valid until the probe's next query. */
const ty_spans *ty_vessel_spans(const ty_vessel *vessel, ty_probe *probe, const ty_ray *ray,
                                ty_range along);

/* The bounds of the density over a finite stretch or a box, joined over its channels. */
ty_range ty_volume_bound(const ty_volume *volume, const ty_ray *ray, ty_range stretch);
ty_range ty_volume_bound_box(const ty_volume *volume, ty_box box);

/* Stores all three channels of the density at the nodes of a panel. */
TY_INLINE void ty_volume_sample(const ty_volume *volume, const ty_nodes *nodes, ty_octet values[3])
{
    ty_points points = {nodes->x, nodes->y, nodes->z, TY_OCTET};
    float *channels[] = {(float *)&values[0], (float *)&values[1], (float *)&values[2]};
    if (volume->field)
        ty_field_batch(volume->field, &points, channels);
    else
        values[0] = ty_octet_all(1);
    if (volume->channels == 1)
        values[1] = values[2] = values[0];
}

#endif
