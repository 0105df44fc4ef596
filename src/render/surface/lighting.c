#include "render/surface/lighting.h"

#include "render/surface/finish.h"
#include "render/surface/shadow_ray.h"

/* What a layer sends back along the ray, of a white light from a direction. */
static inline ty_rgba layer_response(ty_tracer *tracer, const ty_surface_interaction *spot,
                                     const ty_layer *layer, const ty_light *light,
                                     const ty_vec3 *towards)
{
    const ty_finish *finish = layer->finish;
    float cosine = (float)ty_dot(layer->normal, *towards);
    bool behind = cosine <= 0 && !(spot->hit->leaf->label.flags & TY_OBJECT_DOUBLE_ILLUMINATE);
    if (behind && finish->diffuse_back == 0)
        return ty_rgba_all(0);

    float slant = finish->brilliance == 1 ? fabsf(cosine) : powf(fabsf(cosine), finish->brilliance);
    float diffuse = layer->opacity * (behind ? finish->diffuse_back : finish->diffuse) * slant *
                    (1 - layer->subsurface_fraction);
    if (finish->crand > 0)
        diffuse -= finish->crand * (float)ty_rng_unit(&tracer->rng);
    ty_rgba response = layer->color * diffuse;
    if ((finish->phong > 0 || finish->specular > 0) && !behind &&
        tracer->mode != TY_TRACE_INDIRECT && light->source.kind != TY_LIGHT_SHADOWLESS)
        response += ty_layer_highlight(spot, layer, towards);
    if (finish->iridescence.amount > 0)
        response *= ty_layer_iridescence(tracer->settings, spot, layer, towards);
    return response * layer->seen;
}

static inline ty_rgba response_to(ty_tracer *tracer, const ty_surface_interaction *spot,
                                  const ty_light *light, const ty_vec3 *towards)
{
    ty_rgba sum = {0};
    for (size_t i = 0; i < tracer->layers.count; i++)
        sum += layer_response(tracer, spot, &tracer->layers.items[i], light, towards);
    return sum;
}

/* For area_illumination: the mean over the grid, each point with its own cone and fading. */
static ty_rgba response_to_area(ty_tracer *tracer, const ty_surface_interaction *spot,
                                const ty_light *light)
{
    const int *size = light->source.area.size;
    ty_vec3 point = spot->contact->point;
    ty_light_axes axes = ty_light_axes_for(light, point);
    ty_rgba sum = {0};
    for (int j = 0; j < size[1]; j++)
        for (int i = 0; i < size[0]; i++) {
            ty_light_sample beam = ty_light_grid_sample(tracer, light, &axes, point, (int[]){i, j});
            sum += response_to(tracer, spot, light, &beam.direction) *
                   (float)ty_light_strength(light, point, &beam);
        }
    return sum / ((float)size[0] * (float)size[1]);
}

/* What the spot would show of the light with nothing in the way. Applies the light's cone and
 * fading to the sighting's light. */
static ty_rgba unshadowed(ty_tracer *tracer, const ty_surface_interaction *spot,
                          ty_shadow_query *sighting)
{
    const ty_light *light = sighting->light;
    if (light->is_area && light->source.area.illumination && tracer->mode != TY_TRACE_INDIRECT)
        return response_to_area(tracer, spot, light) * sighting->color;
    if (light->fades || light->source.kind == TY_LIGHT_SPOT ||
        light->source.kind == TY_LIGHT_CYLINDER)
        sighting->color *= (float)ty_light_strength(light, spot->contact->point, &sighting->beam);
    if (ty_rgba_is_black(sighting->color))
        return sighting->color;
    return response_to(tracer, spot, light, &sighting->beam.direction) * sighting->color;
}

/* The part of a light's light that surfaces and media let through. Its aureole casts soft shadows,
 * which are known if there is skylight. */
static ty_rgba passed_to(ty_tracer *tracer, const ty_shadow_query *sighting, size_t index,
                         const ty_irradiance *sky)
{
    ty_rgba visible = ty_light_visibility(tracer, sighting);
    if (!tracer->media.context || sighting->light->source.kind == TY_LIGHT_SHADOWLESS)
        return visible;
    ty_rgba soft = sky ? ty_rgba_all(sky->aureoles_seen) : visible;
    if (ty_rgba_is_black(visible) && ty_rgba_is_black(soft))
        return visible;
    ty_vec3 point = sighting->contact->point;
    ty_light_transmittance share =
        tracer->media.transmittance(tracer->media.context, tracer, index, point);
    return visible * ty_rgba_of(&share.direct) + soft * ty_rgba_of(&share.forward);
}

static ty_rgba lit_by_lights(ty_tracer *tracer, const ty_surface_interaction *spot,
                             const ty_interior_stack *inside, const ty_irradiance *sky)
{
    const ty_light_set *set = &tracer->scene->light_sets[spot->surface->lights];
    ty_rgba sum = {0};
    for (size_t i = 0; i < set->count; i++) {
        const ty_light *light = &tracer->scene->lights[set->lights[i]];
        ty_shadow_query sighting = {spot->contact, inside, light,
                                    ty_light_sample_at(light, spot->contact->point),
                                    ty_rgba_of(&light->source.color)};
        ty_rgba lit = unshadowed(tracer, spot, &sighting);
        if (!ty_rgba_is_black(lit))
            sum += lit * passed_to(tracer, &sighting, set->lights[i], sky);
    }
    return sum;
}

ty_rgba ty_interaction_albedo(const ty_tracer *tracer)
{
    ty_rgba sum = {0};
    for (size_t i = 0; i < tracer->layers.count; i++)
        sum += ty_layer_albedo(&tracer->layers.items[i]);
    return sum;
}

ty_rgba ty_direct_light_at(ty_tracer *tracer, const ty_hit *hit, const ty_ray *ray)
{
    ty_contact contact = ty_hit_contact(hit, ray);
    ty_finish white = {.diffuse = 1, .brilliance = 1};
    ty_surface_interaction spot;
    ty_interaction_locate(&spot, hit, &contact, ray);
    tracer->layers.count = 0;
    TY_PUSH(tracer->arena, tracer->layers) =
        (ty_layer){ty_negate(spot.normal), &white, ty_rgba_all(1), ty_rgba_all(1), .opacity = 1};
    return lit_by_lights(tracer, &spot, NULL, NULL);
}

/* Sends a scattered ray on in a random direction; a dim one only now and then. */
static void bounce_diffusely(ty_tracer *tracer, const ty_ray_state *state,
                             const ty_surface_interaction *spot, ty_rgba albedo)
{
    ty_rgba tint = albedo * tracer->settings->radiosity.brightness;
    float chance = fminf(3 * ty_rgba_peak(tint) * state->weight, 1);
    if (state->bounces == 0 || ty_rng_unit(&tracer->rng) >= chance)
        return;
    ty_secondary_ray branch = {*state, tint / chance, 1};
    branch.state.ray = ty_interaction_leaving(spot);
    double u = ty_rng_unit(&tracer->rng), v = ty_rng_unit(&tracer->rng);
    branch.state.ray.direction = ty_diffuse_direction(spot->normal, u, v);
    branch.state.travelled += spot->hit->distance;
    branch.state.weight *= ty_rgba_peak(branch.tint);
    branch.state.level = 2;
    branch.state.bounces--;
    branch.state.hidden = TY_UNSEEN_BY_SCATTERING;
    TY_PUSH(tracer->arena, tracer->secondary_rays) = branch;
}

ty_rgba ty_interaction_lighting(ty_tracer *tracer, const ty_ray_state *state,
                                const ty_surface_interaction *spot)
{
    bool direct_only =
        !tracer->skylight.context && !tracer->indirect.context && tracer->mode != TY_TRACE_INDIRECT;
    ty_rgba albedo = direct_only ? ty_rgba_all(0) : ty_interaction_albedo(tracer), sum = {0};
    if (ty_rgba_is_black(albedo))
        return lit_by_lights(tracer, spot, state->inside, NULL);
    if (tracer->mode == TY_TRACE_INDIRECT)
        bounce_diffusely(tracer, state, spot, albedo);
    if (tracer->indirect.context && state->hidden != TY_UNSEEN_BY_SCATTERING)
        sum = tracer->indirect.reflected(tracer->indirect.context, tracer, state, spot, albedo);
    if (!tracer->skylight.context)
        return sum + lit_by_lights(tracer, spot, state->inside, NULL);
    ty_irradiance sky = tracer->skylight.irradiance(tracer->skylight.context, tracer, spot);
    sum += lit_by_lights(tracer, spot, state->inside, &sky);
    for (const ty_layer *layer = tracer->layers.items; layer < TY_END(tracer->layers); layer++)
        sum += ty_layer_albedo(layer) * ty_irradiance_on(&sky, layer->normal);
    return sum;
}
