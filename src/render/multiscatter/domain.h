/* Diffusing containers that share their ambient grids, and the chart that suits them. */
#ifndef TY_RENDER_MULTISCATTER_DOMAIN_H
#define TY_RENDER_MULTISCATTER_DOMAIN_H

#include "render/multiscatter/solver_thread.h"

/* The places where the camera sees into a tract with pixels of about 2^octave. */
typedef struct ty_lod_region {
    int octave;
    ty_box box;
} ty_lod_region;

typedef struct ty_ms_domain {
    ty_radiance_cache radiance_cache; /* First, so that a medium's leads to its tract. */
    ty_box bounds;                    /* In the chart, and finite. */
    double content;                   /* The medium of its containers' boxes. */
    bool open;                        /* Other containers may join it. */
    float gain;                       /* The mean radiance that a white light's beam counts for. */

    /* What cascade.c learns and decides. */
    TY_LIST(ty_lod_region) bands;
    double densest;             /* The largest extinction seen, as diffusion counts it. */
    double log_range, surfaces; /* Of the rays that end in it: the sum of their lengths' logs. */
    size_t planned;             /* Grids. */
} ty_ms_domain;

typedef TY_LIST(ty_ms_domain *) ty_ms_domains;

/* Puts every medium that needs an ambience in a tract. They are listed from the largest down. */
ty_ms_domains ty_ms_domains_find(ty_arena *arena, ty_media *media, const ty_solver_thread *scout);

/* NULL if the medium is in none. */
static inline ty_ms_domain *ty_ms_domain_of(const ty_medium *medium)
{
    return medium->radiance_cache && !medium->radiance_cache->air
               ? (ty_ms_domain *)medium->radiance_cache
               : NULL;
}

static inline double ty_box_volume(ty_box box)
{
    ty_vec3 size = ty_box_size(box);
    return size.x * size.y * size.z;
}

#endif
