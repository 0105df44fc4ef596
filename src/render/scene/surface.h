/* What each surface of the world is made of, once its ancestors have had their say. */
#ifndef TY_RENDER_SCENE_SURFACE_H
#define TY_RENDER_SCENE_SURFACE_H

#include "render/scene/material.h"
#include "render/scene/render_scene.h"

/* One interior at one place. The parts of a CSG that state none share their parent's. */
typedef struct ty_interior_instance {
    const ty_interior *interior;
    bool hollow;
    bool has_surface; /* Some of its boundary is in the world, */
    bool has_gap;     /* or is left out, so that crossings cannot tell who is inside. */
} ty_interior_instance;

typedef struct ty_placed_material {
    const ty_material *material;
    const ty_transform *placement; /* To the world; NULL for none. */
} ty_placed_material;

/* The tag of a node in the scene's world. Nodes that state nothing share their parent's. */
typedef struct ty_surface {
    ty_placed_material outer;
    ty_placed_material inner;      /* For the inner side. Its paint may be NULL. */
    const ty_material_list *faces; /* NULL unless the node is a mesh with textures of its own. */
    ty_interior_instance *body;
    const ty_solid *cut; /* For cutaway_textures: the solid whose textures show. Else NULL. */
    const ty_csg_clip *csg_clip;
    const ty_place *place; /* Of the nearest object that states something. */
    uint32_t lights;
    uint8_t material_flags; /* Of any of its paints. */
    bool textured;          /* `outer` is stated, not the default. */
} ty_surface;

static inline const ty_surface *ty_surface_of(const ty_solid *solid)
{
    return solid->label.tag;
}

/* Sets the scene's world and containers, and what it knows of them. */
void ty_surfaces_prepare(ty_arena *arena, ty_render_scene *scene);

#endif
