#include "render/walk/light_choice.h"

#include "render/march/light_falloff.h"
#include "render/sampling/light_sampler.h"
#include "render/scene/media.h"

static ty_float8 cone_of(const ty_light *light, const ty_nodes *points, const ty_chosen_lights *way)
{
    const ty_light_source *source = &light->source;
    ty_float8 strength = ty_float8_all(1);
    if (source->kind == TY_LIGHT_SPOT) {
        ty_float8 cosine = -ty_vec8_dot(way->direction, ty_vec8_vector(source->axis));
        return ty_float8_keep(cosine > 0, ty_light_falloff_spot(source, cosine));
    }
    for (int i = 0; i < TY_LANES && source->kind == TY_LIGHT_CYLINDER; i++)
        strength[i] =
            (float)ty_light_strength(light, ty_nodes_get(points, i), &(ty_light_sample){0}) /
            (float)ty_light_fade(light, 0);
    return strength;
}

void ty_light_at_points(const ty_render_scene *scene, size_t index, const ty_nodes *points,
                        ty_chosen_lights *found)
{
    const ty_light *light = &scene->lights[index];
    const ty_light_source *source = &light->source;
    ty_vec8 away = ty_nodes_from(points, source->position);
    found->light = ty_int32x8_all((int32_t)index);
    if (light->directional) {
        found->direction = ty_vec8_vector(ty_negate(source->axis));
        found->distance = ty_vec8_dot(away, ty_vec8_vector(source->axis));
    } else {
        ty_float8 size = ty_vec8_peak(away) + 1e-30f; /* Squares of lengths may not fit a float. */
        away = ty_vec8_scale(away, 1 / size);
        ty_float8 length = ty_float8_sqrt(ty_vec8_dot(away, away) + 1e-30f);
        found->direction = ty_vec8_scale(away, -1 / length);
        found->distance = length * size;
    }
    ty_float8 strength = cone_of(light, points, found);
    if (light->fades) {
        ty_float8 ratio = ty_float8_abs(found->distance) * (float)(1 / source->fade_distance);
        strength *=
            2 / (light->fade_floor + (source->fade_power == 2
                                          ? ratio * ratio
                                          : ty_float8_pow(ratio, (float)source->fade_power)));
    }
    found->color = ty_vec8_scale(ty_vec8_color(ty_rgba_of(&source->color)), strength);
}

static bool shines_on(const ty_stream_scene *scene, size_t index, const ty_vertices *vertices)
{
    return !vertices->medium || (scene->lights[index].lights_media &&
                                 ty_light_shines_on(scene->scene, scene->lights[index].light,
                                                    vertices->medium, vertices->surface_group));
}

static void take_lanes(ty_chosen_lights *chosen, const ty_chosen_lights *own, ty_int32x8 lanes)
{
    chosen->light = ty_int32x8_pick(lanes, own->light, chosen->light);
    chosen->direction = ty_vec8_pick(lanes, own->direction, chosen->direction);
    chosen->distance = ty_float8_pick(lanes, own->distance, chosen->distance);
    chosen->color = ty_vec8_pick(lanes, own->color, chosen->color);
}

/* Lamps, of which there may be many, are taken to be above the horizon. */
static ty_float8 horizon_weights(const ty_stream_scene *scene, size_t index,
                                 const ty_vertices *vertices, const ty_chosen_lights *way)
{
    ty_float8 weights = ty_float8_all(1);
    if (!scene->scene->lights[index].directional && !(scene->light_flags[index] & TY_LIGHT_IS_SUN))
        return weights;
    TY_EACH_LANE (lane, vertices->lanes) {
        ty_light_sample to_light = {ty_vec8_vector_at(&way->direction, lane), way->distance[lane]};
        weights[lane] =
            ty_light_horizon_weight(&scene->volumes->media->atmospheres,
                                    ty_nodes_get(&vertices->rays->origin, (int)lane), &to_light);
    }
    return weights;
}

/* Leaves in `unit` the fraction of the way through the chosen light's weight. */
static void choose_among(const ty_stream_scene *scene, const ty_vertices *vertices,
                         ty_light_set lights, ty_float8 *unit, ty_float8 *weights,
                         ty_chosen_lights *chosen)
{
    ty_chosen_lights own;
    ty_float8 total = {0};
    for (size_t i = 0; i < lights.count; i++) {
        weights[i] = ty_float8_all(0);
        if (!shines_on(scene, lights.lights[i], vertices))
            continue;
        ty_light_at_points(scene->scene, lights.lights[i], &vertices->rays->origin, &own);
        total += weights[i] = ty_vec8_norm(ty_unshadowed_source(vertices, &own)) *
                              horizon_weights(scene, lights.lights[i], vertices, &own);
    }
    ty_float8 target = *unit * total;
    unsigned open = vertices->lanes;
    for (size_t i = 0; i < lights.count && open != 0; i++) {
        unsigned lanes = open & ty_mask_bits(target < weights[i]);
        if (lanes != 0) {
            ty_light_at_points(scene->scene, lights.lights[i], &vertices->rays->origin, &own);
            own.color = ty_vec8_scale(own.color, total / weights[i]);
            take_lanes(chosen, &own, ty_mask_of(lanes));
            *unit = ty_float8_pick(ty_mask_of(lanes), target / weights[i], *unit);
        }
        open &= ~lanes;
        target -= weights[i];
    }
}

static void pick_point(const ty_light *light, const ty_nodes *points, unsigned lane, float unit,
                       ty_chosen_lights *chosen)
{
    ty_rng rng = ty_rng_seed((uint64_t)(unit * 0x1p32f));
    double place[] = {unit, ty_rng_unit(&rng)};
    ty_light_sample to_light = ty_light_sample_pick(light, ty_nodes_get(points, (int)lane), place);
    ty_vec8_set_vector(&chosen->direction, lane, to_light.direction);
    chosen->distance[lane] = (float)to_light.distance;
}

void ty_lights_choose(const ty_stream_scene *scene, const ty_vertices *vertices, ty_float8 unit,
                      ty_float8 *weights, ty_chosen_lights *chosen)
{
    unsigned own = vertices->medium ? vertices->medium->container->light_group : 0;
    ty_light_set lights = scene->scene->light_sets[own != 0 ? own : vertices->surface_group];
    if (lights.count == 1 && shines_on(scene, lights.lights[0], vertices)) {
        ty_light_at_points(scene->scene, lights.lights[0], &vertices->rays->origin, chosen);
    } else {
        *chosen = (ty_chosen_lights){0};
        choose_among(scene, vertices, lights, &unit, weights, chosen);
    }
    TY_EACH_LANE (lane, vertices->lanes &
                            ty_mask_bits(ty_lights_have(scene, chosen->light, TY_LIGHT_IS_AREA)))
        pick_point(&scene->scene->lights[chosen->light[lane]], &vertices->rays->origin, lane,
                   unit[lane], chosen);
}
