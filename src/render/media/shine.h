/* A lamp's cone and fading at a panel's nodes: ty_lamp_strength(), eight points at once. */
#ifndef TY_RENDER_MEDIA_SHINE_H
#define TY_RENDER_MEDIA_SHINE_H

#include "render/atmosphere.h"
#include "render/media/lighting.h"

typedef struct ty_shine {
    ty_octet cosine; /* Of the scattering angle. */
    ty_octet strength;
} ty_shine;

TY_INLINE ty_octet ty_shine_edge(ty_octet inward, double width)
{
    ty_octet x = ty_octet_clamp(inward * (float)(1 / ty_max(width, 1e-30)), 0, 1);
    return x * x * (3 - 2 * x);
}

/* Of a spotlight; `cosine` is that of the angle from its axis. */
TY_INLINE ty_octet ty_shine_spot(const ty_light *light, ty_octet cosine)
{
    ty_octet strength =
        light->tightness != 0 ? ty_octet_pow(cosine, (float)light->tightness) : ty_octet_all(1);
    if (light->radius <= 0)
        return strength;
    return strength * ty_shine_edge(cosine - (float)light->falloff, light->radius - light->falloff);
}

TY_INLINE ty_octet ty_shine_tube(const ty_light *light, const ty_ray *ray, ty_range along,
                                 ty_octet places)
{
    ty_vec3 start = ty_cross(ty_sub(ty_ray_at(ray, along.low), light->position), light->axis);
    ty_vec3 run = ty_scale(ty_cross(ray->direction, light->axis), ty_range_width(along));
    ty_octet square = {0};
    for (int i = 0; i < 3; i++) {
        ty_octet aside =
            (float)(start.at[i] / light->falloff) + (float)(run.at[i] / light->falloff) * places;
        square += aside * aside;
    }
    ty_octet inward = 1 - ty_octet_sqrt(square);
    ty_octet strength =
        light->tightness != 0 ? ty_octet_pow(inward, (float)light->tightness) : ty_octet_all(1);
    return light->radius > 0 ? strength * ty_shine_edge(inward, 1 - light->radius / light->falloff)
                             : strength;
}

TY_INLINE ty_shine ty_shine_along(const ty_lighting *lighting, const ty_ray *ray, ty_range along,
                                  ty_octet places)
{
    const ty_lamp *lamp = lighting->fixture->lamp;
    const ty_light *light = &lamp->light;
    ty_shine shine = {ty_octet_all((float)lighting->cosine), ty_octet_all(1)};
    if (lamp->directional && !lamp->fades && light->kind != TY_LIGHT_CYLINDER)
        return shine;

    /* Lengths are in units of about the lamp's distance, to suit floats. */
    double ahead = lighting->closest - along.low, length = ty_range_width(along);
    double unit = fabs(ahead) + length + lighting->miss, scale = 1 / unit;
    double below = ty_dot(ty_sub(ty_ray_at(ray, along.low), light->position), light->axis);
    float miss = (float)(lighting->miss * scale);
    ty_octet run = (float)(length * scale) * places, remaining = (float)(ahead * scale) - run;
    ty_octet depth = (float)(below * scale) - (float)lighting->cosine * run;
    ty_octet distance = ty_octet_sqrt(remaining * remaining + (miss * miss + 1e-30f));
    if (!lamp->directional)
        shine.cosine = remaining / distance;
    if (light->kind == TY_LIGHT_SPOT && !lamp->directional)
        shine.strength = ty_shine_spot(light, depth / distance);
    if (light->kind == TY_LIGHT_CYLINDER)
        shine.strength = ty_shine_tube(light, ray, along, places);
    if (lamp->fades) {
        ty_octet ratio = (lamp->directional ? ty_octet_abs(depth) : distance) *
                         (float)(unit / light->fade_distance);
        shine.strength *=
            2 / (1 + (light->fade_power == 2 ? ratio * ratio
                                             : ty_octet_pow(ratio, (float)light->fade_power)));
    }
    return shine;
}

/* The lamp's light at the nodes, as fog leaves it. */
TY_INLINE void ty_shine_color(const ty_scene *scene, const ty_lighting *lighting,
                              const ty_shine *shine, const ty_nodes *nodes, ty_octet color[3])
{
    const ty_lamp *lamp = lighting->fixture->lamp;
    for (int c = 0; c < 3; c++)
        color[c] = shine->strength * lamp->light.color.at[c];
    if (scene->fogs.count == 0 || !lighting->fixture->bulbs->attenuated)
        return;
    for (int i = 0; i < TY_OCTET; i++) {
        ty_vec3 point = ty_nodes_get(nodes, i);
        ty_beam beam = ty_lamp_beam(lamp, point);
        ty_veil fog =
            ty_fog_veil(scene, &(ty_ray){point, beam.direction}, ty_max(beam.distance, 0));
        for (int c = 0; c < 3; c++)
            color[c][i] *= fog.transmittance.at[c];
    }
}

#endif
