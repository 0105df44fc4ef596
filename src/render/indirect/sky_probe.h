/* A sky probe: the radiance of media about a point, in direction bins that are the same for every
 * probe. */
#ifndef TY_RENDER_INDIRECT_SKY_PROBE_H
#define TY_RENDER_INDIRECT_SKY_PROBE_H

#include "render/indirect/direction_bin.h"

enum { TY_PROBE_BINS = 128 };

typedef struct ty_sky_probe {
    ty_basis frame; /* The same for all probes. */
    ty_direction_bin bins[TY_PROBE_BINS];
} ty_sky_probe;

/* `column` is scratch space. */
void ty_sky_probe_fill(ty_sky_probe *probe, ty_march_thread *march_thread, ty_froxel_column *column,
                       ty_vec3 point);

/* The harmonic mean distance of the light on a surface; INFINITY if it gets none. */
double ty_sky_probe_distance(const ty_sky_probe *probe, ty_vec3 normal);

#endif
