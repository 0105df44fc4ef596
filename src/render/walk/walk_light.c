#include "render/walk/walk_light.h"

/* What a sun would give in the clear sky, where only the air and the ground are in its way. */
static ty_rgba clear_sunlight(const ty_clear_sky *sky, ty_vec3 point, const ty_chosen_light *chosen,
                              const ty_media_shadow *shadow)
{
    return ty_clear_sky_is_above_ground(sky, &(ty_ray){point, chosen->to_light.direction})
               ? ty_beer_transmittance(shadow->air)
               : ty_rgba_all(0);
}

static ty_rgba *diffuse_score(ty_walk *self)
{
    return ty_rgba_is_black(self->score.deep_weight) ? &self->score.diffuse : &self->score.deep;
}

/* A lamp's light has no bound near it. So within a ball that is small beside the way that the walk
 * has come, it is replaced by a sample of its mean over the ball, which keeps its energy. */
static ty_rgba softened(ty_walk *self, const ty_walk_vertex *vertex, const ty_chosen_light *chosen)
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
    const ty_walk_medium *medium =
        &self->walker->shared->volumes->walk_media[vertex->medium->number];
    ty_rgba sigma_t = ty_walk_medium_sigma_t(medium, self->width) *
                      (self->rate / ty_walk_medium_rate(medium, self->width));
    ty_rgba factor = {0};
    for (int c = 0; c < 3; c++)
        factor[c] =
            (float)(change * exp(sigma_t[c] * (chosen->to_light.distance - instead.distance)));
    return factor;
}

void ty_walk_add_light(ty_walk *self, const ty_walk_vertex *vertex, const ty_chosen_light *chosen,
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

void ty_walk_add_own_light(ty_walk *self, const ty_walk_medium *medium, ty_rgba weight,
                           ty_vec3 point)
{
    if (self->media_only && medium->medium->orders == TY_ORDERS_ONE)
        return;
    *(self->home ? diffuse_score(self) : &self->score.other) +=
        weight * medium->emission * self->share;
    if (self->media_only && self->memory == 1)
        self->score.straight += weight * medium->emission;
    if (ty_rgba_is_black(medium->single))
        return;
    ty_walk_vertex vertex = ty_walk_vertex_at(self, medium, point);
    ty_chosen_light chosen = ty_choose_light(self->walker, &vertex, &self->rng);
    if (chosen.light)
        ty_walk_add_light(self, &vertex, &chosen, weight * medium->single);
}
