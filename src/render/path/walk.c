#include "render/path/walk.h"

#include "render/atmosphere.h"
#include "render/lighting.h"
#include "render/path/collision.h"
#include "render/shade.h"
#include "render/sky.h"
#include "render/trace.h"

/* A walker plays roulette below this weight, and a lamp's beam below this part of the lamp. */
static const float least_weight = 0.75f, least_light = 0.05f;

/* The chance that a turn also aims a walker at a lamp. */
static const float aim_chance = 0.3f;

/* A walker that no lamp has reached for so many collisions is deep in a cloud. It aims no others,
 * and looks for lamps only this often. */
enum { DEEP = 8 };
static const float deep_lamp_chance = 0.3f;

/* Phase functions with a lower peak than this need no aimed walkers. */
static const float least_aimed_peak = 6;

/* After this many events a walker's chance of going on falls as their number to the power -1.5. So
 * the mean cost is finite even in an endless medium that absorbs nothing, and no length is barred.
 */
enum { LONG_WALK = 1024, MOST_AIMED = 256 };

/* One path: its walkers wait on the stack in `paths`. */
typedef struct walk {
    ty_paths *paths;
    const ty_light_set *lights;
    ty_tone sum;
    int aimed;
} walk;

static ty_walker walker_along(ty_ray ray, const ty_inside *inside)
{
    return (ty_walker){.flight = {.ray = ray, .inside = inside, .weight = 1, .level = 1}};
}

/* `promise` is how much more than usual the walker is likely to find. */
static void launch(walk *self, ty_walker walker, float promise)
{
    ty_rng *rng = self->paths->rng;
    if (++walker.events > LONG_WALK) {
        float survival = 1 - 1.5f / (float)walker.events;
        walker.weight *= ty_rng_unit(rng) < survival ? 1 / survival : 0;
    }
    if (ty_roulette(rng, &walker.weight, least_weight / promise))
        TY_PUSH(self->paths->arena, self->paths->walkers) = walker;
}

/* A walker that happens to head for a lamp meets the peak of the phase function at its next
 * collision, which makes most of the noise in a cloud. So a second one is sometimes aimed there,
 * and the two are weighed by Veach's balance heuristic. After Buras and Mayer (2011). */
static void turn(walk *self, const ty_walker *before, const ty_turner *turner, const ty_offer *lamp,
                 const double unit[2])
{
    ty_rng *rng = self->paths->rng;
    ty_vec3 heading = before->flight.ray.direction, directions[2];
    bool may_aim =
        lamp && before->dark < DEEP && turner->peak > least_aimed_peak && self->aimed < MOST_AIMED;
    float chance = may_aim ? aim_chance * (float)ty_min(ty_tone_peak(before->weight), 1) : 0;
    int count = 0;
    directions[count++] = ty_turn_sample(turner, heading, before->weight, unit);
    if (may_aim && ty_rng_unit(rng) < chance) {
        double aim[2];
        for (int i = 0; i < 2; i++)
            aim[i] = ty_rng_unit(rng);
        directions[count++] = ty_turn_sample(turner, lamp->direction, before->weight, aim);
        self->aimed++;
    }
    for (int i = 0; i < count; i++) {
        double mu = ty_dot(directions[i], heading);
        float own = ty_turn_likelihood(turner, mu, before->weight);
        float aimed = may_aim ? ty_turn_likelihood(turner, ty_dot(directions[i], lamp->direction),
                                                   before->weight)
                              : 0;
        ty_walker next =
            walker_along((ty_ray){before->flight.ray.origin, directions[i]}, before->flight.inside);
        next.weight = before->weight * ty_turn_value(turner, mu) / (own + chance * aimed);
        next.events = before->events;
        next.dark = before->dark;
        launch(self, next, 1 + aimed);
    }
}

/* The part of the scattering that comes with as much dimming. */
static ty_tone capped(ty_tone scattering, ty_tone extinction)
{
    for (int c = 0; c < 3; c++)
        scattering[c] = (float)ty_max(ty_min(scattering[c], extinction[c]), 0);
    return scattering;
}

/* Adds the lamps' light that a medium scatters at a point of the walker's way. */
static const ty_offer *add_lamplight(walk *self, ty_walker *walker, ty_vec3 point,
                                     ty_scatterer scatterer, const ty_draw *draw)
{
    if (walker->dark++ >= DEEP) {
        if (ty_rng_unit(self->paths->rng) >= deep_lamp_chance)
            return NULL;
        scatterer.weight /= deep_lamp_chance;
    }
    ty_vertex vertex = {{point, walker->flight.ray.direction}, &scatterer, 1, self->lights};
    float least = least_light * (float)ty_min(walker->events / 8.0, 1);
    ty_lamplight found = ty_lamplight_sample(self->paths, &vertex, draw, 1, (ty_effort){least, 1});
    self->sum += found.light;
    if (!ty_tone_is_black(found.light))
        walker->dark = 0;
    return found.chosen;
}

static void scatter(walk *self, ty_walker *walker, const ty_collision *collision)
{
    const ty_matter *matter = collision->matter;
    ty_draw draw = ty_draw_random(self->paths->rng);
    walker->flight.ray.origin = ty_ray_at(&walker->flight.ray, collision->distance);
    const ty_offer *lamp = add_lamplight(self, walker, walker->flight.ray.origin,
                                         (ty_scatterer){matter, walker->weight}, &draw);
    self->paths->counts.collisions++;
    if (matter->diffusing)
        turn(self, walker, &matter->turner, lamp, draw.turn);
}

/* Decides between scattering and going on by their weights, which leaves absorption to the weight:
 * the spectral tracking of Kutz, Habel, Li and Novak (2017). Returns whether the walker scatters.
 */
static bool collide(walk *self, ty_walker *walker, const ty_collision *collision)
{
    const ty_matter *matter = collision->matter;
    ty_tone extinction = matter->sigma_t * collision->share;
    ty_tone passed = walker->weight * (1 - extinction), scattered = {0};
    if (matter->diffusing || !walker->glow_only) {
        ty_tone scattering = matter->sigma_s * collision->share;
        scattered = walker->weight * capped(scattering, extinction);
        self->sum += walker->weight * matter->emission * collision->share;
        ty_tone surplus = walker->weight * scattering - scattered;
        if (!ty_tone_is_black(surplus)) {
            ty_draw draw = ty_draw_random(self->paths->rng);
            add_lamplight(self, walker, ty_ray_at(&walker->flight.ray, collision->distance),
                          (ty_scatterer){matter, surplus}, &draw);
        }
    }
    float turning = ty_tone_norm(scattered), going = ty_tone_norm(passed), both = turning + going;
    bool scatters = turning > 0 && (going == 0 || ty_rng_unit(self->paths->rng) * both < turning);
    walker->weight = scatters    ? scattered * (both / turning)
                     : going > 0 ? passed * (both / going)
                                 : passed;
    return scatters;
}

/* Takes the walker through fog from one distance on its ray to another. */
static void cross_fog(walk *self, ty_walker *walker, double start, double end)
{
    const ty_ray *ray = &walker->flight.ray;
    ty_veil veil = ty_fog_veil(self->paths->stage->scene,
                               &(ty_ray){ty_ray_at(ray, start), ray->direction}, end - start);
    if (!walker->glow_only)
        self->sum += walker->weight * ty_tone_of(&veil.glow);
    walker->weight *= ty_tone_of(&veil.transmittance);
}

/* Returns whether the walker gets as far as `reach`. */
static bool cross_media(walk *self, ty_walker *walker, double reach)
{
    const float faint = 0.25f; /* Of the weight that it set out with. */
    ty_paths *paths = self->paths;
    bool fogged = paths->stage->scene->fogs.count > 0;
    float least = faint * (float)ty_min(ty_tone_peak(walker->weight), 1);
    double t = 0;
    ty_collision collision;
    ty_collisions_begin(paths, &walker->flight.ray, reach, walker->flight.hidden);
    while (ty_collisions_next(paths, &walker->flight.ray, walker->weight, &collision)) {
        ty_heed(paths->arena->trap);
        if (fogged)
            cross_fog(self, walker, t, collision.distance);
        t = collision.distance;
        if (collide(self, walker, &collision)) {
            scatter(self, walker, &collision);
            return false;
        }
        if (!ty_roulette(paths->rng, &walker->weight, least) ||
            !isfinite(ty_tone_norm(walker->weight)))
            return false;
    }
    if (fogged)
        cross_fog(self, walker, t, reach);
    return true;
}

/* The walker that leaves the spot which the tracer has just shaded, by the cosine to the normal of
 * one of its layers. Its weight is that of the layers. */
static ty_walker leave_diffusely(const ty_tracer *tracer, const ty_flight *flight,
                                 const ty_contact *contact, const ty_draw *draw)
{
    double total = 0;
    for (size_t i = 0; i < tracer->layers.count; i++)
        total += ty_tone_norm(ty_layer_albedo(&tracer->layers.items[i]));
    const ty_layer *layer = tracer->layers.items, *last = layer + tracer->layers.count - 1;
    for (double mark = draw->part * total; layer < last; layer++) {
        mark -= ty_tone_norm(ty_layer_albedo(layer));
        if (mark < 0)
            break;
    }
    ty_vec3 direction = ty_direction_about(layer->normal, sqrt(1 - draw->turn[0]), draw->turn[1]);
    ty_walker walker = walker_along(ty_contact_leave(contact, direction), flight->inside);
    walker.glow_only = true;
    ty_tone albedo = ty_layer_albedo(layer);
    if (ty_dot(direction, contact->true_normal) *
            ty_dot(flight->ray.direction, contact->true_normal) <
        0)
        walker.weight = albedo * (float)(total / ty_tone_norm(albedo));
    return walker;
}

/* Adds the surface as the camera would see it, and goes on in one of the ways that leave it. */
static void meet_surface(walk *self, const ty_walker *walker, const ty_hit *hit)
{
    ty_tracer *tracer = self->paths->tracer;
    tracer->branches.count = 0;
    self->sum += walker->weight * ty_shade(tracer, &walker->flight, hit);
    float total = ty_tone_norm(ty_spot_albedo(tracer)), diffuse = total;
    for (size_t i = 0; i < tracer->branches.count; i++)
        total += ty_tone_norm(walker->weight * tracer->branches.items[i].tint);
    ty_draw draw = ty_draw_random(self->paths->rng);
    double mark = draw.lamp * total;
    ty_walker next = *walker;
    for (size_t i = 0; i < tracer->branches.count; i++) {
        const ty_branch *branch = &tracer->branches.items[i];
        float norm = ty_tone_norm(walker->weight * branch->tint);
        mark -= norm;
        if (mark < 0) {
            next.flight = branch->flight;
            next.weight *= branch->tint * (total / norm);
            launch(self, next, 1);
            return;
        }
    }
    if (diffuse == 0)
        return;
    ty_contact contact = ty_hit_contact(hit, &walker->flight.ray);
    next = leave_diffusely(tracer, &walker->flight, &contact, &draw);
    next.weight *= walker->weight * (total / diffuse);
    next.events = walker->events;
    launch(self, next, 1);
}

/* A walker that seeks glow goes straight through clear surfaces, like a shadow ray. */
static void pass_surface(walk *self, ty_walker walker, const ty_hit *hit)
{
    if (hit->leaf->label.opaque)
        return;
    ty_flight *flight = &walker.flight;
    const ty_body *body = ty_surface_of(hit->leaf)->body;
    ty_rgb passed = ty_hit_passes(hit, &flight->ray);
    walker.weight *= ty_tone_of(&passed);
    if (ty_inside_has(flight->inside, body))
        walker.weight *= ty_interior_fade(body->interior, hit->distance);
    ty_contact contact = ty_hit_contact(hit, &flight->ray);
    flight->ray = ty_contact_leave(&contact, flight->ray.direction);
    flight->inside = ty_inside_cross(&self->paths->tracer->insides, flight->inside, body);
    launch(self, walker, 1);
}

static void fly(walk *self, ty_walker walker)
{
    const ty_stage *stage = self->paths->stage;
    walker.flight.hidden |= TY_UNSEEN_BY_SCATTERING;
    ty_cast cast = {walker.flight.ray, {0, INFINITY}, walker.flight.hidden};
    ty_hit hit;
    bool met = stage->world->child_count > 0 &&
               ty_solid_nearest(stage->world, &self->paths->tracer->probe, &cast, &hit);
    if (ty_inside_is_clear(walker.flight.inside) &&
        !cross_media(self, &walker, met ? hit.distance : INFINITY))
        return;
    if (met && walker.glow_only)
        pass_surface(self, walker, &hit);
    else if (met)
        meet_surface(self, &walker, &hit);
    else if (!walker.glow_only)
        self->sum += walker.weight * ty_sky_tone(stage->sky, &walker.flight.ray.direction);
}

/* Follows the walkers that were launched, and all their offspring. */
static ty_tone finish(walk *self)
{
    ty_paths *paths = self->paths;
    ty_inside **spare = paths->tracer->insides.spare;
    while (paths->walkers.count > 0)
        fly(self, paths->walkers.items[--paths->walkers.count]);
    paths->tracer->insides.spare = spare;
    return isfinite(ty_tone_norm(self->sum)) ? self->sum : ty_tone_all(0);
}

/* What a scatterer counts for in light that comes along rays, of which its albedo is at most 1. */
static ty_tone diffused(const ty_scatterer *scatterer)
{
    const ty_matter *matter = scatterer->matter;
    ty_tone weight = {0}, most = capped(matter->sigma_s, matter->sigma_t);
    for (int c = 0; c < 3 && matter->diffusing; c++)
        weight[c] = most[c] > 0 ? scatterer->weight[c] * (most[c] / matter->sigma_s[c]) : 0;
    return weight;
}

ty_tone ty_walk_from_vertex(ty_paths *paths, const ty_vertex *vertex, const ty_inside *inside,
                            const ty_offer *lamp, const ty_draw *draw)
{
    double total = 0;
    for (size_t i = 0; i < vertex->count; i++)
        total += ty_tone_norm(diffused(&vertex->scatterers[i]));
    double mark = draw->part * total;
    for (size_t i = 0; i < vertex->count; i++) {
        ty_tone weight = diffused(&vertex->scatterers[i]);
        mark -= ty_tone_norm(weight);
        if (mark >= 0)
            continue;
        walk self = {.paths = paths, .lights = vertex->lights};
        ty_walker walker = walker_along(vertex->ray, inside);
        walker.weight = weight / ty_tone_peak(weight);
        turn(&self, &walker, &vertex->scatterers[i].matter->turner, lamp, draw->turn);
        return finish(&self) * (float)(total / ty_tone_norm(walker.weight));
    }
    return ty_tone_all(0);
}

ty_tone ty_paths_diffuse(ty_tracer *tracer, const ty_flight *flight, const ty_hit *hit)
{
    ty_paths *paths = tracer->paths;
    float scale = ty_tone_peak(ty_spot_albedo(tracer));
    if (!paths->scene->diffusing || scale == 0)
        return ty_tone_all(0);
    ty_contact contact = ty_hit_contact(hit, &flight->ray);
    ty_draw draw = ty_draw_random(paths->rng);
    ty_tally sum = {0};
    for (int i = 0; i < tracer->path_count; i++, ty_draw_advance(&draw)) {
        walk self = {.paths = paths,
                     .lights = &paths->stage->light_sets[ty_surface_of(hit->leaf)->lights]};
        ty_walker walker = leave_diffusely(tracer, flight, &contact, &draw);
        walker.weight /= scale;
        launch(&self, walker, 1);
        ty_tally_add(&sum, finish(&self));
    }
    paths->counts.paths += (size_t)tracer->path_count;
    return ty_tally_mean(&sum, tracer->path_count) * scale;
}
