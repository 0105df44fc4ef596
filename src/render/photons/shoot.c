#include "render/photons/shoot.h"

#include "geometry/tolerance.h"
#include "render/lighting.h"
#include "render/media/gather.h"
#include "render/photons/photons.h"
#include "render/shade.h"

enum { MOST_CROSSINGS = 256, PIECES = 4 };

/* A photon with less than this part of its light is dropped. */
static const float faintest = 0.004f;

/* A streak that meets nothing ends after so many times its target's size. */
static const double longest_streak = 12;

typedef struct shooter {
    ty_tracer *tracer;
    const ty_shooting *shooting;
    const ty_shot *shot;
    const ty_lamp *lamp;
    ty_volley *volley;
    ty_tone light; /* The lamp's colour along the shot. */
    double faded;  /* By how much it had faded at the target. */
    double width;
} shooter;

static double fading_at(const ty_lamp *lamp, double distance)
{
    return lamp->fades ? 2 / (1 + pow(distance / lamp->light.fade_distance, lamp->light.fade_power))
                       : 1;
}

/* POV-Ray's lamps do not weaken with distance, so a photon grows as its share of the light spreads.
 */
static ty_rgb power_after(const shooter *s, ty_tone tint, double travelled)
{
    double area = s->shot->area * (s->lamp->directional ? 1 : travelled * travelled);
    return ty_tone_rgb(s->light * tint * (float)(area * fading_at(s->lamp, travelled) / s->faded));
}

/* Returns what the media let through. */
static ty_tone cross_media(const shooter *s, const ty_flight *flight, ty_tone tint, double length)
{
    ty_media_cursor *cursor = s->tracer->media;
    const ty_light *light = &s->lamp->light;
    ty_arena_mark mark = cursor->scratch->top;
    double longest =
        longest_streak * ty_magnitude(ty_box_size(s->shooting->targets[s->shot->target]));
    ty_murk murk = ty_murk_find(cursor, &flight->ray, (ty_range){0, length}, 0);
    ty_range lit = {INFINITY, -INFINITY};
    for (size_t i = 0; i < murk.stays.count && s->shooting->streaks && light->media_interaction;
         i++)
        lit = ty_range_join(lit, murk.stays.items[i].range);
    lit.high = ty_min(lit.high, lit.low + longest);
    bool dimmed = light->media_attenuation && light->media_interaction;
    ty_tone passed = ty_murk_passes(&murk, (ty_range){0, ty_min(lit.low, length)}, dimmed);
    int pieces =
        murk.stays.count == 1 && !murk.stays.items->vessel->volumes->field && s->lamp->directional
            ? 1
            : PIECES;
    for (int i = 0; i < pieces && lit.low < lit.high; i++) {
        ty_range piece = {ty_lerp(lit.low, lit.high, (double)i / pieces),
                          ty_lerp(lit.low, lit.high, (i + 1.0) / pieces)};
        ty_tone after = passed * ty_murk_passes(&murk, piece, dimmed);
        if (ty_tone_peak(tint * passed) > faintest / 4)
            TY_PUSH(s->tracer->arena, s->volley->streaks) = (ty_streak){
                {ty_ray_at(&flight->ray, piece.low), flight->ray.direction},
                (float)ty_range_width(piece),
                (float)s->width,
                {power_after(s, tint * passed, flight->travelled + piece.low),
                 power_after(s, tint * (after + passed * 1e-20f), flight->travelled + piece.high)}};
        passed = after;
    }
    if (lit.low < lit.high)
        passed *= ty_murk_passes(&murk, (ty_range){lit.high, length}, dimmed);
    ty_arena_rewind(cursor->scratch, mark);
    return passed;
}

static void rest(const shooter *s, const ty_flight *flight, const ty_contact *contact, ty_rgb power)
{
    ty_photon photon = {contact->point, power, .group = s->lamp->light.group};
    double side = ty_dot(contact->true_normal, flight->ray.direction) *
                              ty_dot(contact->true_normal, contact->normal) >
                          0
                      ? -1
                      : 1;
    for (int i = 0; i < 3; i++) {
        photon.direction[i] = (float)-flight->ray.direction.at[i];
        photon.normal[i] = (float)(side * contact->normal.at[i]);
    }
    if (isfinite(ty_rgb_grey(power) + ty_magnitude(photon.point)))
        TY_PUSH(s->tracer->arena, s->volley->photons) = photon;
}

static void fly(const shooter *s, const ty_flight *flight, ty_tone tint, int crossings);

/* A ray that is totally reflected within glass goes on as part of its refraction. One that is not
 * turned goes on through anything. */
static void leave(const shooter *s, const ty_flight *flight, const ty_hit *hit, ty_tone tint,
                  int crossings)
{
    ty_tracer *tracer = s->tracer;
    ty_inside **spare = tracer->insides.spare;
    size_t first = tracer->branches.count;
    unsigned flags = hit->leaf->label.flags;
    bool refracts = ty_photons_turn(s->lamp, flags, TY_OBJECT_REFRACTS),
         reflects = ty_photons_turn(s->lamp, flags, TY_OBJECT_REFLECTS);
    ty_shade(tracer, flight, hit);
    if (crossings > 0 && !(flags & TY_OBJECT_NO_COLLECT) &&
        !ty_tone_is_black(ty_spot_albedo(tracer))) {
        ty_contact contact = ty_hit_contact(hit, &flight->ray);
        rest(s, flight, &contact, power_after(s, tint, flight->travelled + hit->distance));
    }
    while (tracer->branches.count > first) {
        ty_branch branch = tracer->branches.items[--tracer->branches.count];
        bool through = branch.flight.inside != flight->inside,
             within = ty_inside_has(flight->inside, ty_surface_of(hit->leaf)->body);
        bool goes_on = through ? refracts || (crossings > 0 && branch.flight.level == flight->level)
                               : reflects || (refracts && within);
        if (goes_on && crossings < MOST_CROSSINGS && ty_tone_peak(tint * branch.tint) > faintest)
            fly(s, &branch.flight, tint * branch.tint, crossings + 1);
    }
    tracer->insides.spare = spare;
}

static void fly(const shooter *s, const ty_flight *flight, ty_tone tint, int crossings)
{
    ty_tracer *tracer = s->tracer;
    ty_hit hit;
    ty_heed(tracer->arena->trap);
    bool met = ty_solid_nearest(tracer->stage->world, &tracer->probe,
                                &(ty_cast){flight->ray, {0, INFINITY}, TY_OBJECT_LOOKS_LIKE}, &hit);
    if (tracer->media && ty_inside_is_clear(flight->inside))
        tint *= cross_media(s, flight, tint, met ? hit.distance : INFINITY);
    if (met)
        leave(s, flight, &hit, tint, crossings);
}

/* The first target whose box holds a point is the one that the point is shot at for. */
static bool is_own(const shooter *s, ty_vec3 point)
{
    for (size_t i = 0; i <= s->shot->target; i++)
        if (ty_box_contains(s->shooting->targets[i], point))
            return i == s->shot->target;
    return false;
}

/* Finds the target, and what the surfaces before it let through. */
static bool approach(shooter *s, ty_flight *flight, ty_hit *hit, ty_tone *tint)
{
    ty_tracer *tracer = s->tracer;
    ty_cast cast = {flight->ray, {0, INFINITY}, TY_OBJECT_LOOKS_LIKE};
    if (s->lamp->gate && !ty_solid_nearest(s->lamp->gate, &tracer->probe, &cast, hit))
        return false;
    cast.along.low = s->lamp->gate ? hit->distance : 0;
    for (int i = 0; i < MOST_CROSSINGS && !ty_tone_is_black(*tint) &&
                    ty_solid_nearest(tracer->stage->world, &tracer->probe, &cast, hit);
         i++) {
        unsigned flags = hit->leaf->label.flags;
        if ((flags & TY_OBJECT_TARGET) && (ty_photons_turn(s->lamp, flags, TY_OBJECT_REFRACTS) ||
                                           ty_photons_turn(s->lamp, flags, TY_OBJECT_REFLECTS)))
            return is_own(s, ty_ray_at(&cast.ray, hit->distance));
        ty_rgb passes = ty_hit_passes(hit, &cast.ray);
        if (!(flags & TY_OBJECT_NO_SHADOW) &&
            !(hit->leaf->label.opaque && (flags & TY_OBJECT_PASS_THROUGH)))
            *tint *= ty_tone_of(&passes);
        flight->inside =
            ty_inside_cross(&tracer->insides, flight->inside, ty_surface_of(hit->leaf)->body);
        cast.along.low = hit->distance + ty_ray_slack(&cast.ray, hit->distance);
    }
    return false;
}

/* From an area light, a shot starts at a random place on it and keeps its aim. */
static ty_ray spread_out(const shooter *s)
{
    const ty_lamp *lamp = s->lamp;
    ty_ray ray = s->shot->ray;
    if (!lamp->is_area || !lamp->light.area_photons)
        return ray;
    ty_vec3 centre = ty_box_centre(s->shooting->targets[s->shot->target]);
    ty_vec3 aim = ty_ray_at(&ray, ty_length(ty_sub(centre, ray.origin)));
    ty_lamp_axes axes = ty_lamp_axes_for(lamp, aim);
    double i = ty_rng_unit(&s->tracer->rng), j = ty_rng_unit(&s->tracer->rng);
    ray.origin =
        ty_add(ray.origin, ty_lamp_grid_offset(lamp, &axes, i * (lamp->light.area.size[0] - 1),
                                               j * (lamp->light.area.size[1] - 1)));
    return (ty_ray){ray.origin, ty_unit(ty_sub(aim, ray.origin))};
}

void ty_shoot(ty_tracer *tracer, const ty_shooting *shooting, const ty_shot *shot,
              ty_volley *volley)
{
    const ty_stage *stage = tracer->stage;
    shooter s = {tracer, shooting, shot, &stage->lamps[shot->lamp], .volley = volley};
    ty_inside **spare = tracer->insides.spare;
    ty_flight flight = {.ray = spread_out(&s), .weight = 1, .clarity = 1, .level = 1};
    ty_tone tint = ty_tone_all(1);
    ty_hit hit;
    flight.inside = ty_inside_at(&tracer->insides, stage->world, flight.ray.origin);
    if (approach(&s, &flight, &hit, &tint)) {
        ty_vec3 point = ty_ray_at(&flight.ray, hit.distance);
        ty_beam beam = ty_lamp_beam(s.lamp, point);
        s.light = ty_tone_of(&s.lamp->light.color) * (float)ty_lamp_strength(s.lamp, point, &beam);
        s.faded = fading_at(s.lamp, hit.distance);
        s.width = sqrtf(shot->area) * (s.lamp->directional ? 1 : hit.distance);
        if (tracer->media && tracer->media->media->fixtures[shot->lamp].dimmed) {
            ty_beam_share share = ty_gather_transmittance(tracer->media, shot->lamp, point);
            tint *= ty_tone_of(&share.straight) + ty_tone_of(&share.aureole);
        }
        if (!ty_tone_is_black(s.light * tint))
            leave(&s, &flight, &hit, tint, 0);
    }
    tracer->insides.spare = spare;
}
