#include "render/walk/aim.h"

/* A phase function with a lower peak than this needs no aiming. */
static const float least_aimed_peak = 6;

static const float light_probability = 0.1f, most_glow_probability = 0.6f;

/* Glows get half of their most probability where they could light a white surface to this. */
static const double telling_glow = 0.02;

void ty_aim_at_light(ty_aim *aim, ty_vec3 direction, const ty_phase_sampler *lobe)
{
    aim->light = direction;
    aim->lobe = lobe;
    aim->light_probability = lobe && lobe->peak > least_aimed_peak ? light_probability : 0;
}

/* A glow that is all round the point needs no aiming. */
static double light_of(const ty_glow *glow, ty_vec3 point)
{
    ty_vec3 offset = ty_sub(glow->centre, point);
    double square = ty_dot(offset, offset);
    return square > glow->radius * glow->radius ? glow->intensity / (TY_PI * square) : 0;
}

void ty_aim_at_glow(ty_aim *aim, const ty_volumes *volumes, ty_vec3 point, double unit)
{
    double total = 0;
    for (size_t i = 0; i < volumes->glows.count; i++)
        total += light_of(&volumes->glows.items[i], point);
    double target = unit * total;
    for (const ty_glow *glow = volumes->glows.items; glow < TY_END(volumes->glows); glow++) {
        target -= light_of(glow, point);
        if (target >= 0)
            continue;
        ty_glow_cone cone = ty_glow_cone_from(glow, point);
        aim->glow = cone.axis;
        aim->cone = cone.width;
        aim->glow_probability = most_glow_probability * (float)(total / (total + telling_glow));
        return;
    }
}

bool ty_aim_sample(const ty_aim *aim, double unit[2], ty_vec3 *direction)
{
    double light = aim->light_probability, both = light + aim->glow_probability;
    if (unit[0] < light)
        *direction = ty_phase_sample(aim->lobe, aim->light, ty_rgba_all(1),
                                     (double[]){unit[0] / light, unit[1]});
    else if (unit[0] < both)
        *direction = ty_direction_about(
            aim->glow, 1 - aim->cone * (unit[0] - light) / (both - light), unit[1]);
    bool aimed = unit[0] < both;
    unit[0] = (unit[0] - both) / (1 - both);
    return aimed;
}

float ty_aim_pdf(const ty_aim *aim, ty_vec3 direction, float natural)
{
    float pdf = natural * (1 - aim->light_probability - aim->glow_probability);
    if (aim->light_probability > 0)
        pdf += aim->light_probability *
               ty_phase_pdf(aim->lobe, ty_dot(direction, aim->light), ty_rgba_all(1));
    if (aim->glow_probability > 0 && 1 - ty_dot(direction, aim->glow) <= aim->cone * 1.0001)
        pdf += aim->glow_probability * (float)(2 / aim->cone);
    return pdf;
}
