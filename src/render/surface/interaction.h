/* The point at which a ray hits a surface, and the material's layers there. */
#ifndef TY_RENDER_SURFACE_INTERACTION_H
#define TY_RENDER_SURFACE_INTERACTION_H

#include "render/scene/surface.h"

typedef struct ty_surface_interaction {
    const ty_hit *hit;
    const ty_contact *contact;
    const ty_surface *surface;
    ty_vec3 direction; /* The ray's. */
    ty_vec3 normal;    /* The shading normal, flipped to face the ray. */
    bool from_within;  /* The normal was flipped. */
    ty_uv uv;          /* Zero unless a texture reads it. */
} ty_surface_interaction;

/* What a segment of a ray ends at, with whatever is known of that before it is shaded. */
typedef struct ty_segment_end {
    const ty_hit *hit;         /* NULL for the sky. */
    const ty_contact *contact; /* May be NULL, as may the next. */
    const ty_color *pigment;   /* That of the sky's only layer, or the surface's top one. */
} ty_segment_end;

/* The interaction points to the hit and the contact, which must outlive it. */
static inline void ty_interaction_init(ty_surface_interaction *interaction, const ty_hit *hit,
                                       const ty_contact *contact, const ty_ray *ray)
{
    interaction->hit = hit;
    interaction->contact = contact;
    interaction->surface = ty_surface_of(hit->leaf);
    interaction->direction = ray->direction;
    /* At a silhouette a smoothed normal may face away although its facet does not. */
    double facing = interaction->hit->leaf->label.opaque
                        ? ty_dot(contact->true_normal, ray->direction) *
                              ty_dot(contact->true_normal, contact->normal)
                        : ty_dot(contact->normal, ray->direction);
    interaction->from_within = facing > 0;
    interaction->normal = ty_scale(contact->normal, interaction->from_within ? -1 : 1);
    bool reads_uv = (interaction->surface->flags & TY_MATERIAL_READS_UV) ||
                    (hit->leaf->label.flags & TY_OBJECT_UV_MAPPING);
    interaction->uv = reads_uv ? ty_hit_uv(hit, contact->point) : (ty_uv){0};
}

/* The ray along the shading normal, with its origin offset from the surface. */
ty_ray ty_interaction_leaving(const ty_surface_interaction *interaction);

/* The point in the space that a transform starts from. NULL is the identity. */
static inline ty_vec3 ty_point_within(const ty_transform *transform, ty_vec3 point)
{
    return transform ? ty_matrix_point(&transform->inverse, point) : point;
}

/* A stack of plain layers. Maps, meshes and cutaways blend the shaded results of several. */
typedef struct ty_layer_stack {
    const ty_material *material;
    ty_vec3 point; /* In the material's space. */

    /* From that space to the world. NULL for none, or if the material has no bumps. */
    const ty_transform *frame;

    float weight;
} ty_layer_stack;

typedef void ty_layer_stack_visitor(void *context, const ty_layer_stack *stack);

/* Calls `visit` for each layer stack at the interaction. Their weights add up to 1. */
void ty_interaction_layer_stacks(const ty_surface_interaction *interaction,
                                 ty_layer_stack_visitor *visit, void *context);

/* The bump-mapped normal of one of a stack's layers, which must have a bump. */
ty_vec3 ty_layer_bumped_normal(const ty_surface_interaction *interaction,
                               const ty_layer_stack *stack, const ty_material *layer);

/* The colour of one of a stack's layers, which must have a pattern. Slope patterns read the
 * normal. */
ty_color ty_layer_pattern_color(const ty_surface_interaction *interaction,
                                const ty_layer_stack *stack, const ty_material *layer,
                                const ty_vec3 *normal);

#endif
