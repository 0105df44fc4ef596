/* The scene's surfaces, as packets of rays see them. Large, simple, opaque solids are met in closed
 * form. All others are only known by boxes, and a ray that meets one of those is cast by itself. */
#ifndef TY_RENDER_STREAM_OCCLUDERS_H
#define TY_RENDER_STREAM_OCCLUDERS_H

#include "render/scene/render_scene.h"
#include "render/stream/ray_packet.h"
#include "render/stream/simple_solid.h"

typedef struct ty_occluder_box {
    ty_box bounds;
    unsigned flags; /* Those that everything in it has. */
} ty_occluder_box;

typedef struct ty_occluders {
    TY_LIST(ty_simple_solid) simple;
    ty_box lesser; /* Holds all of those but the first, which is mostly the ground. */
    TY_LIST(ty_occluder_box) boxes;
} ty_occluders;

ty_occluders ty_occluders_of(ty_arena *arena, const ty_solid *world);

#endif
