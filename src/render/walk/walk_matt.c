#include "render/walk/walk_matt.h"

#include "geometry/tolerance.h"
#include "medium/convex_faces.h"
#include "render/scene/surface.h"
#include "render/walk/light_choice.h"

typedef struct contacts {
    ty_ray_packet normals; /* From just above the surfaces. */
    ty_vec8 albedo, radiance;
} contacts;

/* Returns false if the leaf needs more shading than this. */
static bool touch(const ty_wavefront *front, size_t packet, const ty_simple_leaf *leaf,
                  ty_int32x8 lanes, contacts *found)
{
    const ty_material *material = ty_surface_of(leaf->solid)->outer.material;
    if (!leaf->is_matt || material->field)
        return false;
    const ty_ray_packet *rays = &front->rays[packet];
    ty_float8 distance = ty_float8_keep(lanes, front->flights[packet].distance);
    ty_nodes_move(&found->normals.origin, ty_vec8_scale(rays->direction, distance));
    ty_float8 size = ty_vec8_peak(ty_nodes_from(&rays->origin, ty_vec(0, 0, 0))) +
                     (float)ty_magnitude(leaf->convex->quadrics[0].centre);
    ty_vec8 normal = ty_convex_touch(leaf->convex, &found->normals.origin, rays->direction,
                                     0x1p-24f * distance + (float)TY_ROUNDING * size, lanes);
    ty_rgba color = ty_rgba_of(&material->color.rgb);
    found->normals.direction = ty_vec8_pick(lanes, normal, found->normals.direction);
    found->albedo =
        ty_vec8_pick(lanes, ty_vec8_color(color * material->finish->diffuse), found->albedo);
    found->radiance = ty_vec8_pick(
        lanes,
        ty_vec8_color(
            color * ty_finish_radiance(material->finish, front->walker->stream->tracer->settings)),
        found->radiance);
    return true;
}

static void sample_lights(ty_wavefront *front, size_t packet, const contacts *found, unsigned lanes)
{
    const ty_walk_packet *walks = &front->walks[packet];
    ty_vertices vertices = {&found->normals, .lanes = lanes};
    ty_chosen_lights chosen;
    ty_lights_choose(front->scene, &vertices, ty_walks_random(walks, TY_DRAW_LIGHT),
                     front->light_weights, &chosen);
    ty_vec8 light = ty_vec8_mul(ty_vec8_scale(walks->weight, walks->share),
                                ty_unshadowed_source(&vertices, &chosen));
    ty_int32x8 lit = ty_mask_of(lanes) & (ty_vec8_norm(light) > 0);
    ty_pending_light *pending = &front->pending[packet];
    ty_shadow_rays_aim(&front->shadow_rays[packet], &front->shadows[packet], &chosen, lit);
    pending->light = ty_vec8_pick(lit, light, pending->light);
    pending->part = ty_int32x8_pick(
        lit, TY_SCORE_OTHER + ty_lights_have(front->scene, chosen.light, TY_LIGHT_IS_SUN),
        pending->part);
}

static void bounce(ty_ray_packet *rays, ty_walk_packet *walks, const contacts *found,
                   ty_int32x8 lanes)
{
    ty_vec8 direction = ty_vec8_about(found->normals.direction,
                                      ty_float8_sqrt(ty_walks_random(walks, TY_DRAW_TURN)),
                                      ty_walks_random(walks, TY_DRAW_AZIMUTH));
    rays->direction = ty_vec8_pick(lanes, direction, rays->direction);
    rays->hidden = ty_int32x8_pick(lanes, ty_int32x8_all(TY_HIDDEN_FROM_INDIRECT), rays->hidden);
    ty_walks_roulette(walks, lanes, ty_float8_all(TY_LEAST_WALK_WEIGHT));
    ty_walks_leave_diffusely(walks, lanes);
}

unsigned ty_walks_meet_matt(ty_wavefront *front, size_t packet, unsigned lanes)
{
    const ty_simple_hits *hits = &front->flights[packet].simple;
    ty_ray_packet *rays = &front->rays[packet];
    ty_walk_packet *walks = &front->walks[packet];
    lanes &= ~hits->unsure & ty_mask_bits(walks->inside == 0);
    if (lanes == 0 || !front->scene->has_plain_lights)
        return 0;
    contacts found = {.normals = *rays};
    TY_EACH_KEY (leaves, hits->solid * TY_MOST_SIMPLE_LEAVES + hits->leaf, lanes) {
        const ty_simple_solid *solid =
            &front->scene->occluders.simple.items[leaves.key / TY_MOST_SIMPLE_LEAVES];
        if (!touch(front, packet, &solid->leaves[leaves.key % TY_MOST_SIMPLE_LEAVES],
                   ty_mask_of(leaves.lanes), &found))
            lanes &= ~leaves.lanes;
    }
    if (lanes == 0)
        return 0;
    rays->origin = front->shadow_rays[packet].origin = found.normals.origin;
    ty_vec8 own = ty_vec8_mul(walks->weight, found.radiance);
    TY_EACH_LANE (lane, lanes & ty_float8_nonzero(ty_vec8_norm(own)))
        ty_walk_add(front, walks, lane, TY_SCORE_OTHER, ty_vec8_color_at(&own, lane));
    walks->weight =
        ty_vec8_pick(ty_mask_of(lanes), ty_vec8_mul(walks->weight, found.albedo), walks->weight);
    sample_lights(front, packet, &found, lanes);
    bounce(rays, walks, &found, ty_mask_of(lanes));
    front->walker->stream->casts += (size_t)__builtin_popcount(lanes);
    return lanes;
}
