#include "render/multiscatter/view_samples.h"

#include "render/sampling/sampling.h"
#include "render/scene/fog_along.h"
#include "render/surface/lighting.h"
#include "render/surface/trace.h"

/* A segment is sampled at this many optical depths, up to `deepest`. */
enum { COMB = 16 };
static const float deepest = 40;

/* Their density falls as the square of this plus the depth: slowly enough for a channel that is
 * much clearer than the densest. */
static const float comb_scale = 2;

/* The interiors of a ray last only as long as it is followed, unless they are the camera's. */
static const ty_interior_stack *lasting_interiors(ty_view_sampler *self,
                                                  const ty_interior_stack *inside, ty_vec3 point)
{
    ty_tracer *other = self->walker->tracer;
    return !inside || inside == self->tracer->camera_inside
               ? inside
               : ty_interior_stack_at(&other->interior_pool, other->scene->world, point);
}

/* Adds a sample for each medium at the flight's collision. `weight` stands for a unit of optical
 * depth. Returns each channel's part of that unit. */
static ty_rgba add_media(ty_view_sampler *self, const ty_segment *segment, ty_view_sample sample)
{
    ty_flight *flight = &self->walker->flight;
    const ty_scene *graph = self->tracer->scene->graph;
    ty_flight_look_around(flight);
    ty_rgba sigma_t = {0}, weight = sample.weight;
    if (ty_scene_has_fog(graph)) {
        ty_segment_radiance fog = ty_fog_along(graph, segment, flight->t, NULL);
        weight *= ty_rgba_of(&fog.transmittance);
    }
    sample.start.ray.origin = ty_ray_at(&segment->ray, flight->t);
    sample.depth += flight->t;
    for (const ty_constituent *own = flight->constituents.items; own < TY_END(flight->constituents);
         own++) {
        sigma_t += own->medium->sigma_t * own->density / flight->rate;
        sample.start.medium = own->medium;
        sample.weight = weight * own->medium->multiple * own->density / flight->rate;
        if (own->medium->medium->orders == TY_ORDERS_ALL && ty_rgba_norm(sample.weight) > 0)
            TY_PUSH(self->tracer->arena, self->samples) = sample;
    }
    return sigma_t;
}

static ty_segment_radiance sample_segment(void *context, ty_tracer *tracer,
                                          const ty_segment *segment,
                                          const ty_interior_stack *inside)
{
    (void)tracer;
    ty_view_sampler *self = context;
    ty_flight *flight = &self->walker->flight;
    flight->ray = segment->ray;
    flight->width = 0;
    ty_flight_begin(flight, segment->length, segment->hidden);
    float total = ty_flight_depth(flight, segment->length, deepest);
    if (!(total > 0))
        return (ty_segment_radiance){.transmittance = ty_rgb_all(1)};
    ty_view_sample sample = {{segment->ray,
                              .inside = lasting_interiors(self, inside, segment->ray.origin),
                              segment->lights},
                             .depth = segment->travelled,
                             .is_reflected = segment->hidden & TY_OBJECT_NO_REFLECTION};
    ty_flight_begin(flight, segment->length, segment->hidden);
    float stride = total / (total + comb_scale) / COMB, reached = 0;
    float offset = (float)ty_rng_unit(&self->rng);
    ty_rgba tau = {0}, sigma_t = ty_rgba_all(1);
    for (int i = 0; i < COMB; i++) {
        float rest = 1 - ((float)i + offset) * stride,
              step = comb_scale * (1 - rest) / rest - reached;
        float left = step;
        if (!ty_flight_advance(flight, &left, segment->length))
            break;
        reached += step;
        tau += sigma_t * step;
        sample.weight =
            ty_beer_transmittance(tau) * (segment->weight * stride * comb_scale / (rest * rest));
        sigma_t = add_media(self, segment, sample);
    }
    return (ty_segment_radiance){
        .transmittance = ty_rgba_rgb(ty_beer_transmittance(tau + sigma_t * (total - reached)))};
}

static void sample_surface(void *context, ty_tracer *tracer, const ty_ray_state *state,
                           const ty_surface_interaction *interaction)
{
    ty_view_sampler *self = context;
    ty_ray leaving = ty_interaction_leaving(interaction);
    float albedo = ty_rgba_norm(ty_interaction_albedo(tracer)) / 3;
    TY_PUSH(tracer->arena, self->samples) =
        (ty_view_sample){{leaving, NULL, lasting_interiors(self, state->inside, leaving.origin),
                          .surface_group = interaction->surface->lights},
                         ty_rgba_all(fabsf(state->weight) * state->throughput * albedo),
                         state->travelled + interaction->hit->distance,
                         state->hidden & TY_OBJECT_NO_REFLECTION};
}

ty_view_sampler *ty_view_sampler_create(ty_arena *arena, ty_walker *walker)
{
    ty_view_sampler *self = TY_NEW(arena, ty_view_sampler);
    self->walker = walker;
    self->tracer = ty_tracer_create(arena, walker->shared->scene);
    self->tracer->mode = TY_TRACE_UNLIT;
    self->tracer->media = (ty_tracer_media){.context = self, .integrate = sample_segment};
    self->tracer->observer = (ty_tracer_observer){self, sample_surface};
    return self;
}

float ty_view_sampler_trace(ty_view_sampler *sampler, double x, double y, uint64_t seed)
{
    ty_interior_pool *pool = &sampler->walker->tracer->interior_pool;
    pool->spare = sampler->spare = sampler->spare ? sampler->spare : pool->spare;
    sampler->samples.count = 0;
    sampler->rng = ty_rng_seed(seed);
    ty_trace_pinhole(sampler->tracer, x, y);
    float total = 0;
    for (size_t i = 0; i < sampler->samples.count; i++)
        total += ty_rgba_norm(sampler->samples.items[i].weight);
    return isfinite(total) ? total : 0;
}
