/* Integrates the shadows of high-frequency media along a Gauss panel of smooth ones, as of clouds
 * on the air below them.
 *
 * The panel's nodes resolve all else. The shadow is sampled apart from them, as finely as it needs,
 * and is folded into their weights: product integration. Such a sample costs a small part of a
 * node. */
#ifndef TY_RENDER_MARCH_FINE_SHADOW_H
#define TY_RENDER_MARCH_FINE_SHADOW_H

#include "render/march/march_state.h"

#define ty_fine_shadow_weigh TY_KERNEL(ty_fine_shadow_weigh)

typedef struct ty_fine_shadow_query {
    const ty_march_state *march;
    const ty_light_segment *light; /* It has one point. */
    ty_range along;
    ty_vec8 unshaded; /* The radiance that the light would add for each unit of a node's weight. */
    ty_rgba radiance; /* What the ray has without it. */
} ty_fine_shadow_query;

/* As ty_light_segment_weigh(), but times the transmittance of ty_fine_optical_depth(). */
void ty_fine_shadow_weigh(const ty_fine_shadow_query *query, ty_float8 weights[3]);

/* The part of a stretch of a ray that one shadow could take up between eight samples: a feature of
 * it, or all of one that is too short for them to find. It counts the containers that are of high
 * frequency, or those that are not. */
TY_INLINE float ty_unresolved_part(const ty_occluding_media *occluders, ty_range along,
                                   bool high_frequency)
{
    /* Eight samples resolve so many features, and their own error estimate then judges them. */
    const double details_seen = high_frequency ? 6 : 2;

    /* A high-frequency shadow that covers all of them is made of whole clouds, and only this part
     * of the gaps between those are as narrow as its finest feature. */
    const double overcast_risk = high_frequency ? 0.1 : 1;

    double length = ty_range_width(along), hidden = 0;
    for (const ty_occluding_medium *own = occluders->list.items; own < TY_END(occluders->list);
         own++) {
        if (own->container->high_frequency != high_frequency ||
            details_seen * own->feature_size >= length)
            continue;
        double shaded = ty_range_width(ty_range_overlap(own->along, along));
        double missed = 2 * shaded < length ? ty_max(own->feature_size, shaded) : own->feature_size;
        if (shaded == length)
            missed *= overcast_risk;
        hidden = ty_max(hidden, ty_min(shaded, missed / 2) * own->container->opacity);
    }
    return (float)(hidden / length);
}

/* A gap between clouds may be of any width, and shows where the sun is nearly in line. So where
 * every sample is deeper in their shadow than the second of these, the first part of the light may
 * be missed. */
#define TY_SHADOW_GAP 0.004f
#define TY_DARK_DEPTH 2.f

#endif
