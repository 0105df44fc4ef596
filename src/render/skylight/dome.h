/* The glow about a point, in patches whose directions are the same everywhere. */
#ifndef TY_RENDER_SKYLIGHT_DOME_H
#define TY_RENDER_SKYLIGHT_DOME_H

#include "render/skylight/patch.h"

enum { TY_DOME_PATCHES = 128 };

typedef struct ty_dome {
    ty_frame frame; /* The same for all domes. */
    ty_patch patches[TY_DOME_PATCHES];
} ty_dome;

/* `column` is room to work in. */
void ty_dome_fill(ty_dome *dome, ty_media_cursor *cursor, ty_column *column, ty_vec3 point);

/* The harmonic mean of the distances from which a surface gets its light; INFINITY if it gets none.
 */
double ty_dome_distance(const ty_dome *dome, ty_vec3 normal);

#endif
