/* The glow about a point, in patches whose directions are the same everywhere. */
#ifndef TY_RENDER_INDIRECT_SKY_PROBE_H
#define TY_RENDER_INDIRECT_SKY_PROBE_H

#include "render/indirect/direction_bin.h"

enum { TY_PROBE_BINS = 128 };

typedef struct ty_sky_probe {
    ty_basis frame; /* The same for all domes. */
    ty_direction_bin patches[TY_PROBE_BINS];
} ty_sky_probe;

/* `column` is room to work in. */
void ty_sky_probe_fill(ty_sky_probe *dome, ty_media_cursor *cursor, ty_froxel_column *column,
                       ty_vec3 point);

/* The harmonic mean of the distances from which a surface gets its light; INFINITY if it gets none.
 */
double ty_sky_probe_distance(const ty_sky_probe *dome, ty_vec3 normal);

#endif
