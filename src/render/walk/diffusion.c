#include "render/walk/diffusion.h"

#include "render/walk/sphere_step.h"

/* A walk is split into no parts smaller than this. */
static const float least_share = 1e-4f;

/* Few walks get deep, and one that has found no light yet may find all of it there. So it is split
 * in two each time that it doubles its depth. The twin waits in a packet of its own. */
static void split(ty_wavefront *front, size_t packet, unsigned lane, ty_rgba weight, ty_rng *rng)
{
    ty_arena *arena = front->walker->stream->tracer->arena;
    ty_walk_packet *walks = &front->walks[packet];
    walks->share[lane] /= 2;
    walks->home[lane] = -1;
    ty_ray_packet rays = front->rays[packet];
    ty_walk_packet twin = *walks;
    twin.weight = (ty_vec8){0};
    twin.seed[lane] = (int32_t)(ty_mix(rng->state) >> 33);
    ty_vec8_set_color(&twin.weight, lane, weight);
    ty_vec8_set_vector(&rays.direction, lane, ty_rng_direction(rng));
    TY_PUSH(arena, front->waiting_rays) = rays;
    TY_PUSH(arena, front->waiting_walks) = twin;
}

bool ty_walk_diffuse(ty_wavefront *front, size_t packet, unsigned lane, const ty_volume *volume,
                     float g)
{
    ty_ray_packet *rays = &front->rays[packet];
    ty_walk_packet *walks = &front->walks[packet];
    ty_rng rng = ty_rng_seed(ty_walk_rng(walks, lane).state);
    ty_rgba weight = ty_vec8_color_at(&walks->weight, lane);
    /* The direction that it arrived in would carry it this much farther. */
    ty_ray ray = ty_packet_ray(rays, lane);
    ray.origin = ty_ray_at(&ray, g / ty_rgba_peak(ty_walk_medium_transport(volume->medium)));
    bool moved = false;
    while (!ty_rgba_is_black(weight)) {
        ty_sphere_step step = ty_sphere_step_from(front->scene, volume, ray.origin,
                                                  (unsigned)walks->surface_group[lane], &rng);
        if (step.radius == 0)
            break;
        moved = true;
        front->walker->stream->casts++;
        ty_walk_add(front, walks, lane, TY_SCORE_OTHER, weight * step.light);
        weight *= step.weight;
        ty_nodes_set(&rays->origin, (int)lane, ray.origin = step.end);
        if (++walks->events[lane] > TY_LONG_WALK) {
            float survival = ty_long_walk_survival(ty_int32x8_all(walks->events[lane]))[0];
            weight *= ty_rng_unit(&rng) < survival ? 1 / survival : 0;
        }
        ty_roulette(&rng, &weight, TY_LEAST_WALK_WEIGHT);
        if (step.radius > 2 * walks->deepest[lane] && walks->share[lane] > least_share) {
            walks->deepest[lane] = step.radius;
            if (walks->flags[lane] & TY_WALK_DARK)
                split(front, packet, lane, weight, &rng);
        }
    }
    if (moved) {
        ty_vec8_set_color(&walks->weight, lane, weight);
        ty_vec8_set_vector(&rays->direction, lane, ty_rng_direction(&rng));
    }
    return moved;
}
