#include "render/walk/aim.h"

static const float most_glow_probability = 0.6f;

/* Glows get half of their most probability where they could light a white surface to this. */
static const float telling_glow = 0.02f;

/* A glow that is all round a point needs no aiming. */
TY_INLINE ty_float8 light_of(const ty_glow *glow, const ty_nodes *points)
{
    ty_vec8 away = ty_nodes_from(points, glow->centre);
    ty_float8 square = ty_vec8_dot(away, away);
    return ty_float8_keep(square > (float)(glow->radius * glow->radius),
                          (float)(glow->intensity / TY_PI) / square);
}

void ty_aim_at_glows(ty_aim *aim, const ty_volumes *volumes, const ty_nodes *points, ty_float8 unit,
                     ty_int32x8 lanes)
{
    ty_float8 total = {0};
    for (const ty_glow *glow = volumes->glows.items; glow < TY_END(volumes->glows); glow++)
        total += light_of(glow, points);
    ty_float8 target = unit * total,
              probability = most_glow_probability * total / (total + telling_glow);
    for (const ty_glow *glow = volumes->glows.items; glow < TY_END(volumes->glows); glow++) {
        target -= light_of(glow, points);
        ty_int32x8 own = lanes & (target < 0);
        if (!ty_mask_bits(own))
            continue;
        ty_glow_cone cone = ty_glow_cone_from(glow, points);
        aim->glow = (ty_glow_cone){ty_vec8_pick(own, cone.axis, aim->glow.axis),
                                   ty_float8_pick(own, cone.width, aim->glow.width)};
        aim->glow_probability = ty_float8_pick(own, probability, aim->glow_probability);
        lanes &= ~own;
    }
}
