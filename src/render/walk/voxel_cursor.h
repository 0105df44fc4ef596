/* The fast way through a dense cloud. While a walk stays among voxels that nothing else is in, it
 * keeps its place in voxels, and looks at no surface or other volume. Its shadow rays cross just a
 * few voxels, and read the rest of their way from a cache. */
#ifndef TY_RENDER_WALK_VOXEL_CURSOR_H
#define TY_RENDER_WALK_VOXEL_CURSOR_H

#include "render/walk/next_event.h"
#include "render/walk/voxel_steps.h"

typedef struct ty_voxel_cursor {
    const ty_volume *volume; /* NULL if the walk has no cursor. */
    const ty_voxel_level *level;
    ty_rgba place;        /* In voxels. */
    ty_rgba to_voxels[3]; /* What the world's axes are there. */
    float density;
} ty_voxel_cursor;

/* Sets no volume unless the point is one where a cursor can serve. */
void ty_voxel_cursor_start(ty_voxel_cursor *cursor, const ty_volume *volume, ty_vec3 point);

/* Flies until an optical `*depth` is used up, at this rate for a density of 1. Where it must give
 * up first, it leaves what remains of the depth, and sets no volume. Returns the length. */
float ty_voxel_cursor_fly(ty_voxel_cursor *cursor, ty_vec3 direction, float rate, float *depth);

/* What stands between the cursor and a light. */
typedef struct ty_cursor_shadow {
    float column; /* The column density of its own volume. */
    ty_rgba rest; /* The transmittance of all else. */
} ty_cursor_shadow;

/* For a flight of this width. Returns false if the cache cannot say. */
bool ty_voxel_cursor_shadow(const ty_voxel_cursor *cursor, ty_walker *walker,
                            const ty_chosen_light *chosen, float width, ty_cursor_shadow *shadow);

#endif
