#include "render/sampling/bounce.h"

#include "render/surface/lighting.h"
#include "render/surface/shadow_ray.h"

ty_bounce ty_bounce_diffusely(const ty_tracer *tracer, const ty_ray_state *state, const ty_hit *hit,
                              const ty_sample_vector *sample)
{
    double total = 0;
    for (size_t i = 0; i < tracer->layers.count; i++)
        total += ty_rgba_norm(ty_layer_albedo(&tracer->layers.items[i]));
    const ty_layer *layer = tracer->layers.items, *last = layer + tracer->layers.count - 1;
    for (double target = sample->part * total; layer < last; layer++) {
        target -= ty_rgba_norm(ty_layer_albedo(layer));
        if (target < 0)
            break;
    }
    ty_contact contact = ty_hit_contact(hit, &state->ray);
    ty_vec3 direction = ty_diffuse_direction(layer->normal, sample->turn[0], sample->turn[1]);
    ty_bounce bounce = {ty_path_ray(ty_contact_leave(&contact, direction), state->inside),
                        .is_diffuse = true};
    ty_rgba albedo = ty_layer_albedo(layer);
    if (ty_dot(direction, contact.true_normal) * ty_dot(state->ray.direction, contact.true_normal) <
        0)
        bounce.weight = albedo * (float)(total / ty_rgba_norm(albedo));
    return bounce;
}

ty_bounce ty_bounce_sample(const ty_tracer *tracer, const ty_ray_state *state, const ty_hit *hit,
                           ty_rgba weight, const ty_sample_vector *sample)
{
    float total = ty_rgba_norm(ty_interaction_albedo(tracer)), diffuse = total;
    for (size_t i = 0; i < tracer->secondary_rays.count; i++)
        total += ty_rgba_norm(weight * tracer->secondary_rays.items[i].tint);
    double target = sample->light * total;
    for (size_t i = 0; i < tracer->secondary_rays.count; i++) {
        const ty_secondary_ray *secondary = &tracer->secondary_rays.items[i];
        float norm = ty_rgba_norm(weight * secondary->tint);
        target -= norm;
        if (target < 0)
            return (ty_bounce){secondary->state, secondary->tint * (total / norm), false};
    }
    if (diffuse == 0)
        return (ty_bounce){0};
    ty_bounce bounce = ty_bounce_diffusely(tracer, state, hit, sample);
    bounce.weight *= total / diffuse;
    return bounce;
}

ty_bounce ty_bounce_through(ty_tracer *tracer, const ty_ray_state *state, const ty_hit *hit)
{
    ty_bounce bounce = {.state = *state};
    if (hit->leaf->label.opaque)
        return bounce;
    const ty_interior_instance *instance = ty_surface_of(hit->leaf)->instance;
    ty_rgb transmitted = ty_hit_transmittance(hit, &state->ray);
    bounce.weight = ty_rgba_of(&transmitted);
    if (ty_interior_stack_has(state->inside, instance))
        bounce.weight *= ty_interior_fade(instance->interior, hit->distance);
    ty_contact contact = ty_hit_contact(hit, &state->ray);
    bounce.state.ray = ty_contact_leave(&contact, state->ray.direction);
    bounce.state.inside = ty_interior_stack_cross(&tracer->interior_pool, state->inside, instance);
    return bounce;
}
