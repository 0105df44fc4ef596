#include "render/sky/sky_ray.h"

#include "render/sampling/sampling.h"

/* A step along a ray has at most this optical depth, and turns the zenith by at most this part of
 * the twilight's width. A ray ends where its transmittance is below `faintest`. */
static const double deepest_step = 0.6, widest_step = 0.06;
static const float faintest = 1e-3f;

static ty_sky_step step_at(const ty_sky_problem *problem, const ty_ray *ray, double t)
{
    ty_vec3 offset = ty_sub(ty_ray_at(ray, t), problem->layout.layers.centre);
    double radius = ty_length(offset);
    float mu = (float)(ty_dot(offset, ray->direction) / radius);
    return (ty_sky_step){t, radius, (float)(offset.y / radius), (float)(offset.x / radius),
                         .place = {ty_sky_level(&problem->layout, radius),
                                   .elevation = ty_sky_elevation(&problem->layout, mu)}};
}

/* Adds the steps through one layer, and dims the transmittance by it. */
static void add_steps(const ty_sky_problem *problem, ty_arena *arena, ty_sky_ray *own,
                      const ty_ray *ray, const ty_air_layer *layer, ty_range along,
                      ty_rgba *transmittance)
{
    double longest = widest_step * problem->layout.suns.bend * layer->top;
    longest = ty_min(longest, deepest_step / ty_rgba_peak(layer->sigma_t * *transmittance));
    int count = (int)ceil(ty_range_width(along) / longest);
    for (int i = 0; i < count && ty_rgba_peak(*transmittance) > faintest; i++) {
        double length = ty_range_width(along) / count;
        ty_rgba depth = layer->sigma_t * (float)length;

        /* The light comes from a little before the middle, by the first term of the series. */
        double part = ty_max(0.5 - ty_rgba_peak(depth * *transmittance) / 12, 0.25);
        ty_sky_step step = step_at(problem, ray, along.low + (i + part) * length);
        step.layer = layer;
        for (int c = 0; c < 3; c++)
            step.length[c] = (*transmittance)[c] * (float)length *
                             (depth[c] > 1e-6f ? -expm1f(-depth[c]) / depth[c] : 1);
        step.scattered = step.length * ty_layer_scattering(&problem->layout.layers, layer);
        TY_PUSH(arena, own->steps) = step;
        *transmittance *= ty_beer_transmittance(depth);
    }
}

/* Each pair of steps becomes one, at the mean of their places weighted by what they scatter. */
static void join_steps(const ty_sky_problem *problem, ty_arena *arena, ty_sky_ray *own,
                       const ty_ray *ray)
{
    for (size_t i = 0; i < own->steps.count; i += 2) {
        const ty_sky_step *first = &own->steps.items[i];
        ty_sky_step joined = *first;
        if (i + 1 < own->steps.count) {
            ty_rgba scattered = first->scattered + first[1].scattered;
            joined = step_at(problem, ray,
                             ty_lerp(first->distance, first[1].distance,
                                     first[1].scattered[1] / (scattered[1] + 1e-30f)));
            joined.scattered = scattered;
        }
        TY_PUSH(arena, own->long_steps) = joined;
    }
}

ty_sky_ray ty_sky_ray_trace(ty_arena *arena, const ty_sky_problem *problem, double radius,
                            double mu)
{
    const ty_air_layers *layers = &problem->layout.layers;
    ty_ray ray = {ty_add(layers->centre, ty_vec(0, radius, 0)),
                  ty_vec(sqrt(ty_max(1 - mu * mu, 0)), mu, 0)};
    double end = mu < ty_air_horizon(problem->air, radius)
                     ? ty_ball_clip(layers->centre, layers->radii.low, &ray).low
                     : INFINITY;
    ty_sky_ray own = {0};
    ty_rgba transmittance = ty_rgba_all(1);
    double t = 0;
    for (ty_air_ray air = ty_air_ray_start(layers, &ray, 0); air.layer < layers->count && t < end;
         ty_air_ray_next(layers, &air)) {
        double until = ty_clamp(air.until, t, end);
        add_steps(problem, arena, &own, &ray, &layers->items[air.layer], (ty_range){t, until},
                  &transmittance);
        t = until;
    }
    join_steps(problem, arena, &own, &ray);
    own.ground = step_at(problem, &ray, t);
    own.ground.length = isfinite(end) ? transmittance : ty_rgba_all(0);
    return own;
}
