/* The place where a ray meets a surface, and the textures that are found there. */
#ifndef TY_RENDER_SPOT_H
#define TY_RENDER_SPOT_H

#include "render/surface.h"

typedef struct ty_spot {
    const ty_hit *hit;
    const ty_contact *contact;
    const ty_surface *surface;
    ty_vec3 direction; /* The ray's. */
    ty_vec3 normal;    /* The contact's, turned against the ray. */
    bool from_within;  /* It had to be turned. */
    ty_uv uv;          /* Zero unless a texture reads it. */
} ty_spot;

/* The hit and its contact are kept, not copied. */
static inline void ty_spot_locate(ty_spot *spot, const ty_hit *hit, const ty_contact *contact,
                                  const ty_ray *ray)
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
    bool reads_uv = (spot->surface->traits & TY_TRAIT_READS_UV) ||
                    (hit->leaf->label.flags & TY_OBJECT_UV_MAPPING);
    spot->uv = reads_uv ? ty_hit_uv(hit, contact->point) : (ty_uv){0};
}

/* One stack of plain layers. Maps, meshes and cutaways blend the shaded results of several. */
typedef struct ty_coat {
    const ty_paint *paint;
    ty_vec3 point;             /* In the space in which the paint stands, */
    const ty_transform *frame; /* and from there to the world, if the paint has bumps; or NULL. */
    float weight;
} ty_coat;

typedef void ty_coat_visitor(void *context, const ty_coat *coat);

/* Calls `visit` for each coat at the spot. Their weights add up to 1. */
void ty_spot_coats(const ty_spot *spot, ty_coat_visitor *visit, void *context);

/* The normal of one of a coat's layers, which has bumps. */
ty_vec3 ty_layer_bumped_normal(const ty_spot *spot, const ty_coat *coat, const ty_paint *layer);

/* The colour of one of a coat's layers, which has a pattern. Slope patterns read the normal. */
ty_color ty_layer_pattern_color(const ty_spot *spot, const ty_coat *coat, const ty_paint *layer,
                                const ty_vec3 *normal);

#endif
