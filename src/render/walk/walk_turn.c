#include "render/walk/walk_turn.h"

/* Glows are aimed at from this many of a walk's first events. */
enum { AIMED_EVENTS = 3 };

ty_aim ty_walk_aim(const ty_walk *self, const ty_walk_medium *medium, const ty_chosen_light *chosen)
{
    ty_aim aim = {0};
    const ty_phase_sampler *lobe =
        self->rate > 0 ? &medium->phase : self->walker->shared->volumes->sharpest;
    if (chosen->light && ty_walk_medium_unturned(medium, self->width) == 0 &&
        (self->rate > 0 || self->width == 0))
        ty_aim_at_light(&aim, chosen->to_light.direction, lobe);
    return aim;
}

void ty_walk_turn(ty_walk *self, const ty_phase_sampler *sampler, ty_aim aim, double unit[2])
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
    ty_roulette(&self->rng, &self->weight, TY_LEAST_WALK_WEIGHT / fmaxf(importance, 1));
}
