/* The place where a ray meets a surface, and the textures that are found there. */
#ifndef TY_RENDER_SURFACE_INTERACTION_H
#define TY_RENDER_SURFACE_INTERACTION_H

#include "render/scene/surface.h"

typedef struct ty_surface_interaction {
    const ty_hit *hit;
    const ty_contact *contact;
    const ty_surface *surface;
    ty_vec3 direction; /* The ray's. */
    ty_vec3 normal;    /* The contact's, turned against the ray. */
    bool from_within;  /* It had to be turned. */
    ty_uv uv;          /* Zero unless a texture reads it. */
} ty_surface_interaction;

/* The hit and its contact are kept, not copied. */
static inline void ty_interaction_locate(ty_surface_interaction *spot, const ty_hit *hit,
                                         const ty_contact *contact, const ty_ray *ray)
{
    spot->hit = hit;
    spot->contact = contact;
    spot->surface = ty_surface_of(hit->leaf);
    spot->direction = ray->direction;
    /* At a silhouette a smoothed normal may face away although its facet does not. */
    double facing = spot->hit->leaf->label.opaque
                        ? ty_dot(contact->true_normal, ray->direction) *
                              ty_dot(contact->true_normal, contact->normal)
                        : ty_dot(contact->normal, ray->direction);
    spot->from_within = facing > 0;
    spot->normal = ty_scale(contact->normal, spot->from_within ? -1 : 1);
    bool reads_uv = (spot->surface->material_flags & TY_MATERIAL_READS_UV) ||
                    (hit->leaf->label.flags & TY_OBJECT_UV_MAPPING);
    spot->uv = reads_uv ? ty_hit_uv(hit, contact->point) : (ty_uv){0};
}

/* The ray along a spot's normal, from just clear of it. */
ty_ray ty_interaction_leaving(const ty_surface_interaction *spot);

/* One stack of plain layers. Maps, meshes and cutaways blend the shaded results of several. */
typedef struct ty_layer_stack {
    const ty_material *material;
    ty_vec3 point;             /* In the space in which the paint stands, */
    const ty_transform *frame; /* and from there to the world, if the paint has bumps; or NULL. */
    float weight;
} ty_layer_stack;

typedef void ty_layer_stack_visitor(void *context, const ty_layer_stack *coat);

/* Calls `visit` for each coat at the spot. Their weights add up to 1. */
void ty_interaction_layer_stacks(const ty_surface_interaction *spot, ty_layer_stack_visitor *visit,
                                 void *context);

/* The normal of one of a coat's layers, which has bumps. */
ty_vec3 ty_layer_bumped_normal(const ty_surface_interaction *spot, const ty_layer_stack *coat,
                               const ty_material *layer);

/* The colour of one of a coat's layers, which has a pattern. Slope patterns read the normal. */
ty_color ty_layer_pattern_color(const ty_surface_interaction *spot, const ty_layer_stack *coat,
                                const ty_material *layer, const ty_vec3 *normal);

#endif
