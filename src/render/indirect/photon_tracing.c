#include "render/indirect/photon_tracing.h"

#include "geometry/tolerance.h"
#include "render/march/march.h"
#include "render/scene/photon_flags.h"
#include "render/surface/lighting.h"
#include "render/surface/shade.h"
#include "render/surface/shadow_ray.h"

enum { MOST_CROSSINGS = 256, PIECES = 4 };

/* A photon with less than this part of its light is dropped. */
static const float faintest = 0.004f;

/* A streak that meets nothing ends after so many times its target's size. */
static const double longest_streak = 12;

typedef struct shooter {
    ty_tracer *tracer;
    ty_media_cursor *cursor;
    const ty_shooting *shooting;
    const ty_photon_ray *shot;
    const ty_light *light;
    ty_photon_batch *volley;
    ty_rgba color; /* The light's colour along the shot. */
    double faded;  /* By how much it had faded at the target. */
    double width;
} shooter;

static double fading_at(const ty_light *light, double distance)
{
    return light->fades
               ? 2 / (1 + pow(distance / light->source.fade_distance, light->source.fade_power))
               : 1;
}

/* POV-Ray's lights do not weaken with distance, so a photon grows as its share of the light
 * spreads.
 */
static ty_rgb power_after(const shooter *s, ty_rgba tint, double travelled)
{
    double area = s->shot->area * (s->light->directional ? 1 : travelled * travelled);
    return ty_rgba_rgb(s->color * tint * (float)(area * fading_at(s->light, travelled) / s->faded));
}

/* Returns what the media let through. */
static ty_rgba cross_media(const shooter *s, const ty_ray_state *state, ty_rgba tint, double length)
{
    ty_media_cursor *cursor = s->cursor;
    const ty_light_source *source = &s->light->source;
    ty_arena_mark mark = cursor->scratch->top;
    double longest =
        longest_streak * ty_magnitude(ty_box_size(s->shooting->targets[s->shot->target]));
    ty_murk murk = ty_murk_find(cursor, &state->ray, (ty_range){0, length}, 0);
    ty_range lit = {INFINITY, -INFINITY};
    for (size_t i = 0; i < murk.stays.count && s->shooting->streaks && source->media_interaction;
         i++)
        lit = ty_range_join(lit, murk.stays.items[i].range);
    lit.high = ty_min(lit.high, lit.low + longest);
    bool dimmed = source->media_attenuation && source->media_interaction;
    ty_rgba passed = ty_murk_passes(&murk, (ty_range){0, ty_min(lit.low, length)}, dimmed);
    int pieces =
        murk.stays.count == 1 && !murk.stays.items->container->media->field && s->light->directional
            ? 1
            : PIECES;
    for (int i = 0; i < pieces && lit.low < lit.high; i++) {
        ty_range piece = {ty_lerp(lit.low, lit.high, (double)i / pieces),
                          ty_lerp(lit.low, lit.high, (i + 1.0) / pieces)};
        ty_rgba after = passed * ty_murk_passes(&murk, piece, dimmed);
        if (ty_rgba_peak(tint * passed) > faintest / 4)
            TY_PUSH(s->tracer->arena, s->volley->streaks) = (ty_photon_beam){
                {ty_ray_at(&state->ray, piece.low), state->ray.direction},
                (float)ty_range_width(piece),
                (float)s->width,
                {power_after(s, tint * passed, state->travelled + piece.low),
                 power_after(s, tint * (after + passed * 1e-20f), state->travelled + piece.high)}};
        passed = after;
    }
    if (lit.low < lit.high)
        passed *= ty_murk_passes(&murk, (ty_range){lit.high, length}, dimmed);
    ty_arena_rewind(cursor->scratch, mark);
    return passed;
}

static void rest(const shooter *s, const ty_ray_state *state, const ty_contact *contact,
                 ty_rgb power)
{
    ty_photon photon = {contact->point, power, .group = s->light->source.group};
    double side = ty_dot(contact->true_normal, state->ray.direction) *
                              ty_dot(contact->true_normal, contact->normal) >
                          0
                      ? -1
                      : 1;
    for (int i = 0; i < 3; i++) {
        photon.direction[i] = (float)-state->ray.direction.at[i];
        photon.normal[i] = (float)(side * contact->normal.at[i]);
    }
    if (isfinite(ty_rgb_grey(power) + ty_magnitude(photon.point)))
        TY_PUSH(s->tracer->arena, s->volley->photons) = photon;
}

static void fly(const shooter *s, const ty_ray_state *state, ty_rgba tint, int crossings);

/* A ray that is totally reflected within glass goes on as part of its refraction. One that is not
 * turned goes on through anything. */
static void leave(const shooter *s, const ty_ray_state *state, const ty_hit *hit, ty_rgba tint,
                  int crossings)
{
    ty_tracer *tracer = s->tracer;
    ty_interior_stack **spare = tracer->interior_pool.spare;
    size_t first = tracer->secondary_rays.count;
    unsigned flags = hit->leaf->label.flags;
    bool refracts = ty_photons_turn(s->light, flags, TY_OBJECT_REFRACTS),
         reflects = ty_photons_turn(s->light, flags, TY_OBJECT_REFLECTS);
    ty_shade(tracer, state, hit);
    if (crossings > 0 && !(flags & TY_OBJECT_NO_COLLECT) &&
        !ty_rgba_is_black(ty_interaction_albedo(tracer))) {
        ty_contact contact = ty_hit_contact(hit, &state->ray);
        rest(s, state, &contact, power_after(s, tint, state->travelled + hit->distance));
    }
    while (tracer->secondary_rays.count > first) {
        ty_secondary_ray branch = tracer->secondary_rays.items[--tracer->secondary_rays.count];
        bool through = branch.state.inside != state->inside,
             within = ty_interior_stack_has(state->inside, ty_surface_of(hit->leaf)->instance);
        bool goes_on = through ? refracts || (crossings > 0 && branch.state.level == state->level)
                               : reflects || (refracts && within);
        if (goes_on && crossings < MOST_CROSSINGS && ty_rgba_peak(tint * branch.tint) > faintest)
            fly(s, &branch.state, tint * branch.tint, crossings + 1);
    }
    tracer->interior_pool.spare = spare;
}

static void fly(const shooter *s, const ty_ray_state *state, ty_rgba tint, int crossings)
{
    ty_tracer *tracer = s->tracer;
    ty_hit hit;
    ty_check_cancel(tracer->arena->errors);
    bool met = ty_solid_nearest(tracer->scene->world, &tracer->probe,
                                &(ty_cast){state->ray, {0, INFINITY}, TY_OBJECT_LOOKS_LIKE}, &hit);
    if (s->cursor && ty_interior_stack_is_clear(state->inside))
        tint *= cross_media(s, state, tint, met ? hit.distance : INFINITY);
    if (met)
        leave(s, state, &hit, tint, crossings);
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
static bool approach(shooter *s, ty_ray_state *state, ty_hit *hit, ty_rgba *tint)
{
    ty_tracer *tracer = s->tracer;
    ty_cast cast = {state->ray, {0, INFINITY}, TY_OBJECT_LOOKS_LIKE};
    if (s->light->projector && !ty_solid_nearest(s->light->projector, &tracer->probe, &cast, hit))
        return false;
    cast.along.low = s->light->projector ? hit->distance : 0;
    for (int i = 0; i < MOST_CROSSINGS && !ty_rgba_is_black(*tint) &&
                    ty_solid_nearest(tracer->scene->world, &tracer->probe, &cast, hit);
         i++) {
        unsigned flags = hit->leaf->label.flags;
        if ((flags & TY_OBJECT_TARGET) && (ty_photons_turn(s->light, flags, TY_OBJECT_REFRACTS) ||
                                           ty_photons_turn(s->light, flags, TY_OBJECT_REFLECTS)))
            return is_own(s, ty_ray_at(&cast.ray, hit->distance));
        ty_rgb passes = ty_hit_transmittance(hit, &cast.ray);
        if (!(flags & TY_OBJECT_NO_SHADOW) &&
            !(hit->leaf->label.opaque && (flags & TY_OBJECT_PASS_THROUGH)))
            *tint *= ty_rgba_of(&passes);
        state->inside = ty_interior_stack_cross(&tracer->interior_pool, state->inside,
                                                ty_surface_of(hit->leaf)->instance);
        cast.along.low = hit->distance + ty_ray_slack(&cast.ray, hit->distance);
    }
    return false;
}

/* From an area light, a shot starts at a random place on it and keeps its aim. */
static ty_ray spread_out(const shooter *s)
{
    const ty_light *light = s->light;
    ty_ray ray = s->shot->ray;
    if (!light->is_area || !light->source.area_photons)
        return ray;
    ty_vec3 centre = ty_box_centre(s->shooting->targets[s->shot->target]);
    ty_vec3 aim = ty_ray_at(&ray, ty_length(ty_sub(centre, ray.origin)));
    ty_light_axes axes = ty_light_axes_for(light, aim);
    double i = ty_rng_unit(&s->tracer->rng), j = ty_rng_unit(&s->tracer->rng);
    ray.origin =
        ty_add(ray.origin, ty_light_grid_offset(light, &axes, i * (light->source.area.size[0] - 1),
                                                j * (light->source.area.size[1] - 1)));
    return (ty_ray){ray.origin, ty_unit(ty_sub(aim, ray.origin))};
}

void ty_photon_trace(const ty_photon_tracer *thread, const ty_shooting *shooting,
                     const ty_photon_ray *shot, ty_photon_batch *volley)
{
    ty_tracer *tracer = thread->tracer;
    const ty_render_scene *scene = tracer->scene;
    shooter s = {tracer,          thread->cursor, shooting, shot, &scene->lights[shot->light],
                 .volley = volley};
    ty_interior_stack **spare = tracer->interior_pool.spare;
    ty_ray_state state = {.ray = spread_out(&s), .weight = 1, .throughput = 1, .level = 1};
    ty_rgba tint = ty_rgba_all(1);
    ty_hit hit;
    state.inside = ty_interior_stack_at(&tracer->interior_pool, scene->world, state.ray.origin);
    if (approach(&s, &state, &hit, &tint)) {
        ty_vec3 point = ty_ray_at(&state.ray, hit.distance);
        ty_light_sample beam = ty_light_sample_at(s.light, point);
        s.color =
            ty_rgba_of(&s.light->source.color) * (float)ty_light_strength(s.light, point, &beam);
        s.faded = fading_at(s.light, hit.distance);
        s.width = sqrtf(shot->area) * (s.light->directional ? 1 : hit.distance);
        if (s.cursor && s.cursor->media->media_lights[shot->light].dimmed) {
            ty_light_transmittance share = ty_gather_transmittance(s.cursor, shot->light, point);
            tint *= ty_rgba_of(&share.direct) + ty_rgba_of(&share.forward);
        }
        if (!ty_rgba_is_black(s.color * tint))
            leave(&s, &state, &hit, tint, 0);
    }
    tracer->interior_pool.spare = spare;
}
