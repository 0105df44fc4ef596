#include "render/diffuse/scout.h"

#include "render/media/gather.h"

ty_scout ty_scout_create(ty_media *media, ty_worker *worker)
{
    ty_scout scout = {ty_media_cursor_create(media, worker),
                      ty_tracer_create(&worker->lasting, media->stage),
                      ty_arena_nest(&worker->lasting)};
    scout.cursor->lattice = NULL;
    scout.cursor->probing = true;
    scout.tracer->media = scout.cursor;
    return scout;
}

double ty_scout_wall(const ty_scout *scout, const ty_ray *ray, double reach)
{
    ty_cast cast = {*ray, {0, reach}, TY_UNSEEN_BY_SCATTERING};
    for (ty_hit hit;
         ty_solid_nearest(scout->tracer->stage->world, &scout->tracer->probe, &cast, &hit);
         cast.along.low = hit.distance)
        if (hit.leaf->label.opaque)
            return hit.distance;
    return INFINITY;
}

static ty_veil veil_along(const ty_scout *scout, const ty_ray *ray, double length)
{
    ty_segment segment = {
        .ray = *ray, .length = length, .hidden = TY_UNSEEN_BY_SCATTERING, .weight = 1};
    return ty_gather(scout->cursor, &segment).veil;
}

/* One sample of what media add to a surface's light. */
static ty_rgb skylight(const ty_scout *scout, const ty_glance *glance, ty_rng *rng)
{
    ty_vec3 direction = ty_unit(ty_step(glance->leaving.direction, ty_rng_direction(rng), 0.999));
    ty_ray ray = {glance->leaving.origin, direction};
    return ty_rgb_mul(glance->albedo,
                      veil_along(scout, &ray, ty_scout_wall(scout, &ray, INFINITY)).glow);
}

ty_tone ty_scout_radiance(const ty_scout *scout, const ty_ray *ray, ty_rng *rng)
{
    ty_glance glance = ty_trace_glance(scout->tracer, ray);
    if (ty_rgb_peak(glance.albedo) > 0)
        glance.radiance = ty_rgb_add(glance.radiance, skylight(scout, &glance, rng));
    float limit = ty_scout_limit(scout);
    if (isfinite(glance.distance) && ty_rgb_peak(glance.radiance) > limit)
        glance.radiance = ty_rgb_scale(glance.radiance, limit / ty_rgb_peak(glance.radiance));
    ty_veil veil = veil_along(scout, ray, glance.distance);
    ty_rgb radiance = ty_rgb_add(veil.glow, ty_rgb_mul(veil.transmittance, glance.radiance));
    return ty_tone_with_clear(ty_tone_of(&radiance), ty_rgb_grey(veil.glow));
}
