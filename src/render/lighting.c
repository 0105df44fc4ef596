#include "render/lighting.h"

#include "render/finish.h"
#include "render/indirect/indirect.h"
#include "render/occlusion.h"
#include "render/path/path.h"
#include "render/photons/photons.h"
#include "render/skylight/skylight.h"
#include "render/trace.h"

/* What a layer sends back along the ray, of a white light from a direction. */
static inline ty_tone layer_response(ty_tracer *tracer, const ty_spot *spot, const ty_layer *layer,
                                     const ty_lamp *lamp, const ty_vec3 *towards)
{
    const ty_finish *finish = layer->finish;
    float cosine = (float)ty_dot(layer->normal, *towards);
    bool behind = cosine <= 0 && !(spot->hit->leaf->label.flags & TY_OBJECT_DOUBLE_ILLUMINATE);
    if (behind && finish->diffuse_back == 0)
        return ty_tone_all(0);

    float slant = finish->brilliance == 1 ? fabsf(cosine) : powf(fabsf(cosine), finish->brilliance);
    float diffuse = layer->opacity * (behind ? finish->diffuse_back : finish->diffuse) * slant *
                    (1 - layer->sunk);
    if (finish->crand > 0)
        diffuse -= finish->crand * (float)ty_rng_unit(&tracer->rng);
    ty_tone response = layer->color * diffuse;
    if ((finish->phong > 0 || finish->specular > 0) && !behind && !tracer->scattered &&
        lamp->light.kind != TY_LIGHT_SHADOWLESS)
        response += ty_layer_highlight(spot, layer, towards);
    if (finish->iridescence.amount > 0)
        response *= ty_layer_iridescence(tracer->settings, spot, layer, towards);
    return response * layer->seen;
}

static inline ty_tone response_to(ty_tracer *tracer, const ty_spot *spot, const ty_lamp *lamp,
                                  const ty_vec3 *towards)
{
    ty_tone sum = {0};
    for (size_t i = 0; i < tracer->layers.count; i++)
        sum += layer_response(tracer, spot, &tracer->layers.items[i], lamp, towards);
    return sum;
}

/* For area_illumination: the mean over the grid, each point with its own cone and fading. */
static ty_tone response_to_area(ty_tracer *tracer, const ty_spot *spot, const ty_lamp *lamp)
{
    const int *size = lamp->light.area.size;
    ty_vec3 point = spot->contact->point;
    ty_lamp_axes axes = ty_lamp_axes_for(lamp, point);
    ty_tone sum = {0};
    for (int j = 0; j < size[1]; j++)
        for (int i = 0; i < size[0]; i++) {
            ty_beam beam = ty_lamp_grid_beam(tracer, lamp, &axes, point, (int[]){i, j});
            sum += response_to(tracer, spot, lamp, &beam.direction) *
                   (float)ty_lamp_strength(lamp, point, &beam);
        }
    return sum / ((float)size[0] * (float)size[1]);
}

/* What the spot would show of the lamp with nothing in the way. Applies the lamp's cone and fading
 * to the sighting's light. */
static ty_tone unshadowed(ty_tracer *tracer, const ty_spot *spot, ty_sighting *sighting)
{
    const ty_lamp *lamp = sighting->lamp;
    if (lamp->is_area && lamp->light.area.illumination && !tracer->scattered)
        return response_to_area(tracer, spot, lamp) * sighting->light;
    if (lamp->fades || lamp->light.kind == TY_LIGHT_SPOT || lamp->light.kind == TY_LIGHT_CYLINDER)
        sighting->light *= (float)ty_lamp_strength(lamp, spot->contact->point, &sighting->beam);
    if (ty_tone_is_black(sighting->light))
        return sighting->light;
    return response_to(tracer, spot, lamp, &sighting->beam.direction) * sighting->light;
}

/* The part of a lamp's light that surfaces and media let through. Its aureole casts soft shadows,
 * which are known if there is skylight. */
static ty_tone passed_to(ty_tracer *tracer, const ty_sighting *sighting, size_t index,
                         const ty_irradiance *sky)
{
    ty_tone visible = ty_lamp_visibility(tracer, sighting);
    if (!(tracer->media || tracer->paths) || sighting->lamp->light.kind == TY_LIGHT_SHADOWLESS)
        return visible;
    ty_tone soft = sky ? ty_tone_all(sky->aureoles_seen) : visible;
    if (ty_tone_is_black(visible) && ty_tone_is_black(soft))
        return visible;
    ty_vec3 point = sighting->contact->point;
    ty_beam_share share =
        tracer->media ? ty_media_transmittance(tracer->media, index, point)
                      : (ty_beam_share){.straight = ty_paths_transmittance(tracer, index, point)};
    return visible * ty_tone_of(&share.straight) + soft * ty_tone_of(&share.aureole);
}

static ty_tone lit_by_lamps(ty_tracer *tracer, const ty_spot *spot, const ty_inside *inside,
                            const ty_irradiance *sky)
{
    const ty_light_set *set = &tracer->stage->light_sets[spot->surface->lights];
    ty_tone sum = {0};
    for (size_t i = 0; i < set->count; i++) {
        const ty_lamp *lamp = &tracer->stage->lamps[set->lamps[i]];
        ty_sighting sighting = {spot->contact, inside, lamp,
                                ty_lamp_beam(lamp, spot->contact->point),
                                ty_tone_of(&lamp->light.color)};
        ty_tone lit = unshadowed(tracer, spot, &sighting);
        if (!ty_tone_is_black(lit))
            sum += lit * passed_to(tracer, &sighting, set->lamps[i], sky);
    }
    return sum;
}

ty_tone ty_spot_albedo(const ty_tracer *tracer)
{
    ty_tone sum = {0};
    for (size_t i = 0; i < tracer->layers.count; i++)
        sum += ty_layer_albedo(&tracer->layers.items[i]);
    return sum;
}

ty_tone ty_lamplight_at(ty_tracer *tracer, const ty_hit *hit, const ty_ray *ray)
{
    ty_contact contact = ty_hit_contact(hit, ray);
    ty_finish white = {.diffuse = 1, .brilliance = 1};
    ty_spot spot;
    ty_spot_locate(&spot, hit, &contact, ray);
    tracer->layers.count = 0;
    TY_PUSH(tracer->arena, tracer->layers) =
        (ty_layer){ty_negate(spot.normal), &white, ty_tone_all(1), ty_tone_all(1), .opacity = 1};
    return lit_by_lamps(tracer, &spot, NULL, NULL);
}

/* Sends a scattered ray on in a random direction; a dim one only now and then. */
static void bounce_diffusely(ty_tracer *tracer, const ty_flight *flight, const ty_spot *spot,
                             ty_tone albedo)
{
    ty_tone tint = albedo * tracer->settings->radiosity.brightness;
    float chance = fminf(3 * ty_tone_peak(tint) * flight->weight, 1);
    if (flight->bounces == 0 || ty_rng_unit(&tracer->rng) >= chance)
        return;
    ty_branch branch = {*flight, tint / chance, 1};
    branch.flight.ray = ty_spot_leaving(spot);
    double u = ty_rng_unit(&tracer->rng), v = ty_rng_unit(&tracer->rng);
    branch.flight.ray.direction = ty_diffuse_direction(spot->normal, u, v);
    branch.flight.travelled += spot->hit->distance;
    branch.flight.weight *= ty_tone_peak(branch.tint);
    branch.flight.level = 2;
    branch.flight.bounces--;
    branch.flight.hidden = TY_UNSEEN_BY_SCATTERING;
    TY_PUSH(tracer->arena, tracer->branches) = branch;
}

/* Takes the part of each layer's diffuse light that comes from beneath it. */
static ty_tone lit_from_beneath(ty_tracer *tracer, const ty_flight *flight, const ty_spot *spot)
{
    ty_tone light = {0}, albedo = {0};
    if (!ty_indirect_at(tracer->stage->subsurface, tracer, flight, spot, spot->normal, &light))
        return light;
    for (ty_layer *layer = tracer->layers.items; layer < TY_END(tracer->layers); layer++) {
        layer->sunk = ty_subsurface_share(tracer->stage, layer, spot->contact->point);
        albedo += ty_layer_albedo(layer) * layer->sunk;
    }
    return albedo * light;
}

/* Radiosity, caustics and subsurface light. Rays that light media have none of it. */
static ty_tone lit_by_surfaces(ty_tracer *tracer, const ty_flight *flight, const ty_spot *spot,
                               ty_tone albedo)
{
    const ty_stage *stage = tracer->stage;
    ty_vec3 bumped = tracer->layers.items[0].normal;
    ty_tone light = {0};
    if (tracer->scattered)
        bounce_diffusely(tracer, flight, spot, albedo);
    if (!tracer->worker || flight->hidden == TY_UNSEEN_BY_SCATTERING)
        return light;
    if (stage->radiosity)
        ty_indirect_at(stage->radiosity, tracer, flight, spot,
                       tracer->settings->radiosity.normal ? bumped : spot->normal, &light);
    if (stage->photons)
        light += ty_photons_light(tracer, spot, bumped);
    return albedo * light +
           (stage->subsurface ? lit_from_beneath(tracer, flight, spot) : ty_tone_all(0));
}

ty_tone ty_spot_lighting(ty_tracer *tracer, const ty_flight *flight, const ty_spot *spot)
{
    const ty_stage *stage = tracer->stage;
    bool plain = !(stage->skylight || stage->radiosity || stage->photons || stage->subsurface ||
                   tracer->scattered || tracer->wishes);
    ty_tone albedo = plain ? ty_tone_all(0) : ty_spot_albedo(tracer);
    if (tracer->wishes && !ty_tone_is_black(albedo))
        ty_stations_wish(tracer, flight, spot);
    if (tracer->wishes)
        return ty_tone_all(0);
    if (ty_tone_is_black(albedo))
        return lit_by_lamps(tracer, spot, flight->inside, NULL);
    ty_tone sum = lit_by_surfaces(tracer, flight, spot, albedo);
    if (!stage->skylight)
        return sum + lit_by_lamps(tracer, spot, flight->inside, NULL);
    ty_irradiance sky = ty_skylight_at(tracer, spot);
    sum += lit_by_lamps(tracer, spot, flight->inside, &sky);
    for (const ty_layer *layer = tracer->layers.items; layer < TY_END(tracer->layers); layer++)
        sum += ty_layer_albedo(layer) * ty_irradiance_on(&sky, layer->normal);
    return sum;
}
