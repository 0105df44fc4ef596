#include "render/walk/next_event.h"

#include "render/sampling/light_sampler.h"

#include "render/scene/media.h"
#include "render/surface/shadow_ray.h"

static ty_chosen_light light_at(const ty_walker *walker, const ty_walk_vertex *vertex, size_t index)
{
    const ty_media_light *own = &walker->shared->lights[index];
    const ty_light *light = own->light;
    if (!own->lights_media ||
        !ty_light_shines_on(walker->shared->scene, light, vertex->medium, vertex->surface_group))
        return (ty_chosen_light){0};
    ty_light_sample to_light = ty_light_sample_at(light, vertex->ray.origin);
    float strength = (float)ty_light_strength(light, vertex->ray.origin, &to_light);
    return (ty_chosen_light){strength != 0 ? own : NULL, to_light,
                             ty_rgba_of(&light->source.color) * strength};
}

ty_rgba ty_unshadowed_source(const ty_walk_vertex *vertex, const ty_chosen_light *chosen)
{
    const ty_medium *medium = vertex->medium;
    double mu = ty_dot(vertex->ray.direction, chosen->to_light.direction);
    if (vertex->lobe.cone > 0)
        return chosen->color *
               (medium->light_gain * medium->delta.phase_mean * ty_wide_lobe_at(vertex->lobe, mu));
    return chosen->color * medium->light_gain * ty_phase_rgba(&medium->phase, mu);
}

static ty_chosen_light choose_among(ty_walker *walker, const ty_walk_vertex *vertex,
                                    ty_light_set lights, double unit)
{
    float total = 0;
    walker->light_weights.count = 0;
    for (size_t i = 0; i < lights.count; i++) {
        ty_chosen_light own = light_at(walker, vertex, lights.lights[i]);
        total += TY_PUSH(walker->tracer->arena, walker->light_weights) =
            own.light ? ty_rgba_norm(ty_unshadowed_source(vertex, &own)) : 0;
    }
    double target = unit * total;
    for (size_t i = 0; i < lights.count; i++) {
        target -= walker->light_weights.items[i];
        if (target < 0) {
            ty_chosen_light chosen = light_at(walker, vertex, lights.lights[i]);
            chosen.color *= total / walker->light_weights.items[i];
            return chosen;
        }
    }
    return (ty_chosen_light){0};
}

ty_chosen_light ty_choose_light(ty_walker *walker, const ty_walk_vertex *vertex, ty_rng *rng)
{
    unsigned own = vertex->medium->container->light_group;
    ty_light_set lights = walker->shared->scene->light_sets[own != 0 ? own : vertex->surface_group];
    ty_chosen_light chosen = lights.count == 1
                                 ? light_at(walker, vertex, lights.lights[0])
                                 : choose_among(walker, vertex, lights, ty_rng_unit(rng));
    if (chosen.light && chosen.light->light->is_area) {
        double unit[2];
        for (int i = 0; i < 2; i++)
            unit[i] = ty_rng_unit(rng);
        chosen.to_light = ty_light_sample_pick(chosen.light->light, vertex->ray.origin, unit);
    }
    return chosen;
}

ty_light_shadow ty_light_shadow_find(ty_walker *walker, ty_vec3 point,
                                     const ty_chosen_light *chosen, float width)
{

    walker->shadow_flight.width = width;
    ty_light_shadow shadow = {.media = ty_media_shadow_find(&walker->shadow_flight, chosen->light,
                                                            point, &chosen->to_light)};
    if (shadow.media.is_opaque)
        return shadow;
    ty_rgb visible =
        ty_tracer_shadow(walker->tracer, chosen->light->light, point, &chosen->to_light);
    shadow.visible = ty_rgba_of(&visible);
    return shadow;
}
