/* How the frames of a flight past a still world share their walks. A key frame keeps what its walks
 * found, and those that follow take over what still holds; see multiscatter/reprojection.h. */
#ifndef TY_RENDER_SCENE_KEY_FRAME_H
#define TY_RENDER_SCENE_KEY_FRAME_H

#include "base/arena.h"
#include "base/vector.h"

typedef struct ty_kept_walks ty_kept_walks;

/* All zero for a picture that shares nothing. */
typedef struct ty_key_frame_link {
    /* For a key frame: the arena for its walks, and where to leave them. */
    ty_arena *arena;
    const ty_kept_walks **kept;

    /* For the others. It returns NULL unless the key frame shows the same world, from within
     * `reach` of the eye. It may have to solve that frame first. */
    const ty_kept_walks *(*find)(void *context, ty_vec3 eye, double reach);
    void *context;
} ty_key_frame_link;

#endif
