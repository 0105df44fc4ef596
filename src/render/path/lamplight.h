/* The light of lamps that media scatter at a point. */
#ifndef TY_RENDER_PATH_LAMPLIGHT_H
#define TY_RENDER_PATH_LAMPLIGHT_H

#include "render/path/beam.h"

/* One of the media at a point, and what its scattering counts for. */
typedef struct ty_scatterer {
    const ty_matter *matter;
    ty_tone weight;
} ty_scatterer;

typedef struct ty_vertex {
    ty_ray ray; /* The point, and the way that the path was going. */
    const ty_scatterer *scatterers;
    size_t count;
    const ty_light_set *lights;
} ty_vertex;

/* What one lamp would give with nothing in the way. */
typedef struct ty_offer {
    uint32_t lamp;
    ty_vec3 direction;
    ty_tone light;
    float shine; /* Its brightness at the point. */
} ty_offer;

typedef struct ty_lamplight {
    ty_tone light;
    const ty_offer *chosen; /* One that was followed, or NULL. Valid until the next call. */
} ty_lamplight;

/* The norm of what all lamps would give with nothing in the way. */
double ty_lamplight_promise(ty_paths *paths, const ty_vertex *vertex);

/* Follows at most `beams` lamps, each as likely as it is promising. The effort's least light is
 * relative to the lamps' brightness at the point. */
ty_lamplight ty_lamplight_sample(ty_paths *paths, const ty_vertex *vertex, const ty_draw *draw,
                                 int beams, ty_effort effort);

#endif
