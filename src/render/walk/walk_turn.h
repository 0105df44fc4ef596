/* Gives a walk its next direction at a collision. */
#ifndef TY_RENDER_WALK_WALK_TURN_H
#define TY_RENDER_WALK_WALK_TURN_H

#include "render/walk/aim.h"
#include "render/walk/walk_state.h"

/* The next collision is likely to be in the same medium. After one in thin air, it may be in any.
 */
ty_aim ty_walk_aim(const ty_walk *self, const ty_walk_medium *medium,
                   const ty_chosen_light *chosen);

/* Samples the phase function, or else the aim. `unit` chooses the direction, and is used up. */
void ty_walk_turn(ty_walk *self, const ty_phase_sampler *sampler, ty_aim aim, double unit[2]);

static inline void ty_walk_turn_widely(ty_walk *self, ty_wide_lobe lobe, const double unit[2])
{
    ty_ray ray = self->state.ray;
    ray.direction =
        ty_direction_about(ray.direction, ty_wide_lobe_cosine(lobe, (float)unit[0]), unit[1]);
    self->state = ty_path_ray(ray, self->state.inside);
    ty_roulette(&self->rng, &self->weight, TY_LEAST_WALK_WEIGHT);
}

static inline void ty_walk_turn_evenly(ty_walk *self)
{
    self->state = ty_path_ray((ty_ray){self->state.ray.origin, ty_rng_direction(&self->rng)},
                              self->state.inside);
}

#endif
