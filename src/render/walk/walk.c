#include "render/walk/walk.h"

#include "render/sampling/bounce.h"
#include "render/scene/fog_along.h"
#include "render/scene/sky.h"
#include "render/surface/shade.h"
#include "render/walk/aim.h"
#include "render/walk/sphere_step.h"
#include "render/walk/voxel_cursor.h"

/* Russian roulette applies to a walk below this weight. */
static const float least_weight = 0.3f;

/* Below this mean cosine to its first direction, a walk has nearly forgotten that. */
static const float deep_memory = 0.5f;

/* A walk is split into no parts smaller than this. */
static const float least_share = 1e-4f;

/* After this many events, a walk's survival probability falls as their number to the power -1.5. So
 * the mean cost is finite even in an endless medium that absorbs nothing. */
enum { LONG_WALK = 4096 };

/* Glows are aimed at from this many of a walk's first events. */
enum { AIMED_EVENTS = 3 };

/* A flight first looks for surfaces only this many times as far as it would go in even density. */
static const double first_reach = 2;

typedef struct walk {
    ty_walker *walker;
    const ty_walk_start *start;
    const ty_walk_medium *home; /* See ty_walk_score; NULL once the walk has met a surface. */
    ty_walk_score score;

    ty_ray_state state;

    ty_rgba weight;
    uint64_t seed;
    ty_rng rng;
    unsigned events;
    float share;   /* Of the first walk's weight, once that has been split. */
    float deepest; /* The radius of its largest sphere step. */
    ty_voxel_cursor cursor;
    float rate; /* Of collisions where the next flight starts; 0 if it is likely to be long. */

    float memory;   /* The mean cosine between its first direction and its present one. */
    float unturned; /* The probability that only forward peaks have turned it. */

    float width; /* Of its next flight; see walk_medium.h. */

    /* It left a surface diffusely, and collects only the light of multiply scattering media. */
    bool media_only;

    bool is_dark; /* No light has reached it yet. */

    /* The clear sky's light along its ray is in the score, so it seeks only the difference. */
    bool is_relative;
} walk;

static void next_event(walk *self)
{
    self->rng.state = self->seed + 0xd1b54a32d192ed03u * ++self->events;
    if (self->events > LONG_WALK) {
        float survival = 1 - 1.5f / (float)self->events;
        self->weight *= ty_rng_unit(&self->rng) < survival ? 1 / survival : 0;
    }
}

/* A lobe may be as wide as the blur that the walk has gathered already, times the scene's
 * `scaling`. */
static float next_width(const walk *self)
{
    const ty_walk_scene *shared = self->walker->shared;
    float blur = shared->scaling * (1 - self->memory);
    return blur < shared->widest * self->memory ? blur / self->memory : shared->widest;
}

/* What a sun would give in the clear sky, where only the air and the ground are in its way. */
static ty_rgba clear_sunlight(const ty_clear_sky *sky, ty_vec3 point, const ty_chosen_light *chosen,
                              const ty_media_shadow *shadow)
{
    return ty_clear_sky_is_above_ground(sky, &(ty_ray){point, chosen->to_light.direction})
               ? ty_beer_transmittance(shadow->air)
               : ty_rgba_all(0);
}

static ty_rgba *diffuse_score(walk *self)
{
    return ty_rgba_is_black(self->score.deep_weight) ? &self->score.diffuse : &self->score.deep;
}

/* A lamp's light has no bound near it. So within a ball that is small beside the way that the walk
 * has come, it is replaced by a sample of its mean over the ball, which keeps its energy. */
static ty_rgba softened(walk *self, const ty_walk_vertex *vertex, const ty_chosen_light *chosen)
{
    const ty_light *lamp = chosen->light->light;
    if (!lamp->fades || lamp->directional)
        return ty_rgba_all(1);
    double radius =
        self->walker->shared->scaling *
        ty_min(ty_length(ty_sub(lamp->source.position, self->start->ray.origin)), 4 / self->rate);
    if (chosen->to_light.distance >= radius || radius < 2 * lamp->source.fade_distance)
        return ty_rgba_all(1);
    double part = ty_rng_unit(&self->rng);
    ty_light_sample instead = {chosen->to_light.direction, part * radius};
    double change = 3 * part * part * ty_light_strength(lamp, vertex->ray.origin, &instead) /
                    ty_light_strength(lamp, vertex->ray.origin, &chosen->to_light);
    return ty_rgba_all(
        (float)(change * exp(self->rate * (chosen->to_light.distance - instead.distance))));
}

static void add_light(walk *self, const ty_walk_vertex *vertex, const ty_chosen_light *chosen,
                      ty_rgba weight)
{
    const ty_clear_sky *sky = self->walker->shared->clear_sky;
    bool is_sun = ty_clear_sky_has_sun(sky, chosen->light->light);
    ty_rgba passed;
    ty_cursor_shadow cached;
    if (self->cursor.volume &&
        ty_voxel_cursor_shadow(&self->cursor, self->walker, chosen, self->width, &cached)) {
        passed =
            cached.rest *
            ty_beer_transmittance(ty_walk_medium_sigma_t(self->cursor.volume->medium, self->width) *
                                  cached.column);
    } else {
        ty_light_shadow shadow =
            ty_light_shadow_find(self->walker, vertex->ray.origin, chosen, self->width);
        passed = ty_light_shadow_passed(&shadow);
        self->walker->counts.shadow_rays++;
        if (is_sun && self->is_relative)
            passed -= clear_sunlight(sky, vertex->ray.origin, chosen, &shadow.media);
    }
    ty_rgba light = weight * passed * softened(self, vertex, chosen) *
                    ty_unshadowed_source(vertex, chosen) * self->share;
    self->is_dark &= ty_rgba_peak(passed) < 0.01f;
    if (self->home && vertex->medium == self->home->medium) {
        self->score.forward += light * self->unturned;
        *diffuse_score(self) += light * (1 - self->unturned);
    } else {
        *(is_sun ? &self->score.sunlit : &self->score.other) += light;
    }
}

static void turn(walk *self, const ty_phase_sampler *sampler, ty_aim aim, double unit[2])
{
    ty_ray *ray = &self->state.ray;
    const ty_volumes *volumes = self->walker->shared->volumes;
    if (self->events < AIMED_EVENTS && volumes->glows.count > 0)
        ty_aim_at_glow(&aim, volumes, ray->origin, ty_rng_unit(&self->rng));
    ty_vec3 direction;
    if (!ty_aim_sample(&aim, unit, &direction))
        direction = ty_phase_sample(sampler, ray->direction, self->weight, unit);
    float importance = 1;
    if (aim.light_probability + aim.glow_probability > 0 || sampler->table) {
        double mu = ty_dot(direction, ray->direction);
        float natural = ty_phase_pdf(sampler, mu, self->weight);
        self->weight *= ty_phase_value(sampler, mu) / ty_aim_pdf(&aim, direction, natural);
        importance = ty_aim_pdf(&aim, direction, 1);
    }
    *ray = (ty_ray){ray->origin, direction};
    self->state = ty_path_ray(*ray, self->state.inside);
    ty_roulette(&self->rng, &self->weight, least_weight / fmaxf(importance, 1));
}

static void turn_widely(walk *self, ty_wide_lobe lobe, const double unit[2])
{
    ty_ray ray = self->state.ray;
    ray.direction =
        ty_direction_about(ray.direction, ty_wide_lobe_cosine(lobe, (float)unit[0]), unit[1]);
    self->state = ty_path_ray(ray, self->state.inside);
    ty_roulette(&self->rng, &self->weight, least_weight);
}

/* The next collision is likely to be in the same medium. After one in thin air, it may be in any.
 */
static ty_aim aim_from(const walk *self, const ty_walk_medium *medium,
                       const ty_chosen_light *chosen)
{
    ty_aim aim = {0};
    const ty_phase_sampler *lobe =
        self->rate > 0 ? &medium->phase : self->walker->shared->volumes->sharpest;
    if (chosen->light && ty_walk_medium_unturned(medium, self->width) == 0 &&
        (self->rate > 0 || self->width == 0))
        ty_aim_at_light(&aim, chosen->to_light.direction, lobe);
    return aim;
}

static ty_walk_vertex vertex_of(const walk *self, const ty_walk_medium *medium, ty_vec3 point)
{
    return (ty_walk_vertex){{point, self->state.ray.direction},
                            medium->medium,
                            .surface_group = self->start->surface_group};
}

static ty_walk_score finish(walk *self);

static void turn_evenly(walk *self)
{
    self->state = ty_path_ray((ty_ray){self->state.ray.origin, ty_rng_direction(&self->rng)},
                              self->state.inside);
}

/* Few walks get deep, and one that has found no light yet may find all of it there. So it is split
 * in two each time that it doubles its depth. */
static void split(walk *self)
{
    walk twin = *self;
    twin.score = (ty_walk_score){0};
    twin.home = self->home = NULL;
    twin.seed = ty_mix(self->rng.state);
    twin.share = self->share /= 2;
    next_event(&twin);
    turn_evenly(&twin);
    ty_walk_score found = finish(&twin);
    self->score.sunlit += found.sunlit;

    self->score.other += found.other;
}

/* Returns whether the walk has moved. It has then forgotten its direction. */
static bool diffuse(walk *self, const ty_volume *volume, ty_walk_vertex vertex, float g)
{
    /* The direction that it arrived in would carry it this much farther. */
    vertex.ray.origin =
        ty_ray_at(&vertex.ray, g / ty_walk_medium_rate(volume->medium, TY_ISOTROPIC));
    for (bool moved = false;; moved = true) {
        ty_sphere_step step =
            ty_sphere_step_from(self->walker->shared, volume, &vertex, &self->rng);
        if (step.radius == 0 || ty_rgba_is_black(self->weight))
            return moved;
        self->walker->counts.collisions++;
        self->score.other += self->weight * step.light * self->share;
        self->weight *= step.weight;
        self->state.ray.origin = vertex.ray.origin = step.end;
        next_event(self);
        ty_roulette(&self->rng, &self->weight, least_weight);
        if (step.radius > 2 * self->deepest && self->share > least_share) {
            self->deepest = step.radius;
            if (self->is_dark)
                split(self);
        }
    }
}

static void scatter(walk *self, const ty_walk_medium *medium, ty_vec3 point, float rate)
{
    ty_walk_vertex vertex = vertex_of(self, medium, point);
    float width = ty_walk_medium_width(medium, self->width);
    bool is_scaled = width > 1 - medium->g;
    if (is_scaled)
        vertex.lobe = ty_wide_lobe_of(width, medium->ratio);
    else if (medium->medium->delta.g > 1 - self->width / 4 && medium->g == 0)
        vertex.lobe = ty_wide_lobe_of(fminf(self->width / 4, ty_wide_lobe_widest(medium->ratio)),
                                      medium->ratio);
    float g = is_scaled ? 1 - width : medium->medium->delta.g;
    self->walker->counts.collisions++;
    self->state.ray.origin = point;
    self->media_only = false;
    const ty_volume *volume = self->walker->shared->volumes->by_medium[medium->medium->number];
    if (!self->cursor.volume)
        ty_voxel_cursor_start(&self->cursor, volume, point);
    self->rate = volume->kind == TY_VOLUME_AIR ? 0 : rate * (1 - g);
    self->memory *= fmaxf(g, 0);
    self->unturned *= g * g;
    self->width = next_width(self);
    self->rate /= ty_walk_medium_width(medium, self->width);

    next_event(self);
    double unit[] = {ty_rng_unit(&self->rng), 0};
    unit[1] = ty_rng_unit(&self->rng);
    ty_chosen_light chosen = ty_choose_light(self->walker, &vertex, &self->rng);
    if (chosen.light)
        add_light(self, &vertex, &chosen, self->weight);
    if (medium == self->home && self->memory < deep_memory &&
        ty_rgba_is_black(self->score.deep_weight)) {
        self->score.deep_point = point;
        self->score.deep_weight = self->weight * self->share;
    }
    if (volume->obstacles && self->memory < deep_memory && diffuse(self, volume, vertex, g))
        turn_evenly(self);
    else if (is_scaled)
        turn_widely(self, vertex.lobe, unit);
    else
        turn(self, &medium->phase, aim_from(self, medium, &chosen), unit);
}

/* Adds what a medium emits, and what it scatters of the lights without the walk going on. */
static void add_own_light(walk *self, const ty_walk_medium *medium, ty_rgba weight, ty_vec3 point)
{
    if (self->media_only && medium->medium->orders == TY_ORDERS_ONE)
        return;
    *(self->home ? diffuse_score(self) : &self->score.other) +=
        weight * medium->emission * self->share;
    if (ty_rgba_is_black(medium->single))
        return;
    ty_walk_vertex vertex = vertex_of(self, medium, point);
    ty_chosen_light chosen = ty_choose_light(self->walker, &vertex, &self->rng);
    if (chosen.light)
        add_light(self, &vertex, &chosen, weight * medium->single);
}

/* Chooses between the media's scattering and a null collision by their weights, and leaves
 * absorption to the weight (Kutz, Habel, Li and Novak 2017). Returns the medium that scatters, or
 * NULL. */
static const ty_walk_medium *collide(walk *self, ty_vec3 point, ty_constituent *media, size_t count,
                                     float rate)
{
    ty_rgba passed = self->weight;
    float turning = 0;
    for (ty_constituent *own = media; own < media + count; own++) {
        const ty_walk_medium *medium = own->medium;
        ty_rgba weight = self->weight * own->density / rate;
        if (medium->least_rate > 0)
            add_own_light(self, medium, weight, point);
        ty_rgba unturned = medium->multiple * ty_walk_medium_unturned(medium, self->width);
        passed -= weight * (medium->sigma_t - unturned);
        own->density = weight * (medium->multiple - unturned);
        turning += ty_rgba_norm(own->density);
    }
    float total = turning + ty_rgba_norm(passed), target = total * (float)ty_rng_unit(&self->rng);
    for (const ty_constituent *own = media; own < media + count; own++) {
        target -= ty_rgba_norm(own->density);
        if (target < 0) {
            self->weight = own->density * (total / ty_rgba_norm(own->density));
            return own->medium;
        }
    }
    self->weight = total > turning ? passed * (total / (total - turning)) : ty_rgba_all(0);
    return NULL;
}

static void cross_fog(walk *self, ty_segment_radiance *crossed, double t)
{
    const ty_scene *graph = self->walker->shared->scene->graph;
    if (!ty_scene_has_fog(graph))
        return;
    ty_rgba light = ty_cross_fog(graph, &self->state.ray, t, crossed, &self->weight);
    self->score.other += self->media_only ? ty_rgba_all(0) : light * self->share;
}

/* A flight in progress. */
typedef struct leg {
    float depth; /* The optical depth to its next tentative collision. */
    ty_segment_radiance fog;
} leg;

/* Returns whether the walk gets as far as `limit`. If not, it has scattered or ended. */
static bool cross_media(walk *self, leg *own, double limit)
{
    ty_flight *flight = &self->walker->flight;
    while (ty_flight_advance(flight, &own->depth, limit)) {
        ty_vec3 point = ty_ray_at(&flight->ray, flight->t);
        cross_fog(self, &own->fog, flight->t);
        float before = ty_rgba_peak(self->weight);
        ty_flight_look_around(flight);
        const ty_walk_medium *medium = collide(self, point, flight->constituents.items,
                                               flight->constituents.count, flight->rate);
        if (medium) {
            scatter(self, medium, point, flight->rate);
            return false;
        }
        if (!ty_roulette(&self->rng, &self->weight, least_weight * fminf(before, 1) / 2))
            return false;
        own->depth = (float)ty_rng_gap(&self->rng);
        ty_check_cancel(self->walker->tracer->arena->errors);
    }
    cross_fog(self, &own->fog, limit);
    return true;
}

/* For a flight that meets no surface: where it has left all but the clear sky's air, or INFINITY if
 * the clear sky does not hold for the rest of it. */
static double start_of_open_sky(const walk *self)
{
    const ty_walk_scene *shared = self->walker->shared;
    const ty_flight *flight = &self->walker->flight;
    if (!shared->clear_sky || ty_scene_has_fog(shared->scene->graph))
        return INFINITY;
    double t = 0;
    for (const ty_passage *own = flight->passages.items; own < TY_END(flight->passages); own++)
        t = own->volume != shared->clear_sky->volume ? ty_max(t, own->along.high) : t;
    ty_ray rest = {ty_ray_at(&flight->ray, t), flight->ray.direction};
    return ty_clear_sky_is_above_ground(shared->clear_sky, &rest) ? t : INFINITY;
}

/* The clear sky is a control variate: it is added where the open sky begins, and taken away again
 * where the walk turns to something else. */
static void set_relative(walk *self, bool is_relative, double t)
{
    if (self->is_relative == is_relative)
        return;
    ty_ray rest = {ty_ray_at(&self->state.ray, t), self->state.ray.direction};
    ty_rgba light =
        self->weight * self->share * ty_clear_sky_radiance(self->walker->shared->clear_sky, &rest);
    self->score.sunlit += is_relative ? light : -light;
    self->is_relative = is_relative;
}

static void go_on_from(walk *self, ty_bounce bounce)
{
    self->state = bounce.state;
    self->weight *= bounce.weight;
    self->rate = 0;
    if (bounce.is_diffuse) {
        self->media_only = true;
        self->home = NULL;
        self->memory = 0.5f;
        self->width = 0;
    }
    ty_roulette(&self->rng, &self->weight, least_weight);
}

static void meet_surface(walk *self, const ty_hit *hit)
{
    ty_walker *walker = self->walker;
    ty_tracer *tracer = walker->tracer;
    next_event(self);
    if (self->media_only) {
        go_on_from(self, ty_bounce_through(tracer, &self->state, hit));
        return;
    }
    tracer->secondary_rays.count = 0;
    tracer->rng = ty_rng_seed(self->rng.state);
    walker->sunlight = walker->all_light = 0;
    ty_rgba light = self->weight * self->share * ty_shade(tracer, &self->state, hit);
    float sunlit = walker->all_light > 0 ? walker->sunlight / walker->all_light : 0;
    self->score.sunlit += light * sunlit;
    self->score.other += light * (1 - sunlit);
    ty_sample_vector sample = ty_sample_vector_random(&self->rng);
    go_on_from(self, ty_bounce_sample(tracer, &self->state, hit, self->weight, &sample));
}

/* Flies as far as `reach`, and returns false if anything happens before that. */
static bool fly_within(walk *self, leg *own, double reach)
{
    ty_walker *walker = self->walker;
    const ty_solid *world = walker->shared->scene->world;
    ty_cast cast = {self->state.ray, {0, reach}, self->state.hidden |= TY_HIDDEN_FROM_INDIRECT};
    ty_hit hit;
    bool met =
        world->child_count > 0 && ty_solid_nearest(world, &walker->tracer->probe, &cast, &hit);
    reach = met ? hit.distance : reach;
    bool is_clear = ty_interior_stack_is_clear(self->state.inside);
    walker->flight.ray = cast.ray;
    walker->flight.width = self->width;
    ty_flight_begin(&walker->flight, is_clear ? reach : 0, cast.hidden);
    double open = isinf(reach) && is_clear ? start_of_open_sky(self) : INFINITY;
    set_relative(self, self->is_relative && open == 0, 0);
    if (isfinite(open)) {
        if (!cross_media(self, own, open))
            return false;
        set_relative(self, true, open);
    }
    if (is_clear && !cross_media(self, own, reach))
        return false;
    if (met)
        meet_surface(self, &hit);
    return !met;
}

/* Returns false if the walk has scattered or ended before the cursor gave up. */
static bool fly_by_cursor(walk *self, leg *own)
{
    const ty_volume *volume = self->cursor.volume;
    const ty_walk_medium *medium = volume->medium;
    ty_ray *ray = &self->state.ray;
    for (float rate = ty_walk_medium_rate(medium, self->width);;) {
        float length = ty_voxel_cursor_fly(&self->cursor, ray->direction, rate, &own->depth);
        ray->origin = ty_ray_at(ray, length);
        self->weight /= 1 + volume->air_absorption * length;
        if (!self->cursor.volume)
            return true;
        if (collide(self, ray->origin, &(ty_constituent){medium, ty_rgba_all(1)}, 1, rate)) {
            scatter(self, medium, ray->origin, rate * self->cursor.density);
            return false;
        }
        if (!ty_roulette(&self->rng, &self->weight, least_weight / 8))
            return false;
        own->depth = (float)ty_rng_gap(&self->rng);
    }
}

static void fly(walk *self)
{
    const ty_segment_radiance no_fog = {.transmittance = ty_rgb_all(1)};

    ty_rng rng = {self->seed - 0xd1b54a32d192ed03u * (self->events + 1)};
    leg own = {(float)ty_rng_gap(&rng), no_fog};
    if (self->cursor.volume && !fly_by_cursor(self, &own))
        return;
    if (self->rate > 0) {
        double reach = first_reach * (own.depth + 1) / self->rate;
        if (!fly_within(self, &own, reach))
            return;
        self->state.ray.origin = ty_ray_at(&self->state.ray, reach);
        own.fog = no_fog;
    }
    if (!fly_within(self, &own, INFINITY))
        return;
    if (!self->media_only)
        self->score.other +=
            self->weight * self->share *
            ty_sky_radiance(self->walker->shared->scene->sky, &self->state.ray.direction);
    self->weight = ty_rgba_all(0);
}

static ty_walk_score finish(walk *self)
{
    ty_tracer *tracer = self->walker->tracer;
    ty_interior_stack **spare = tracer->interior_pool.spare;
    while (!ty_rgba_is_black(self->weight) && isfinite(ty_rgba_norm(self->weight)))
        fly(self);
    tracer->interior_pool.spare = spare;
    self->walker->counts.walks++;
    const ty_walk_score *score = &self->score;
    return isfinite(ty_rgba_norm(score->forward + score->diffuse + score->deep + score->sunlit +
                                 score->other))
               ? *score
               : (ty_walk_score){0};
}

static walk walk_from(ty_walker *walker, const ty_walk_start *start, ty_ray ray)
{
    return (walk){walker,
                  start,
                  .state = ty_path_ray(ray, start->inside),
                  .weight = ty_rgba_all(1),
                  .seed = start->seed,
                  .rng = {start->seed},
                  .share = 1,
                  .deepest = 1,
                  .is_dark = true};
}

/* Whether nothing but the clear sky's air is above a point. */
static bool is_under_open_sky(walk *self, ty_vec3 point)
{
    ty_walker *walker = self->walker;
    ty_ray up = {point,
                 ty_unit(ty_sub(point, walker->shared->clear_sky->volume->air->layers.centre))};
    walker->flight.ray = up;
    ty_flight_begin(&walker->flight, INFINITY, TY_HIDDEN_FROM_INDIRECT);
    return start_of_open_sky(self) == 0 &&
           isinf(ty_opaque_distance(walker->shared->scene->world, &walker->tracer->probe, &up,
                                    INFINITY));
}

ty_walk_score ty_walk_from_medium(ty_walker *walker, const ty_walk_start *start)
{
    const ty_walk_medium *medium = start->medium;
    const ty_clear_sky *sky = walker->shared->clear_sky;
    const ty_volume *volume = walker->shared->volumes->by_medium[medium->medium->number];
    walk self = walk_from(walker, start, start->ray);
    self.home = volume->kind == TY_VOLUME_VOXELS ? medium : NULL;
    self.memory = fmaxf(medium->medium->delta.g, 0);
    self.unturned = medium->medium->delta.peak_fraction > 0;
    self.rate = volume->kind == TY_VOLUME_AIR ? 0 : ty_walk_medium_rate(medium, 0);
    ty_voxel_cursor_start(&self.cursor, volume, start->ray.origin);
    self.is_relative = sky && volume == sky->volume && is_under_open_sky(&self, start->ray.origin);
    if (self.is_relative)
        self.score.sunlit = ty_clear_sky_source(sky, &start->ray);
    ty_walk_vertex vertex = vertex_of(&self, medium, start->ray.origin);
    ty_chosen_light chosen = ty_choose_light(walker, &vertex, &self.rng);
    double unit[] = {start->turn[0], start->turn[1]};
    turn(&self, &medium->phase, aim_from(&self, medium, &chosen), unit);
    return finish(&self);
}

ty_first_ray ty_walk_first_ray(const ty_walker *walker, const ty_walk_start *start)
{
    const ty_walk_scene *shared = walker->shared;
    ty_vec3 point = start->ray.origin, normal = start->ray.direction, direction;
    ty_rng rng = ty_rng_seed(start->seed);
    ty_aim aim = {0};
    ty_aim_at_glow(&aim, shared->volumes, point, ty_rng_unit(&rng));
    if (shared->scene->light_count > 0) {
        const ty_light *light =
            &shared->scene
                 ->lights[(size_t)(ty_rng_unit(&rng) * (double)shared->scene->light_count)];
        ty_vec3 towards = ty_light_sample_at(light, point).direction;
        ty_aim_at_light(&aim, towards,
                        ty_dot(towards, normal) > 0 ? shared->volumes->sharpest : NULL);
    }
    double unit[] = {start->turn[0], start->turn[1]};
    if (!ty_aim_sample(&aim, unit, &direction))
        direction = ty_direction_about(normal, sqrt(1 - unit[0]), unit[1]);
    float natural = 4 * (float)ty_max(ty_dot(direction, normal), 0);
    return (ty_first_ray){{point, direction},
                          natural > 0 ? natural / ty_aim_pdf(&aim, direction, natural) : 0};
}

ty_rgba ty_walk_from_surface(ty_walker *walker, const ty_walk_start *start, const ty_ray *ray)
{
    walk self = walk_from(walker, start, *ray);
    self.media_only = true;
    self.memory = 1;
    ty_walk_score score = finish(&self);
    return score.sunlit + score.other;
}
