#include "render/path/direct_lighting.h"

#include "render/surface/shadow_ray.h"

static ty_rgba response(const ty_vertex *vertex, ty_vec3 direction)
{
    double mu = ty_dot(vertex->ray.direction, direction);
    ty_rgba sum = {0};
    for (size_t i = 0; i < vertex->count; i++) {
        const ty_medium *medium = vertex->scatterers[i].matter->medium;
        sum +=
            vertex->scatterers[i].weight * medium->light_gain * ty_phase_rgba(&medium->phase, mu);
    }
    return sum;
}

/* Leaves the offers in the list. */
double ty_direct_lighting_importance(ty_paths *paths, const ty_vertex *vertex)
{
    double total = 0;
    paths->offers.count = 0;
    for (size_t i = 0; i < vertex->lights->count; i++) {
        uint32_t index = vertex->lights->lights[i];
        const ty_media_light *media_light = &paths->shared->media->media_lights[index];
        if (!media_light->lights_media)
            continue;
        ty_light_sample beam = ty_light_sample_at(media_light->light, vertex->ray.origin);
        ty_rgba color = ty_rgba_of(&media_light->light->source.color) *
                        (float)ty_light_strength(media_light->light, vertex->ray.origin, &beam);
        if (ty_rgba_is_black(color))
            continue;
        ty_light_candidate offer = {index, beam.direction, color * response(vertex, beam.direction),
                                    ty_rgba_peak(color)};
        total += ty_rgba_norm(offer.radiance);
        TY_PUSH(paths->arena, paths->offers) = offer;
    }
    return total;
}

static ty_rgba follow(ty_paths *paths, const ty_light_candidate *offer, ty_vec3 point,
                      const ty_sample_vector *draw, ty_ray_budget effort)
{
    ty_rgba radiance = offer->radiance;
    if (!ty_roulette(paths->rng, &radiance, effort.least))
        return radiance;
    const ty_light *light = &paths->scene->lights[offer->light];
    ty_light_sample beam = ty_light_sample_pick(light, point, draw->area);
    ty_rgb passed = ty_tracer_shadow(paths->tracer, light, point, &beam);
    radiance *= ty_rgba_of(&passed);
    return ty_rgba_is_black(radiance)
               ? radiance
               : ty_ratio_track(paths, offer->light, point, &beam, radiance, effort);
}

/* Systematic sampling: the lights' chances are laid end to end, under marks that are 1 apart. */
ty_direct_lighting ty_direct_lighting_sample(ty_paths *paths, const ty_vertex *vertex,
                                             const ty_sample_vector *draw, int beams,
                                             ty_ray_budget effort)
{
    ty_direct_lighting found = {{0}, NULL};
    double total = ty_direct_lighting_importance(paths, vertex), mark = draw->light;
    float shine = 0;
    for (size_t i = 0; i < paths->offers.count; i++)
        shine += paths->offers.items[i].shine;
    effort.least *= shine;
    for (size_t i = 0; i < paths->offers.count && total > 0; i++) {
        ty_light_candidate *offer = &paths->offers.items[i];
        double chance = ty_min(beams * ty_rgba_norm(offer->radiance) / total, 1);
        mark -= chance;
        if (mark >= 0)
            continue;
        mark += 1;
        offer->radiance /= (float)chance;
        found.light += follow(paths, offer, vertex->ray.origin, draw, effort);
        found.chosen = offer;
    }
    return found;
}
