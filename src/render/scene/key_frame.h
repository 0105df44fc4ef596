/* How the frames of a flight past a still world share their light. A key frame keeps its shadow
 * maps and what its walks found, and those that follow take over what still holds; see
 * transmittance/kept_shadows.h and multiscatter/reprojection.h. */
#ifndef TY_RENDER_SCENE_KEY_FRAME_H
#define TY_RENDER_SCENE_KEY_FRAME_H

#include "base/arena.h"
#include "base/vector.h"

/* Either part is NULL until it has been made, in the arena. */
typedef struct ty_kept_light {
    ty_arena arena;
    struct ty_kept_shadows *shadows;
    const struct ty_kept_walks *walks;
} ty_kept_light;

/* All zero for a picture that shares nothing. */
typedef struct ty_key_frame_link {
    ty_kept_light *kept; /* For a key frame to fill. */

    /* For the others. Both give NULL unless the key frame shows the same world, and the second
     * unless its eye is within `reach` too. They may have to read and solve that frame first. */
    void *context;
    struct ty_kept_shadows *(*find_shadows)(void *context);
    const struct ty_kept_walks *(*find_walks)(void *context, ty_vec3 eye, double reach);
} ty_key_frame_link;

#endif
