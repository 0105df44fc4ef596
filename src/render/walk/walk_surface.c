#include "render/walk/walk_surface.h"

#include "render/sampling/bounce.h"
#include "render/sampling/light_sampler.h"
#include "render/surface/shade.h"
#include "render/surface/shadow_ray.h"

/* Of the lights that shine on a surface, one is kept, by how much of each it reflects. */
typedef struct reservoir {
    const ty_render_scene *scene;
    const ty_atmospheres *planets;
    ty_rng *rng;
    ty_rgba shadowless; /* The sum of those that need no shadow ray. */
    float total;
    size_t light;
    ty_rgba reflected;
    ty_contact contact;
} reservoir;

static void offer_light(void *context, const ty_shadow_query *query, ty_rgba reflected)
{
    reservoir *own = context;
    const ty_light *light = query->light;
    const ty_contact *contact = query->contact;
    if (light->source.kind == TY_LIGHT_SHADOWLESS && !light->projector) {
        own->shadowless += reflected;
        return;
    }
    float norm = ty_rgba_norm(reflected) *
                 ty_light_horizon_weight(own->planets, contact->point, &query->to_light);
    own->total += norm;
    if (own->total > norm && ty_rng_unit(own->rng) * own->total >= norm)
        return;
    own->light = (size_t)(light - own->scene->lights);
    own->reflected = reflected / norm;
    own->contact = *contact;
}

static void leave_pending(ty_wavefront *front, size_t packet, unsigned lane, const reservoir *own,
                          ty_rgba weight)
{
    double unit[] = {ty_rng_unit(own->rng), 0};
    unit[1] = ty_rng_unit(own->rng);
    ty_light_sample to_light =
        ty_light_sample_pick(&own->scene->lights[own->light], own->contact.point, unit);
    ty_ray ray = ty_contact_leave(&own->contact, to_light.direction);
    ty_packet_set_ray(&front->shadow_rays[packet], lane, &ray);
    front->shadow_rays[packet].length[lane] = (float)ty_max(to_light.distance, 0);
    front->shadows[packet].light[lane] = (int32_t)own->light;
    ty_vec8_set_color(&front->pending[packet].light, lane,
                      weight * own->reflected * (own->total * front->walks[packet].share[lane]));
    front->pending[packet].part[lane] =
        front->scene->light_flags[own->light] & TY_LIGHT_IS_SUN ? TY_SCORE_SUNLIT : TY_SCORE_OTHER;
}

static ty_bounce shade(ty_wavefront *front, size_t packet, unsigned lane, const ty_ray_state *state,
                       const ty_hit *hit, ty_rng *rng)
{
    ty_tracer *tracer = front->walker->stream->tracer;
    ty_rgba weight = ty_vec8_color_at(&front->walks[packet].weight, lane);
    reservoir lights = {front->scene->scene, &front->scene->volumes->media->atmospheres,
                        .rng = rng};
    tracer->secondary_rays.count = 0;
    tracer->rng = ty_rng_seed(rng->state);
    tracer->deferred_lights = (ty_tracer_deferred_lights){&lights, offer_light};
    ty_rgba own = ty_shade(tracer, state, hit);
    tracer->deferred_lights.context = NULL;
    ty_walk_add(front, &front->walks[packet], lane, TY_SCORE_OTHER,
                weight * (own + lights.shadowless));
    if (lights.total > 0)
        leave_pending(front, packet, lane, &lights, weight);
    ty_sample_vector sample = ty_sample_vector_random(rng);
    return ty_bounce_sample(tracer, state, hit, weight, &sample);
}

/* A simple solid is cast at again, for all that shading needs to know. A ray that only grazed it
 * may now miss. */
static bool find_hit(const ty_wavefront *front, const ty_flight_packet *flight, unsigned lane,
                     const ty_ray_state *state, ty_hit *hit)
{
    if (flight->simple.unsure >> lane & 1) {
        *hit = front->hits[flight->hit[lane]];
        return true;
    }
    const ty_solid *part = front->scene->occluders.simple.items[flight->simple.solid[lane]].part;
    return ty_solid_nearest(part, &front->walker->stream->tracer->probe,
                            &(ty_cast){state->ray, {0, INFINITY}, state->hidden}, hit);
}

void ty_walk_meet_surface(ty_wavefront *front, size_t packet, unsigned lane)
{
    ty_ray_packet *rays = &front->rays[packet];
    ty_walk_packet *walks = &front->walks[packet];
    ty_stream *stream = front->walker->stream;
    ty_rng rng = ty_walk_rng(walks, lane);
    ty_ray_state state =
        ty_path_ray(ty_packet_ray(rays, lane), front->interiors.items[walks->inside[lane]]);
    state.hidden = (unsigned)rays->hidden[lane];
    ty_hit hit;
    ty_bounce bounce = {0};
    if (find_hit(front, &front->flights[packet], lane, &state, &hit))
        bounce = walks->flags[lane] & TY_WALK_MEDIA_ONLY
                     ? ty_bounce_through(stream->tracer, &state, &hit)
                     : shade(front, packet, lane, &state, &hit, &rng);
    stream->casts++;

    ty_rgba weight = ty_vec8_color_at(&walks->weight, lane) * bounce.weight;
    bool survives = ty_roulette(&rng, &weight, TY_LEAST_WALK_WEIGHT);
    ty_vec8_set_color(&walks->weight, lane, weight);
    if (!survives)
        return;
    ty_packet_set_ray(rays, lane, &bounce.state.ray);
    rays->hidden[lane] = (int32_t)bounce.state.hidden | TY_HIDDEN_FROM_INDIRECT;
    ty_walk_set_inside(front, walks, lane, bounce.state.inside);
    if (bounce.is_diffuse)
        ty_walks_leave_diffusely(walks, ty_mask_of(1u << lane));
}
