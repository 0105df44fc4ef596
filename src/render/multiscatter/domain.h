/* Groups the containers of multiple-scattering media into domains. A domain's media share one
 * radiance cache and one grid mapping. */
#ifndef TY_RENDER_MULTISCATTER_DOMAIN_H
#define TY_RENDER_MULTISCATTER_DOMAIN_H

#include "render/multiscatter/solver_thread.h"

/* The region of a domain that the camera sees with a pixel size of about 2^octave. */
typedef struct ty_lod_region {
    int octave;
    ty_box box;
} ty_lod_region;

typedef struct ty_ms_domain {
    ty_radiance_cache radiance_cache; /* First, so that a pointer to it is one to the domain. */
    ty_box bounds;                    /* In the mapping's coordinates. They are finite. */
    double filled_volume;             /* The summed volume of its containers' boxes. */
    bool open;                        /* Other containers may join it. */
    float gain;                       /* The mean radiance that a white light is equivalent to. */

    /* Set by view_importance.c and cascade.c. */
    TY_LIST(ty_lod_region) regions;
    double max_sigma_t;                    /* The largest visible reduced extinction. */
    double log_distance_sum, surface_hits; /* Of the camera rays that end inside it. */
    size_t planned_grids;
} ty_ms_domain;

typedef TY_LIST(ty_ms_domain *) ty_ms_domains;

/* Assigns every medium that still needs a radiance cache to a domain. The largest come first. */
ty_ms_domains ty_ms_domains_find(ty_arena *arena, ty_marcher *marcher,
                                 const ty_solver_thread *thread);

/* NULL if the medium is in none. */
static inline ty_ms_domain *ty_ms_domain_of(const ty_marcher *marcher, const ty_medium *medium)
{
    const ty_radiance_cache *cache = ty_radiance_cache_of(marcher, medium);
    return cache && !cache->lut ? (ty_ms_domain *)cache : NULL;
}

static inline double ty_box_volume(ty_box box)
{
    ty_vec3 size = ty_box_size(box);
    return size.x * size.y * size.z;
}

#endif
