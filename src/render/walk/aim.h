/* Sends some walks where they are likely to find light: towards a light, whose forward peak they
 * meet at their next collision (Buras and Mayer 2011), or towards a glowing medium. */
#ifndef TY_RENDER_WALK_AIM_H
#define TY_RENDER_WALK_AIM_H

#include "render/stream/stream.h"

#define ty_aim_at_glows TY_KERNEL(ty_aim_at_glows)

/* For eight walks. All zero aims at nothing. */
typedef struct ty_aim {
    ty_float8 light_probability, glow_probability;
    ty_vec8 light;                  /* Towards it. */
    const ty_phase_quantiles *lobe; /* The spread about the light. */
    ty_glow_cone glow;
} ty_aim;

/* Whether a lobe, which may be NULL, is sharp enough to need aiming. */
static inline bool ty_is_worth_aiming(const ty_phase_quantiles *lobe)
{
    const float least_peak = 6;
    return lobe && lobe->peak > least_peak;
}

TY_INLINE void ty_aim_at_lights(ty_aim *aim, ty_vec8 directions, const ty_phase_quantiles *lobe,
                                ty_int32x8 lanes)
{
    const float probability = 0.1f;
    aim->light = directions;
    aim->lobe = lobe;
    aim->light_probability = ty_float8_keep(lanes, ty_float8_all(probability));
}

/* Aims each of some lanes at one glow, which `unit` chooses by the light that each could cast. */
void ty_aim_at_glows(ty_aim *aim, const ty_volumes *volumes, const ty_nodes *points, ty_float8 unit,
                     ty_int32x8 lanes);

TY_INLINE bool ty_aims_at_any(const ty_aim *aim)
{
    return ty_float8_nonzero(aim->light_probability + aim->glow_probability);
}

/* The sample value that is left for a walk which is not aimed. */
TY_INLINE ty_float8 ty_aim_rest(const ty_aim *aim, ty_float8 unit)
{
    ty_float8 both = aim->light_probability + aim->glow_probability;
    return ty_float8_max((unit - both) / (1 - both), ty_float8_all(0));
}

/* Replaces the axis and the cosine about it, in the lanes that `unit` chooses to aim. */
TY_INLINE void ty_aim_sample(const ty_aim *aim, ty_float8 unit, ty_vec8 *axis, ty_float8 *mu)
{
    ty_int32x8 at_light = unit < aim->light_probability;
    ty_float8 past = unit - aim->light_probability;
    ty_int32x8 at_glow = past < aim->glow_probability;
    *axis = ty_vec8_pick(at_light, aim->light, ty_vec8_pick(at_glow, aim->glow.axis, *axis));
    *mu = ty_float8_pick(at_glow, 1 - aim->glow.width * past / aim->glow_probability, *mu);
    if (aim->lobe && ty_mask_bits(at_light))
        *mu = ty_float8_pick(
            at_light,
            ty_phase_quantile(aim->lobe, ty_float8_keep(at_light, unit / aim->light_probability)),
            *mu);
}

/* The density of directions, over a uniform one, is `aimed` plus `unaimed` times that which they
 * have when they are not aimed. */
typedef struct ty_aim_density {
    ty_float8 aimed, unaimed;
} ty_aim_density;

TY_INLINE ty_aim_density ty_aim_density_of(const ty_aim *aim, ty_vec8 directions)
{
    ty_int32x8 in_cone = (aim->glow_probability > 0) &
                         (1 - ty_vec8_dot(directions, aim->glow.axis) <= aim->glow.width + 2e-7f);
    ty_aim_density density = {ty_float8_keep(in_cone, 2 * aim->glow_probability / aim->glow.width),
                              1 - aim->light_probability - aim->glow_probability};
    if (aim->lobe && ty_float8_nonzero(aim->light_probability))
        density.aimed +=
            ty_float8_keep(aim->light_probability > 0,
                           aim->light_probability *
                               ty_phase_density(aim->lobe, ty_vec8_dot(directions, aim->light)));
    return density;
}

#endif
