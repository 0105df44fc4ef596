/* Next-event estimation: chooses the light that each of eight collisions is to sample. */
#ifndef TY_RENDER_WALK_LIGHT_CHOICE_H
#define TY_RENDER_WALK_LIGHT_CHOICE_H

#include "render/walk/wavefront.h"

#define ty_lights_choose TY_KERNEL(ty_lights_choose)

/* Points at which one medium or a white Lambertian surface scatters, and for which the same lights
 * shine. */
typedef struct ty_vertices {
    const ty_ray_packet *rays; /* The points, and the directions in which the walks arrived. */
    const ty_medium *medium;   /* NULL on a surface, whose normals then stand for the directions. */
    unsigned surface_group, lanes;
    ty_wide_lobe lobe; /* It replaces the medium's phase function where its `cone` is above 0. */
} ty_vertices;

typedef struct ty_chosen_lights {
    ty_int32x8 light; /* Its index in the scene. */
    ty_vec8 direction;
    ty_float8 distance;
    ty_vec8 color; /* With nothing in the way, and over its probability. Black if none shines. */
} ty_chosen_lights;

/* Chooses by what each light would add if nothing were in the way. `weights` has room for each
 * light. */
void ty_lights_choose(const ty_stream_scene *scene, const ty_vertices *vertices, ty_float8 unit,
                      ty_float8 *weights, ty_chosen_lights *chosen);

/* What a unit of scattering at the vertices sends back along the walks, with nothing in the way. */
TY_INLINE ty_vec8 ty_unshadowed_source(const ty_vertices *vertices, const ty_chosen_lights *chosen)
{
    const ty_medium *medium = vertices->medium;
    ty_float8 mu = ty_vec8_dot(vertices->rays->direction, chosen->direction);
    if (!medium)
        return ty_vec8_scale(chosen->color, ty_float8_max(mu, ty_float8_all(0)));
    ty_int32x8 is_wide = vertices->lobe.cone > 0;
    ty_vec8 phase = {0};
    if (vertices->lanes & ~ty_mask_bits(is_wide))
        ty_phase_at(&medium->phase, mu, phase.at);
    if (ty_mask_bits(is_wide))
        phase = ty_vec8_pick(
            is_wide, ty_vec8_grey(ty_wide_lobe_at(vertices->lobe, mu) * medium->delta.phase_mean),
            phase);
    return ty_vec8_scale(ty_vec8_mul(chosen->color, phase), ty_float8_all(medium->light_gain));
}

/* Aims some lanes of a packet of shadow rays at the chosen lights. */
TY_INLINE void ty_shadow_rays_aim(ty_ray_packet *rays, ty_shadow_packet *shadow,
                                  const ty_chosen_lights *chosen, ty_int32x8 lanes)
{
    rays->direction = ty_vec8_pick(lanes, chosen->direction, rays->direction);
    rays->length =
        ty_float8_pick(lanes, ty_float8_max(chosen->distance, ty_float8_all(0)), rays->length);
    shadow->light = ty_int32x8_pick(lanes, chosen->light, shadow->light);
}

/* The way from eight points to the centre of one light, and its colour there. */
#define ty_light_at_points TY_KERNEL(ty_light_at_points)
void ty_light_at_points(const ty_render_scene *scene, size_t index, const ty_nodes *points,
                        ty_chosen_lights *found);

#endif
