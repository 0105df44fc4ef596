#include "render/path/walk.h"

#include "render/path/collision.h"
#include "render/scene/fog_along.h"
#include "render/scene/sky.h"
#include "render/surface/lighting.h"
#include "render/surface/shade.h"
#include "render/surface/shadow_ray.h"

/* Russian roulette applies to a path below this weight, and to a shadow ray below this part of the
 * light. */
static const float least_weight = 0.75f, least_light = 0.05f;

/* The probability that a scattering event also aims a second path at a light. */
static const float aim_probability = 0.3f;

/* A path that no light has reached for this many collisions is deep in a cloud. It aims no others,
 * and samples the lights only with this probability. */
enum { DEEP = 8 };
static const float deep_light_probability = 0.3f;

/* Phase functions with a lower peak than this need no aimed paths. */
static const float least_aimed_peak = 6;

/* After LONG_WALK events, a path's survival probability falls as their number to the power -1.5. So
 * the mean cost is finite even in an endless medium that absorbs nothing, yet any length is
 * possible. */
enum { LONG_WALK = 1024, MOST_AIMED = 256 };

/* One random walk. Its branches wait on the stack in `paths`. */
typedef struct walk {
    ty_paths *paths;
    unsigned surface_group; /* As for ty_light_shines_on(). */
    ty_rgba sum;
    int aimed;
} walk;

static ty_path_state path_along(ty_ray ray, const ty_interior_stack *inside)
{
    return (ty_path_state){.state = {.ray = ray, .inside = inside, .weight = 1, .level = 1}};
}

/* Pushes a path that survives Russian roulette. `importance` is how much more light than usual it
 * is likely to find. */
static void launch(walk *self, ty_path_state path, float importance)
{
    ty_rng *rng = self->paths->rng;
    if (++path.events > LONG_WALK) {
        float survival = 1 - 1.5f / (float)path.events;
        path.weight *= ty_rng_unit(rng) < survival ? 1 / survival : 0;
    }
    if (ty_roulette(rng, &path.weight, least_weight / importance))
        TY_PUSH(self->paths->arena, self->paths->pending_paths) = path;
}

/* Samples the phase function. A path that happens to head for a light meets the forward peak at its
 * next collision, which causes most of the noise in a cloud. So a second path is sometimes aimed at
 * the light, and the two are weighted by Veach's balance heuristic. After Buras and Mayer
 * (2011). */
static void sample_phase(walk *self, const ty_path_state *before, const ty_phase_sampler *sampler,
                         const ty_light_candidate *light, const double unit[2])
{
    ty_rng *rng = self->paths->rng;
    ty_vec3 heading = before->state.ray.direction, directions[2];
    bool may_aim = light && before->unlit_collisions < DEEP && sampler->peak > least_aimed_peak &&
                   self->aimed < MOST_AIMED;
    float probability =
        may_aim ? aim_probability * (float)ty_min(ty_rgba_peak(before->weight), 1) : 0;
    int count = 0;
    directions[count++] = ty_phase_sample(sampler, heading, before->weight, unit);
    if (may_aim && ty_rng_unit(rng) < probability) {
        double aim[2];
        for (int i = 0; i < 2; i++)
            aim[i] = ty_rng_unit(rng);
        directions[count++] = ty_phase_sample(sampler, light->direction, before->weight, aim);
        self->aimed++;
    }
    for (int i = 0; i < count; i++) {
        double mu = ty_dot(directions[i], heading);
        float own = ty_phase_pdf(sampler, mu, before->weight);
        float aimed =
            may_aim ? ty_phase_pdf(sampler, ty_dot(directions[i], light->direction), before->weight)
                    : 0;
        ty_path_state next =
            path_along((ty_ray){before->state.ray.origin, directions[i]}, before->state.inside);
        next.weight = before->weight * ty_phase_value(sampler, mu) / (own + probability * aimed);
        next.events = before->events;
        next.unlit_collisions = before->unlit_collisions;
        launch(self, next, 1 + aimed);
    }
}

/* Clamps the scattering to the extinction, so that the albedo is at most 1. */
static ty_rgba capped(ty_rgba scattering, ty_rgba extinction)
{
    for (int c = 0; c < 3; c++)
        scattering[c] = (float)ty_max(ty_min(scattering[c], extinction[c]), 0);
    return scattering;
}

/* Next-event estimation: adds the direct light that a medium scatters at a point of the path. */
static const ty_light_candidate *add_direct_light(walk *self, ty_path_state *path, ty_vec3 point,
                                                  ty_scatterer scatterer,
                                                  const ty_sample_vector *sample)
{
    if (path->unlit_collisions++ >= DEEP) {
        if (ty_rng_unit(self->paths->rng) >= deep_light_probability)
            return NULL;
        scatterer.weight /= deep_light_probability;
    }
    unsigned own = scatterer.path_medium->medium->container->light_group;
    ty_vertex vertex = {{point, path->state.ray.direction},
                        &scatterer,
                        1,
                        self->paths->scene->light_sets[own != 0 ? own : self->surface_group],
                        self->surface_group};
    float least = least_light * (float)ty_min(path->events / 8.0, 1);
    ty_direct_lighting found =
        ty_direct_lighting_sample(self->paths, &vertex, sample, 1, (ty_ray_budget){least, 1});
    self->sum += found.light;
    if (!ty_rgba_is_black(found.light))
        path->unlit_collisions = 0;
    return found.chosen;
}

static void scatter(walk *self, ty_path_state *path, const ty_collision *collision)
{
    const ty_path_medium *path_medium = collision->path_medium;
    ty_sample_vector sample = ty_sample_vector_random(self->paths->rng);
    path->state.ray.origin = ty_ray_at(&path->state.ray, collision->distance);
    const ty_light_candidate *light = add_direct_light(
        self, path, path->state.ray.origin, (ty_scatterer){path_medium, path->weight}, &sample);
    self->paths->counts.collisions++;
    if (path_medium->multiple_scattering)
        sample_phase(self, path, &path_medium->phase_sampler, light, sample.turn);
}

/* Chooses between scattering and a null collision by their weights, and leaves absorption to the
 * weight: the spectral tracking of Kutz, Habel, Li and Novak (2017). Returns whether the path
 * scatters. */
static bool collide(walk *self, ty_path_state *path, const ty_collision *collision)
{
    const ty_path_medium *path_medium = collision->path_medium;
    ty_rgba extinction = path_medium->sigma_t * collision->weight;
    ty_rgba transmitted = path->weight * (1 - extinction), scattered = {0};
    if (path_medium->multiple_scattering || !path->media_only) {
        ty_rgba scattering = path_medium->sigma_s * collision->weight;
        scattered = path->weight * capped(scattering, extinction);
        self->sum += path->weight * path_medium->emission * collision->weight;
        ty_rgba surplus = path->weight * scattering - scattered;
        if (!ty_rgba_is_black(surplus)) {
            ty_sample_vector sample = ty_sample_vector_random(self->paths->rng);
            add_direct_light(self, path, ty_ray_at(&path->state.ray, collision->distance),
                             (ty_scatterer){path_medium, surplus}, &sample);
        }
    }
    float turning = ty_rgba_norm(scattered), going = ty_rgba_norm(transmitted),
          both = turning + going;
    bool scatters = turning > 0 && (going == 0 || ty_rng_unit(self->paths->rng) * both < turning);
    path->weight = scatters    ? scattered * (both / turning)
                   : going > 0 ? transmitted * (both / going)
                               : transmitted;
    return scatters;
}

/* Applies the fog up to a distance along the path's ray. `crossed` is the part of it that has been
 * applied already, and is brought up to date. */
static void cross_fog(walk *self, ty_path_state *path, ty_segment_radiance *crossed, double t)
{
    ty_segment_radiance fog =
        ty_fog_along(self->paths->scene->graph, &(ty_segment){.ray = path->state.ray}, t, NULL);
    for (int c = 0; c < 3; c++) {
        float before = crossed->transmittance.at[c];
        float unfogged = before != 0 ? path->weight[c] / before : 0;
        if (!path->media_only)
            self->sum[c] += unfogged * (fog.radiance.at[c] - crossed->radiance.at[c]);
        path->weight[c] = unfogged * fog.transmittance.at[c];
    }
    *crossed = fog;
}

/* Returns whether the path gets as far as `reach`. */
static bool cross_media(walk *self, ty_path_state *path, double reach)
{
    const float faint = 0.25f; /* The threshold for roulette, relative to the initial weight. */
    ty_paths *paths = self->paths;
    bool fogged = ty_scene_has_fog(paths->scene->graph);
    float least = faint * (float)ty_min(ty_rgba_peak(path->weight), 1);
    ty_segment_radiance fog = {.transmittance = ty_rgb_all(1)};
    ty_collision collision;
    ty_collisions_begin(paths, &path->state.ray, reach, path->state.hidden);
    while (ty_collisions_next(paths, &path->state.ray, path->weight, &collision)) {
        ty_check_cancel(paths->arena->errors);
        if (fogged)
            cross_fog(self, path, &fog, collision.distance);
        if (collide(self, path, &collision)) {
            scatter(self, path, &collision);
            return false;
        }
        if (!ty_roulette(paths->rng, &path->weight, least) || !isfinite(ty_rgba_norm(path->weight)))
            return false;
    }
    if (fogged)
        cross_fog(self, path, &fog, reach);
    return true;
}

/* Samples a diffuse bounce from the surface just shaded: picks a layer by its albedo, and a
 * cosine-weighted direction about its normal. */
static ty_path_state leave_diffusely(const ty_tracer *tracer, const ty_ray_state *state,
                                     const ty_contact *contact, const ty_sample_vector *sample)
{
    double total = 0;
    for (size_t i = 0; i < tracer->layers.count; i++)
        total += ty_rgba_norm(ty_layer_albedo(&tracer->layers.items[i]));
    const ty_layer *layer = tracer->layers.items, *last = layer + tracer->layers.count - 1;
    for (double target = sample->part * total; layer < last; layer++) {
        target -= ty_rgba_norm(ty_layer_albedo(layer));
        if (target < 0)
            break;
    }
    ty_vec3 direction =
        ty_direction_about(layer->normal, sqrt(1 - sample->turn[0]), sample->turn[1]);
    ty_path_state path = path_along(ty_contact_leave(contact, direction), state->inside);
    path.media_only = true;
    ty_rgba albedo = ty_layer_albedo(layer);
    if (ty_dot(direction, contact->true_normal) *
            ty_dot(state->ray.direction, contact->true_normal) <
        0)
        path.weight = albedo * (float)(total / ty_rgba_norm(albedo));
    return path;
}

/* Adds the surface's shaded radiance, and continues along one of its secondary rays or
 * diffusely. */
static void meet_surface(walk *self, const ty_path_state *path, const ty_hit *hit)
{
    ty_tracer *tracer = self->paths->tracer;
    tracer->secondary_rays.count = 0;
    self->sum += path->weight * ty_shade(tracer, &path->state, hit);
    float total = ty_rgba_norm(ty_interaction_albedo(tracer)), diffuse = total;
    for (size_t i = 0; i < tracer->secondary_rays.count; i++)
        total += ty_rgba_norm(path->weight * tracer->secondary_rays.items[i].tint);
    ty_sample_vector sample = ty_sample_vector_random(self->paths->rng);
    double target = sample.light * total;
    ty_path_state next = *path;
    for (size_t i = 0; i < tracer->secondary_rays.count; i++) {
        const ty_secondary_ray *secondary = &tracer->secondary_rays.items[i];
        float norm = ty_rgba_norm(path->weight * secondary->tint);
        target -= norm;
        if (target < 0) {
            next.state = secondary->state;
            next.weight *= secondary->tint * (total / norm);
            launch(self, next, 1);
            return;
        }
    }
    if (diffuse == 0)
        return;
    ty_contact contact = ty_hit_contact(hit, &path->state.ray);
    next = leave_diffusely(tracer, &path->state, &contact, &sample);
    next.weight *= path->weight * (total / diffuse);
    next.events = path->events;
    launch(self, next, 1);
}

/* A path that collects only the media's light goes straight through clear surfaces, like a shadow
 * ray. */
static void pass_surface(walk *self, ty_path_state path, const ty_hit *hit)
{
    if (hit->leaf->label.opaque)
        return;
    ty_ray_state *state = &path.state;
    const ty_interior_instance *instance = ty_surface_of(hit->leaf)->instance;
    ty_rgb transmitted = ty_hit_transmittance(hit, &state->ray);
    path.weight *= ty_rgba_of(&transmitted);
    if (ty_interior_stack_has(state->inside, instance))
        path.weight *= ty_interior_fade(instance->interior, hit->distance);
    ty_contact contact = ty_hit_contact(hit, &state->ray);
    state->ray = ty_contact_leave(&contact, state->ray.direction);
    state->inside =
        ty_interior_stack_cross(&self->paths->tracer->interior_pool, state->inside, instance);
    launch(self, path, 1);
}

static void trace_path(walk *self, ty_path_state path)
{
    const ty_render_scene *scene = self->paths->scene;
    path.state.hidden |= TY_HIDDEN_FROM_INDIRECT;
    ty_cast cast = {path.state.ray, {0, INFINITY}, path.state.hidden};
    ty_hit hit;
    bool met = scene->world->child_count > 0 &&
               ty_solid_nearest(scene->world, &self->paths->tracer->probe, &cast, &hit);
    if (ty_interior_stack_is_clear(path.state.inside) &&
        !cross_media(self, &path, met ? hit.distance : INFINITY))
        return;
    if (met && path.media_only)
        pass_surface(self, path, &hit);
    else if (met)
        meet_surface(self, &path, &hit);
    else if (!path.media_only)
        self->sum += path.weight * ty_sky_radiance(scene->sky, &path.state.ray.direction);
}

/* Follows the paths on the stack, and all that they spawn. */
static ty_rgba finish(walk *self)
{
    ty_paths *paths = self->paths;
    ty_interior_stack **spare = paths->tracer->interior_pool.spare;
    while (paths->pending_paths.count > 0)
        trace_path(self, paths->pending_paths.items[--paths->pending_paths.count]);
    paths->tracer->interior_pool.spare = spare;
    return isfinite(ty_rgba_norm(self->sum)) ? self->sum : ty_rgba_all(0);
}

/* A scatterer's weight for indirect light, for which its albedo is at most 1. */
static ty_rgba indirect_weight(const ty_scatterer *scatterer)
{
    const ty_path_medium *path_medium = scatterer->path_medium;
    ty_rgba weight = {0}, most = capped(path_medium->sigma_s, path_medium->sigma_t);
    for (int c = 0; c < 3 && path_medium->multiple_scattering; c++)
        weight[c] = most[c] > 0 ? scatterer->weight[c] * (most[c] / path_medium->sigma_s[c]) : 0;
    return weight;
}

ty_rgba ty_walk_from_vertex(ty_paths *paths, const ty_vertex *vertex,
                            const ty_interior_stack *inside, const ty_light_candidate *light,
                            const ty_sample_vector *sample)
{
    double total = 0;
    for (size_t i = 0; i < vertex->count; i++)
        total += ty_rgba_norm(indirect_weight(&vertex->scatterers[i]));
    double target = sample->part * total;
    for (size_t i = 0; i < vertex->count; i++) {
        ty_rgba weight = indirect_weight(&vertex->scatterers[i]);
        target -= ty_rgba_norm(weight);
        if (target >= 0)
            continue;
        walk self = {.paths = paths, .surface_group = vertex->surface_group};
        ty_path_state path = path_along(vertex->ray, inside);
        path.weight = weight / ty_rgba_peak(weight);
        sample_phase(&self, &path, &vertex->scatterers[i].path_medium->phase_sampler, light,
                     sample->turn);
        return finish(&self) * (float)(total / ty_rgba_norm(path.weight));
    }
    return ty_rgba_all(0);
}

ty_rgba ty_walk_from_surface(ty_paths *paths, ty_tracer *tracer, const ty_ray_state *state,
                             const ty_hit *hit)
{
    float scale = ty_rgba_peak(ty_interaction_albedo(tracer));
    if (!paths->shared->multiple_scattering || scale == 0)
        return ty_rgba_all(0);
    ty_contact contact = ty_hit_contact(hit, &state->ray);
    ty_sample_vector sample = ty_sample_vector_random(paths->rng);
    ty_accumulator sum = {0};
    for (int i = 0; i < tracer->path_count; i++, ty_sample_vector_advance(&sample)) {
        walk self = {.paths = paths, .surface_group = ty_surface_of(hit->leaf)->lights};
        ty_path_state path = leave_diffusely(tracer, state, &contact, &sample);
        path.weight /= scale;
        launch(&self, path, 1);
        ty_accumulator_add(&sum, finish(&self));
    }
    paths->counts.paths += (size_t)tracer->path_count;
    return ty_accumulator_mean(&sum, tracer->path_count) * scale;
}
