/* What each surface of the world is made of, once its ancestors have had their say. */
#ifndef TY_RENDER_SURFACE_H
#define TY_RENDER_SURFACE_H

#include "render/paint.h"
#include "render/stage.h"

/* One interior at one place. The parts of a CSG that state none share their parent's. */
typedef struct ty_body {
    const ty_interior *interior;
    bool hollow;
    bool has_surface; /* Some of its boundary is in the world, */
    bool has_gap;     /* or is left out, so that crossings cannot tell who is inside. */
} ty_body;

typedef struct ty_placed_paint {
    const ty_paint *paint;
    const ty_transform *placement; /* To the world; NULL for none. */
} ty_placed_paint;

/* The tag of a node in the stage's world. Nodes that state nothing share their parent's. */
typedef struct ty_surface {
    ty_placed_paint outer;
    ty_placed_paint inner;      /* For the inner side. Its paint may be NULL. */
    const ty_paint_list *faces; /* NULL unless the node is a mesh with textures of its own. */
    ty_body *body;
    const ty_solid *cut; /* For cutaway_textures: the solid whose textures show. Else NULL. */
    const ty_enclosure *enclosure;
    const ty_place *place; /* Of the nearest object that states something. */
    uint32_t lights;
    uint8_t traits; /* Of any of its paints. */
    bool textured;  /* `outer` is stated, not the default. */
} ty_surface;

static inline const ty_surface *ty_surface_of(const ty_solid *solid)
{
    return solid->label.tag;
}

/* Sets the stage's world and containers, and what it knows of them. */
void ty_surfaces_prepare(ty_arena *arena, ty_stage *stage);

#endif
