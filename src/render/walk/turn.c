#include "render/walk/turn.h"

#include "render/walk/aim.h"

/* Glows are aimed at from this many of a walk's first events. */
enum { AIMED_EVENTS = 3 };

/* The next collision is likely to be in the same medium. After one in thin air, it may be in any.
 */
static void take_aim(ty_aim *aim, const ty_volumes *volumes, const ty_turning *turning,
                     const ty_ray_packet *rays, const ty_walk_packet *walks)
{
    const ty_walk_medium *medium = turning->medium;
    bool is_air = volumes->by_medium[medium->medium->number]->air;
    const ty_phase_quantiles *lobe = is_air ? volumes->sharpest : &medium->phase;
    ty_int32x8 lanes = turning->lanes & ~turning->is_scaled,
               early = lanes & (walks->events < AIMED_EVENTS);
    if (ty_is_worth_aiming(lobe)) {
        ty_int32x8 stays_sharp = is_air
                                     ? walks->width == 0
                                     : ty_walk_medium_width(medium, walks->width) == 1 - medium->g;
        ty_aim_at_lights(aim, turning->chosen->direction, lobe,
                         lanes & stays_sharp & (ty_vec8_norm(turning->chosen->color) > 0));
    }
    if (volumes->glows.count > 0 && ty_mask_bits(early))
        ty_aim_at_glows(aim, volumes, &rays->origin, ty_walks_random(walks, TY_DRAW_GLOW), early);
}

/* Returns how much more often than at random the walks go in their new directions. */
static ty_float8 weigh(const ty_phase_quantiles *phase, const ty_aim *aim, ty_vec8 before,
                       ty_vec8 after, ty_int32x8 lanes, ty_walk_packet *walks)
{
    ty_float8 mu = ty_vec8_dot(before, after);
    ty_aim_density density = ty_aim_density_of(aim, after);
    ty_vec8 gain =
        ty_vec8_scale(ty_phase_normalised(phase, mu),
                      1 / (density.aimed + density.unaimed * ty_phase_density(phase, mu)));
    walks->weight = ty_vec8_pick(lanes, ty_vec8_mul(walks->weight, gain), walks->weight);
    return ty_float8_keep(lanes, density.aimed + density.unaimed);
}

void ty_walks_turn(const ty_volumes *volumes, const ty_turning *turning, ty_ray_packet *rays,
                   ty_walk_packet *walks)
{
    const ty_phase_quantiles *phase = &turning->medium->phase;
    ty_int32x8 unscaled = turning->lanes & ~turning->is_scaled;
    ty_vec8 axis = rays->direction;
    ty_float8 mu = ty_wide_lobe_cosine(turning->lobe, turning->unit[0]), importance = {0};
    ty_aim aim = {0};
    if (ty_mask_bits(unscaled)) {
        take_aim(&aim, volumes, turning, rays, walks);
        mu = ty_float8_pick(unscaled, ty_phase_quantile(phase, ty_aim_rest(&aim, turning->unit[0])),
                            mu);
        ty_aim_sample(&aim, turning->unit[0], &axis, &mu);
    }
    ty_vec8 direction = ty_vec8_about(axis, mu, turning->unit[1]);
    if (ty_aims_at_any(&aim) || (phase->histogram && ty_mask_bits(unscaled)))
        importance = weigh(phase, &aim, rays->direction, direction, unscaled, walks);
    rays->direction = ty_vec8_pick(turning->lanes, direction, rays->direction);
    rays->hidden =
        ty_int32x8_pick(turning->lanes, ty_int32x8_all(TY_HIDDEN_FROM_INDIRECT), rays->hidden);
    ty_walks_roulette(walks, turning->lanes,
                      TY_LEAST_WALK_WEIGHT / ty_float8_max(importance, ty_float8_all(1)));
}
