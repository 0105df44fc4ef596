#include "render/surface/lighting.h"

#include "render/surface/finish.h"
#include "render/surface/shadow_ray.h"

static inline bool shows_highlights(const ty_tracer *tracer, const ty_light *light)
{
    return tracer->mode != TY_TRACE_INDIRECT && light->source.kind != TY_LIGHT_SHADOWLESS;
}

/* The radiance that a layer reflects along the ray, from a white light in a direction. */
static inline ty_rgba layer_response(ty_tracer *tracer, const ty_surface_interaction *interaction,
                                     const ty_layer *layer, const ty_light *light,
                                     const ty_vec3 *towards)
{
    const ty_finish *finish = layer->finish;
    float cosine = (float)ty_dot(layer->normal, *towards);
    bool behind =
        cosine <= 0 && !(interaction->hit->leaf->label.flags & TY_OBJECT_DOUBLE_ILLUMINATE);
    if (behind && finish->diffuse_back == 0)
        return ty_rgba_all(0);

    float slant = finish->brilliance == 1 ? fabsf(cosine) : powf(fabsf(cosine), finish->brilliance);
    float diffuse = layer->opacity * (behind ? finish->diffuse_back : finish->diffuse) * slant *
                    (1 - layer->subsurface_fraction);
    if (finish->fresnel != 0)
        diffuse *= 1 - ty_layer_fresnel(layer, cosine);
    if (finish->crand > 0)
        diffuse -= finish->crand * (float)ty_rng_unit(&tracer->rng);
    ty_rgba response = layer->color * diffuse;
    if ((finish->phong > 0 || finish->specular > 0) && !behind && !finish->waves &&
        shows_highlights(tracer, light))
        response += ty_layer_highlight(interaction, layer, towards);
    if (finish->iridescence.amount > 0)
        response *= ty_layer_iridescence(tracer->settings, interaction, layer, towards);
    return response * layer->weight;
}

static inline ty_rgba response_to(ty_tracer *tracer, const ty_surface_interaction *interaction,
                                  const ty_light *light, const ty_vec3 *towards)
{
    ty_rgba sum = {0};
    for (const ty_layer *layer = tracer->layers.items; layer < TY_END(tracer->layers); layer++) {
        sum += layer_response(tracer, interaction, layer, light, towards);
        if (layer->finish->waves && shows_highlights(tracer, light))
            sum += layer->weight * (layer->gloss * ty_facets_glitter(&layer->facets, *towards));
    }
    return sum;
}

/* For area_illumination: the mean over the grid, each point with its own cone and fading. */
static ty_rgba response_to_area(ty_tracer *tracer, const ty_surface_interaction *interaction,
                                const ty_light *light)
{
    const int *size = light->source.area.size;
    ty_vec3 point = interaction->contact->point;
    ty_light_axes axes = ty_light_axes_for(light, point);
    ty_rgba sum = {0};
    for (int j = 0; j < size[1]; j++)
        for (int i = 0; i < size[0]; i++) {
            ty_light_sample to_light =
                ty_light_grid_sample(tracer, light, &axes, point, (int[]){i, j});
            sum += response_to(tracer, interaction, light, &to_light.direction) *
                   (float)ty_light_strength_on_surface(light, point, &to_light);
        }
    return sum / ((float)size[0] * (float)size[1]);
}

/* The radiance reflected from the light if nothing were in the way. It also applies the cone and
 * the fading to the query's colour. */
static ty_rgba unshadowed(ty_tracer *tracer, const ty_surface_interaction *interaction,
                          ty_shadow_query *query)
{
    const ty_light *light = query->light;
    if (light->is_area && light->source.area.illumination && tracer->mode != TY_TRACE_INDIRECT)
        return response_to_area(tracer, interaction, light) * query->color;
    if (light->fades || light->source.kind == TY_LIGHT_SPOT ||
        light->source.kind == TY_LIGHT_CYLINDER)
        query->color *= (float)ty_light_strength_on_surface(light, interaction->contact->point,
                                                            &query->to_light);
    if (ty_rgba_is_black(query->color))
        return query->color;
    return response_to(tracer, interaction, light, &query->to_light.direction) * query->color;
}

static ty_rgba direct_light(ty_tracer *tracer, const ty_surface_interaction *interaction,
                            const ty_interior_stack *inside)
{
    const ty_light_set *set = &tracer->scene->light_sets[interaction->surface->lights];
    ty_rgba sum = {0};
    for (size_t i = 0; i < set->count; i++) {
        const ty_light *light = &tracer->scene->lights[set->lights[i]];
        ty_shadow_query query = {interaction->contact, inside, light,
                                 ty_light_sample_at(light, interaction->contact->point),
                                 ty_rgba_of(&light->source.color)};
        ty_rgba lit = unshadowed(tracer, interaction, &query);
        if (ty_rgba_is_black(lit))
            continue;
        if (tracer->deferred_lights.context)
            tracer->deferred_lights.take(tracer->deferred_lights.context, &query, lit);
        else
            sum += lit * ty_light_transmittance(tracer, &query);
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
    ty_surface_interaction interaction;
    ty_interaction_init(&interaction, hit, &contact, ray);
    tracer->layers.count = 0;
    TY_PUSH(tracer->arena, tracer->layers) = (ty_layer){
        ty_negate(interaction.normal), &white, ty_rgba_all(1), ty_rgba_all(1), .opacity = 1};
    return direct_light(tracer, &interaction, NULL);
}

/* Continues an indirect ray in a cosine-weighted direction, with Russian roulette. */
static void bounce_diffusely(ty_tracer *tracer, const ty_ray_state *state,
                             const ty_surface_interaction *interaction, ty_rgba albedo)
{
    ty_rgba tint = albedo * tracer->settings->radiosity.brightness;
    float survival = ty_minf(3 * ty_rgba_peak(tint) * state->weight, 1);
    if (state->bounces == 0 || ty_rng_unit(&tracer->rng) >= survival)
        return;
    ty_secondary_ray secondary = {*state, tint / survival, 1, 1};
    secondary.state.ray = ty_interaction_leaving(interaction);
    double u = ty_rng_unit(&tracer->rng), v = ty_rng_unit(&tracer->rng);
    secondary.state.ray.direction = ty_diffuse_direction(interaction->normal, u, v);
    secondary.state.travelled += interaction->hit->distance;
    secondary.state.weight *= ty_rgba_peak(secondary.tint);
    secondary.state.level = 2;
    secondary.state.bounces--;
    secondary.state.hidden = TY_HIDDEN_FROM_INDIRECT;
    TY_PUSH(tracer->arena, tracer->secondary_rays) = secondary;
}

ty_rgba ty_interaction_lighting(ty_tracer *tracer, const ty_ray_state *state,
                                const ty_surface_interaction *interaction)
{
    bool direct_only =
        !tracer->skylight.context && !tracer->indirect.context && tracer->mode != TY_TRACE_INDIRECT;
    ty_rgba albedo = direct_only ? ty_rgba_all(0) : ty_interaction_albedo(tracer), sum = {0};
    if (ty_rgba_is_black(albedo))
        return direct_light(tracer, interaction, state->inside);
    if (tracer->mode == TY_TRACE_INDIRECT)
        bounce_diffusely(tracer, state, interaction, albedo);
    if (tracer->indirect.context && state->hidden != TY_HIDDEN_FROM_INDIRECT)
        sum = tracer->indirect.reflected(tracer->indirect.context, tracer, state, interaction,
                                         albedo);
    sum += direct_light(tracer, interaction, state->inside);
    if (!tracer->skylight.context)
        return sum;
    ty_irradiance sky =
        tracer->skylight.irradiance(tracer->skylight.context, tracer, state, interaction);
    for (const ty_layer *layer = tracer->layers.items; layer < TY_END(tracer->layers); layer++)
        sum += ty_layer_albedo(layer) * ty_irradiance_on(&sky, layer->normal);
    return sum;
}
