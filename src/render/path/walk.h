/* The random walk of light that has scattered more than once. */
#ifndef TY_RENDER_PATH_WALK_H
#define TY_RENDER_PATH_WALK_H

#include "render/path/lamplight.h"

typedef struct ty_walker {
    ty_flight flight;
    ty_tone weight; /* About 1 at the start of a path. */
    unsigned events;
    unsigned dark; /* Collisions since a lamp last reached it. */

    /* It left a surface diffusely, and sees nothing but the glow of diffusing media. */
    bool glow_only;
} ty_walker;

/* What diffusing media at a vertex scatter of the light that comes along rays. `lamp` is one that
 * shines there, or NULL. */
ty_tone ty_walk_from_vertex(ty_paths *paths, const ty_vertex *vertex, const ty_inside *inside,
                            const ty_offer *lamp, const ty_draw *draw);

#endif
