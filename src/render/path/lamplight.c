#include "render/path/lamplight.h"

static ty_tone response(const ty_vertex *vertex, ty_vec3 direction)
{
    double mu = ty_dot(vertex->ray.direction, direction);
    ty_tone sum = {0};
    for (size_t i = 0; i < vertex->count; i++) {
        const ty_volume *volume = vertex->scatterers[i].matter->volume;
        sum += vertex->scatterers[i].weight * volume->lamp_gain * ty_phase_tone(&volume->phase, mu);
    }
    return sum;
}

/* Leaves the offers in the list. */
double ty_lamplight_promise(ty_paths *paths, const ty_vertex *vertex)
{
    double total = 0;
    paths->offers.count = 0;
    for (size_t i = 0; i < vertex->lights->count; i++) {
        uint32_t index = vertex->lights->lamps[i];
        const ty_fixture *fixture = &paths->scene->media->fixtures[index];
        if (!fixture->lights_media)
            continue;
        ty_beam beam = ty_lamp_beam(fixture->lamp, vertex->ray.origin);
        ty_tone color = ty_tone_of(&fixture->lamp->light.color) *
                        (float)ty_lamp_strength(fixture->lamp, vertex->ray.origin, &beam);
        if (ty_tone_is_black(color))
            continue;
        ty_offer offer = {index, beam.direction, color * response(vertex, beam.direction),
                          ty_tone_peak(color)};
        total += ty_tone_norm(offer.light);
        TY_PUSH(paths->arena, paths->offers) = offer;
    }
    return total;
}

static ty_tone follow(ty_paths *paths, const ty_offer *offer, ty_vec3 point, const ty_draw *draw,
                      ty_effort effort)
{
    ty_tone light = offer->light;
    if (!ty_roulette(paths->rng, &light, effort.least))
        return light;
    const ty_lamp *lamp = &paths->stage->lamps[offer->lamp];
    ty_beam beam = ty_beam_pick(lamp, point, draw->area);
    ty_rgb passed = ty_tracer_shadow(paths->tracer, lamp, point, &beam);
    light *= ty_tone_of(&passed);
    return ty_tone_is_black(light) ? light
                                   : ty_beam_dim(paths, offer->lamp, point, &beam, light, effort);
}

/* Systematic sampling: the lamps' chances are laid end to end, under marks that are 1 apart. */
ty_lamplight ty_lamplight_sample(ty_paths *paths, const ty_vertex *vertex, const ty_draw *draw,
                                 int beams, ty_effort effort)
{
    ty_lamplight found = {{0}, NULL};
    double total = ty_lamplight_promise(paths, vertex), mark = draw->lamp;
    float shine = 0;
    for (size_t i = 0; i < paths->offers.count; i++)
        shine += paths->offers.items[i].shine;
    effort.least *= shine;
    for (size_t i = 0; i < paths->offers.count && total > 0; i++) {
        ty_offer *offer = &paths->offers.items[i];
        double chance = ty_min(beams * ty_tone_norm(offer->light) / total, 1);
        mark -= chance;
        if (mark >= 0)
            continue;
        mark += 1;
        offer->light /= (float)chance;
        found.light += follow(paths, offer, vertex->ray.origin, draw, effort);
        found.chosen = offer;
    }
    return found;
}
