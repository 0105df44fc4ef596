#include "render/walk/walk_loop.h"

#include "render/scene/fog_along.h"
#include "render/scene/sky.h"
#include "render/walk/open_sky.h"
#include "render/walk/sphere_step.h"
#include "render/walk/walk_light.h"
#include "render/walk/walk_surface.h"
#include "render/walk/walk_turn.h"

/* Below this mean cosine to its first direction, a walk has nearly forgotten that. */
static const float deep_memory = 0.5f;

/* A walk is split into no parts smaller than this. */
static const float least_share = 1e-4f;

/* A flight first looks for surfaces only this many times as far as it would go in even density. */
static const double first_reach = 2;

/* A lobe may be as wide as the blur that the walk has gathered already, times the scene's
 * `scaling`. */
static float next_width(const ty_walk *self)
{
    const ty_walk_scene *shared = self->walker->shared;
    float blur = shared->scaling * (1 - self->memory);
    return blur < shared->widest * self->memory ? blur / self->memory : shared->widest;
}

/* Few walks get deep, and one that has found no light yet may find all of it there. So it is split
 * in two each time that it doubles its depth. */
static void split(ty_walk *self)
{
    ty_walk twin = *self;
    twin.score = (ty_walk_score){0};
    twin.home = self->home = NULL;
    twin.seed = ty_mix(self->rng.state);
    twin.share = self->share /= 2;
    ty_walk_next_event(&twin);
    ty_walk_turn_evenly(&twin);
    ty_walk_score found = ty_walk_finish(&twin);
    self->score.sunlit += found.sunlit;
    self->score.other += found.other;
}

/* Returns whether the walk has moved. It has then forgotten its direction. */
static bool diffuse(ty_walk *self, const ty_volume *volume, ty_walk_vertex vertex, float g)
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
        ty_walk_next_event(self);
        ty_roulette(&self->rng, &self->weight, TY_LEAST_WALK_WEIGHT);
        if (step.radius > 2 * self->deepest && self->share > least_share) {
            self->deepest = step.radius;
            if (self->is_dark)
                split(self);
        }
    }
}

static void scatter(ty_walk *self, const ty_walk_medium *medium, ty_vec3 point, float rate)
{
    ty_walk_vertex vertex = ty_walk_vertex_at(self, medium, point);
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

    ty_walk_next_event(self);
    double unit[] = {ty_rng_unit(&self->rng), 0};
    unit[1] = ty_rng_unit(&self->rng);
    ty_chosen_light chosen = ty_choose_light(self->walker, &vertex, &self->rng);
    if (chosen.light)
        ty_walk_add_light(self, &vertex, &chosen, self->weight);
    if (medium == self->home && self->memory < deep_memory &&
        ty_rgba_is_black(self->score.deep_weight)) {
        self->score.deep_point = point;
        self->score.deep_weight = self->weight * self->share;
    }
    if (volume->obstacles && self->memory < deep_memory && diffuse(self, volume, vertex, g))
        ty_walk_turn_evenly(self);
    else if (is_scaled)
        ty_walk_turn_widely(self, vertex.lobe, unit);
    else
        ty_walk_turn(self, &medium->phase, ty_walk_aim(self, medium, &chosen), unit);
}

/* Chooses between the media's scattering and a null collision by their weights, and leaves
 * absorption to the weight (Kutz, Habel, Li and Novak 2017). Returns the medium that scatters, or
 * NULL. */
static const ty_walk_medium *collide(ty_walk *self, ty_vec3 point, ty_constituent *media,
                                     size_t count, float rate)
{
    ty_rgba passed = self->weight;
    float turning = 0;
    for (ty_constituent *own = media; own < media + count; own++) {
        const ty_walk_medium *medium = own->medium;
        ty_rgba weight = self->weight * own->density / rate;
        if (medium->least_rate > 0)
            ty_walk_add_own_light(self, medium, weight, point);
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

static void cross_fog(ty_walk *self, ty_segment_radiance *crossed, double t)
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
static bool cross_media(ty_walk *self, leg *own, double limit)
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
        if (!ty_roulette(&self->rng, &self->weight, TY_LEAST_WALK_WEIGHT * fminf(before, 1) / 2))
            return false;
        own->depth = (float)ty_rng_gap(&self->rng);
        ty_check_cancel(self->walker->tracer->arena->errors);
    }
    cross_fog(self, &own->fog, limit);
    return true;
}

/* Flies as far as `reach`, and returns false if anything happens before that. */
static bool fly_within(ty_walk *self, leg *own, double reach)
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
    double open = isinf(reach) && is_clear ? ty_open_sky_start(self) : INFINITY;
    ty_open_sky_set_relative(self, self->is_relative && open == 0, 0);
    if (isfinite(open)) {
        if (!cross_media(self, own, open))
            return false;
        ty_open_sky_set_relative(self, true, open);
    }
    if (is_clear && !cross_media(self, own, reach))
        return false;
    if (met)
        ty_walk_meet_surface(self, &hit);
    return !met;
}

/* Returns false if the walk has scattered or ended before the cursor gave up. */
static bool fly_by_cursor(ty_walk *self, leg *own)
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
        if (!ty_roulette(&self->rng, &self->weight, TY_LEAST_WALK_WEIGHT / 8))
            return false;
        own->depth = (float)ty_rng_gap(&self->rng);
    }
}

static void fly(ty_walk *self)
{
    const ty_segment_radiance no_fog = {.transmittance = ty_rgb_all(1)};
    ty_rng rng = ty_walk_rng(self, -(int64_t)self->events - 1);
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

ty_walk_score ty_walk_finish(ty_walk *self)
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
