#include "render/path/walk.h"

#include "render/path/collision.h"
#include "render/scene/fog.h"
#include "render/scene/sky.h"
#include "render/surface/lighting.h"
#include "render/surface/shade.h"
#include "render/surface/shadow_ray.h"

/* A walker plays roulette below this weight, and a light's beam below this part of the light. */
static const float least_weight = 0.75f, least_light = 0.05f;

/* The chance that a turn also aims a walker at a light. */
static const float aim_chance = 0.3f;

/* A walker that no light has reached for so many collisions is deep in a cloud. It aims no others,
 * and looks for lights only this often. */
enum { DEEP = 8 };
static const float deep_light_chance = 0.3f;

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
    ty_rgba sum;
    int aimed;
} walk;

static ty_path_state walker_along(ty_ray ray, const ty_interior_stack *inside)
{
    return (ty_path_state){.state = {.ray = ray, .inside = inside, .weight = 1, .level = 1}};
}

/* `promise` is how much more than usual the walker is likely to find. */
static void launch(walk *self, ty_path_state walker, float promise)
{
    ty_rng *rng = self->paths->rng;
    if (++walker.events > LONG_WALK) {
        float survival = 1 - 1.5f / (float)walker.events;
        walker.weight *= ty_rng_unit(rng) < survival ? 1 / survival : 0;
    }
    if (ty_roulette(rng, &walker.weight, least_weight / promise))
        TY_PUSH(self->paths->arena, self->paths->walkers) = walker;
}

/* A walker that happens to head for a light meets the peak of the phase function at its next
 * collision, which makes most of the noise in a cloud. So a second one is sometimes aimed there,
 * and the two are weighed by Veach's balance heuristic. After Buras and Mayer (2011). */
static void turn(walk *self, const ty_path_state *before, const ty_phase_sampler *turner,
                 const ty_light_candidate *light, const double unit[2])
{
    ty_rng *rng = self->paths->rng;
    ty_vec3 heading = before->state.ray.direction, directions[2];
    bool may_aim =
        light && before->dark < DEEP && turner->peak > least_aimed_peak && self->aimed < MOST_AIMED;
    float chance = may_aim ? aim_chance * (float)ty_min(ty_rgba_peak(before->weight), 1) : 0;
    int count = 0;
    directions[count++] = ty_phase_sample(turner, heading, before->weight, unit);
    if (may_aim && ty_rng_unit(rng) < chance) {
        double aim[2];
        for (int i = 0; i < 2; i++)
            aim[i] = ty_rng_unit(rng);
        directions[count++] = ty_phase_sample(turner, light->direction, before->weight, aim);
        self->aimed++;
    }
    for (int i = 0; i < count; i++) {
        double mu = ty_dot(directions[i], heading);
        float own = ty_phase_pdf(turner, mu, before->weight);
        float aimed =
            may_aim ? ty_phase_pdf(turner, ty_dot(directions[i], light->direction), before->weight)
                    : 0;
        ty_path_state next =
            walker_along((ty_ray){before->state.ray.origin, directions[i]}, before->state.inside);
        next.weight = before->weight * ty_phase_value(turner, mu) / (own + chance * aimed);
        next.events = before->events;
        next.dark = before->dark;
        launch(self, next, 1 + aimed);
    }
}

/* The part of the scattering that comes with as much dimming. */
static ty_rgba capped(ty_rgba scattering, ty_rgba extinction)
{
    for (int c = 0; c < 3; c++)
        scattering[c] = (float)ty_max(ty_min(scattering[c], extinction[c]), 0);
    return scattering;
}

/* Adds the lights' light that a medium scatters at a point of the walker's way. */
static const ty_light_candidate *add_lamplight(walk *self, ty_path_state *walker, ty_vec3 point,
                                               ty_scatterer scatterer, const ty_sample_vector *draw)
{
    if (walker->dark++ >= DEEP) {
        if (ty_rng_unit(self->paths->rng) >= deep_light_chance)
            return NULL;
        scatterer.weight /= deep_light_chance;
    }
    ty_vertex vertex = {{point, walker->state.ray.direction}, &scatterer, 1, self->lights};
    float least = least_light * (float)ty_min(walker->events / 8.0, 1);
    ty_direct_lighting found =
        ty_direct_lighting_sample(self->paths, &vertex, draw, 1, (ty_ray_budget){least, 1});
    self->sum += found.light;
    if (!ty_rgba_is_black(found.light))
        walker->dark = 0;
    return found.chosen;
}

static void scatter(walk *self, ty_path_state *walker, const ty_collision *collision)
{
    const ty_path_medium *matter = collision->matter;
    ty_sample_vector draw = ty_sample_vector_random(self->paths->rng);
    walker->state.ray.origin = ty_ray_at(&walker->state.ray, collision->distance);
    const ty_light_candidate *light = add_lamplight(self, walker, walker->state.ray.origin,
                                                    (ty_scatterer){matter, walker->weight}, &draw);
    self->paths->counts.collisions++;
    if (matter->diffusing)
        turn(self, walker, &matter->turner, light, draw.turn);
}

/* Decides between scattering and going on by their weights, which leaves absorption to the weight:
 * the spectral tracking of Kutz, Habel, Li and Novak (2017). Returns whether the walker scatters.
 */
static bool collide(walk *self, ty_path_state *walker, const ty_collision *collision)
{
    const ty_path_medium *matter = collision->matter;
    ty_rgba extinction = matter->sigma_t * collision->share;
    ty_rgba passed = walker->weight * (1 - extinction), scattered = {0};
    if (matter->diffusing || !walker->radiance_only) {
        ty_rgba scattering = matter->sigma_s * collision->share;
        scattered = walker->weight * capped(scattering, extinction);
        self->sum += walker->weight * matter->emission * collision->share;
        ty_rgba surplus = walker->weight * scattering - scattered;
        if (!ty_rgba_is_black(surplus)) {
            ty_sample_vector draw = ty_sample_vector_random(self->paths->rng);
            add_lamplight(self, walker, ty_ray_at(&walker->state.ray, collision->distance),
                          (ty_scatterer){matter, surplus}, &draw);
        }
    }
    float turning = ty_rgba_norm(scattered), going = ty_rgba_norm(passed), both = turning + going;
    bool scatters = turning > 0 && (going == 0 || ty_rng_unit(self->paths->rng) * both < turning);
    walker->weight = scatters    ? scattered * (both / turning)
                     : going > 0 ? passed * (both / going)
                                 : passed;
    return scatters;
}

/* Takes the walker through fog from one distance on its ray to another. */
static void cross_fog(walk *self, ty_path_state *walker, double start, double end)
{
    const ty_ray *ray = &walker->state.ray;
    ty_segment_radiance integral = ty_fog_radiance(
        self->paths->scene->graph, &(ty_ray){ty_ray_at(ray, start), ray->direction}, end - start);
    if (!walker->radiance_only)
        self->sum += walker->weight * ty_rgba_of(&integral.radiance);
    walker->weight *= ty_rgba_of(&integral.transmittance);
}

/* Returns whether the walker gets as far as `reach`. */
static bool cross_media(walk *self, ty_path_state *walker, double reach)
{
    const float faint = 0.25f; /* Of the weight that it set out with. */
    ty_paths *paths = self->paths;
    bool fogged = paths->scene->graph->fogs.count > 0;
    float least = faint * (float)ty_min(ty_rgba_peak(walker->weight), 1);
    double t = 0;
    ty_collision collision;
    ty_collisions_begin(paths, &walker->state.ray, reach, walker->state.hidden);
    while (ty_collisions_next(paths, &walker->state.ray, walker->weight, &collision)) {
        ty_check_cancel(paths->arena->errors);
        if (fogged)
            cross_fog(self, walker, t, collision.distance);
        t = collision.distance;
        if (collide(self, walker, &collision)) {
            scatter(self, walker, &collision);
            return false;
        }
        if (!ty_roulette(paths->rng, &walker->weight, least) ||
            !isfinite(ty_rgba_norm(walker->weight)))
            return false;
    }
    if (fogged)
        cross_fog(self, walker, t, reach);
    return true;
}

/* The walker that leaves the spot which the tracer has just shaded, by the cosine to the normal of
 * one of its layers. Its weight is that of the layers. */
static ty_path_state leave_diffusely(const ty_tracer *tracer, const ty_ray_state *state,
                                     const ty_contact *contact, const ty_sample_vector *draw)
{
    double total = 0;
    for (size_t i = 0; i < tracer->layers.count; i++)
        total += ty_rgba_norm(ty_layer_albedo(&tracer->layers.items[i]));
    const ty_layer *layer = tracer->layers.items, *last = layer + tracer->layers.count - 1;
    for (double mark = draw->part * total; layer < last; layer++) {
        mark -= ty_rgba_norm(ty_layer_albedo(layer));
        if (mark < 0)
            break;
    }
    ty_vec3 direction = ty_direction_about(layer->normal, sqrt(1 - draw->turn[0]), draw->turn[1]);
    ty_path_state walker = walker_along(ty_contact_leave(contact, direction), state->inside);
    walker.radiance_only = true;
    ty_rgba albedo = ty_layer_albedo(layer);
    if (ty_dot(direction, contact->true_normal) *
            ty_dot(state->ray.direction, contact->true_normal) <
        0)
        walker.weight = albedo * (float)(total / ty_rgba_norm(albedo));
    return walker;
}

/* Adds the surface as the camera would see it, and goes on in one of the ways that leave it. */
static void meet_surface(walk *self, const ty_path_state *walker, const ty_hit *hit)
{
    ty_tracer *tracer = self->paths->tracer;
    tracer->secondary_rays.count = 0;
    self->sum += walker->weight * ty_shade(tracer, &walker->state, hit);
    float total = ty_rgba_norm(ty_interaction_albedo(tracer)), diffuse = total;
    for (size_t i = 0; i < tracer->secondary_rays.count; i++)
        total += ty_rgba_norm(walker->weight * tracer->secondary_rays.items[i].tint);
    ty_sample_vector draw = ty_sample_vector_random(self->paths->rng);
    double mark = draw.light * total;
    ty_path_state next = *walker;
    for (size_t i = 0; i < tracer->secondary_rays.count; i++) {
        const ty_secondary_ray *branch = &tracer->secondary_rays.items[i];
        float norm = ty_rgba_norm(walker->weight * branch->tint);
        mark -= norm;
        if (mark < 0) {
            next.state = branch->state;
            next.weight *= branch->tint * (total / norm);
            launch(self, next, 1);
            return;
        }
    }
    if (diffuse == 0)
        return;
    ty_contact contact = ty_hit_contact(hit, &walker->state.ray);
    next = leave_diffusely(tracer, &walker->state, &contact, &draw);
    next.weight *= walker->weight * (total / diffuse);
    next.events = walker->events;
    launch(self, next, 1);
}

/* A walker that seeks glow goes straight through clear surfaces, like a shadow ray. */
static void pass_surface(walk *self, ty_path_state walker, const ty_hit *hit)
{
    if (hit->leaf->label.opaque)
        return;
    ty_ray_state *state = &walker.state;
    const ty_interior_instance *body = ty_surface_of(hit->leaf)->body;
    ty_rgb passed = ty_hit_passes(hit, &state->ray);
    walker.weight *= ty_rgba_of(&passed);
    if (ty_interior_stack_has(state->inside, body))
        walker.weight *= ty_interior_fade(body->interior, hit->distance);
    ty_contact contact = ty_hit_contact(hit, &state->ray);
    state->ray = ty_contact_leave(&contact, state->ray.direction);
    state->inside =
        ty_interior_stack_cross(&self->paths->tracer->interior_pool, state->inside, body);
    launch(self, walker, 1);
}

static void fly(walk *self, ty_path_state walker)
{
    const ty_render_scene *scene = self->paths->scene;
    walker.state.hidden |= TY_UNSEEN_BY_SCATTERING;
    ty_cast cast = {walker.state.ray, {0, INFINITY}, walker.state.hidden};
    ty_hit hit;
    bool met = scene->world->child_count > 0 &&
               ty_solid_nearest(scene->world, &self->paths->tracer->probe, &cast, &hit);
    if (ty_interior_stack_is_clear(walker.state.inside) &&
        !cross_media(self, &walker, met ? hit.distance : INFINITY))
        return;
    if (met && walker.radiance_only)
        pass_surface(self, walker, &hit);
    else if (met)
        meet_surface(self, &walker, &hit);
    else if (!walker.radiance_only)
        self->sum += walker.weight * ty_sky_radiance(scene->sky, &walker.state.ray.direction);
}

/* Follows the walkers that were launched, and all their offspring. */
static ty_rgba finish(walk *self)
{
    ty_paths *paths = self->paths;
    ty_interior_stack **spare = paths->tracer->interior_pool.spare;
    while (paths->walkers.count > 0)
        fly(self, paths->walkers.items[--paths->walkers.count]);
    paths->tracer->interior_pool.spare = spare;
    return isfinite(ty_rgba_norm(self->sum)) ? self->sum : ty_rgba_all(0);
}

/* What a scatterer counts for in light that comes along rays, of which its albedo is at most 1. */
static ty_rgba diffused(const ty_scatterer *scatterer)
{
    const ty_path_medium *matter = scatterer->matter;
    ty_rgba weight = {0}, most = capped(matter->sigma_s, matter->sigma_t);
    for (int c = 0; c < 3 && matter->diffusing; c++)
        weight[c] = most[c] > 0 ? scatterer->weight[c] * (most[c] / matter->sigma_s[c]) : 0;
    return weight;
}

ty_rgba ty_walk_from_vertex(ty_paths *paths, const ty_vertex *vertex,
                            const ty_interior_stack *inside, const ty_light_candidate *light,
                            const ty_sample_vector *draw)
{
    double total = 0;
    for (size_t i = 0; i < vertex->count; i++)
        total += ty_rgba_norm(diffused(&vertex->scatterers[i]));
    double mark = draw->part * total;
    for (size_t i = 0; i < vertex->count; i++) {
        ty_rgba weight = diffused(&vertex->scatterers[i]);
        mark -= ty_rgba_norm(weight);
        if (mark >= 0)
            continue;
        walk self = {.paths = paths, .lights = vertex->lights};
        ty_path_state walker = walker_along(vertex->ray, inside);
        walker.weight = weight / ty_rgba_peak(weight);
        turn(&self, &walker, &vertex->scatterers[i].matter->turner, light, draw->turn);
        return finish(&self) * (float)(total / ty_rgba_norm(walker.weight));
    }
    return ty_rgba_all(0);
}

ty_rgba ty_walk_from_surface(ty_paths *paths, ty_tracer *tracer, const ty_ray_state *state,
                             const ty_hit *hit)
{
    float scale = ty_rgba_peak(ty_interaction_albedo(tracer));
    if (!paths->shared->diffusing || scale == 0)
        return ty_rgba_all(0);
    ty_contact contact = ty_hit_contact(hit, &state->ray);
    ty_sample_vector draw = ty_sample_vector_random(paths->rng);
    ty_accumulator sum = {0};
    for (int i = 0; i < tracer->path_count; i++, ty_sample_vector_advance(&draw)) {
        walk self = {.paths = paths,
                     .lights = &paths->scene->light_sets[ty_surface_of(hit->leaf)->lights]};
        ty_path_state walker = leave_diffusely(tracer, state, &contact, &draw);
        walker.weight /= scale;
        launch(&self, walker, 1);
        ty_accumulator_add(&sum, finish(&self));
    }
    paths->counts.paths += (size_t)tracer->path_count;
    return ty_accumulator_mean(&sum, tracer->path_count) * scale;
}
