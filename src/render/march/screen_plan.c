#include "render/march/screen_plan.h"

#include "base/random.h"
#include "medium/halos.h"

/* At the default tolerance, there are at least this many of the coarsest nodes across the
 * picture. */
static const double min_nodes_across = 100;

/* A spotlight is a narrow beam if the cosine of its falloff is above this, about 6 degrees. */
static const double narrow_cosine = 0.995;

typedef struct size_query {
    const ty_media *media;
    double gap; /* In pixels. */
} size_query;

/* The widest gap between nodes, in pixels, that a finite container cannot fall through. */
static double safe_gap(const ty_media *media, const ty_container *container)
{
    return ty_container_width(container) /
           (1.5 * ty_pixel_size(&media->sampling, ty_box_centre(container->bounds)));
}

static ty_box small_container_box(const void *context, size_t item)
{
    const size_query *query = context;
    const ty_container *container = &query->media->containers.items[item];
    bool is_small = !container->aggregated && ty_box_is_finite(container->bounds) &&
                    safe_gap(query->media, container) < query->gap;
    return is_small ? container->bounds : ty_box_nothing();
}

static bool is_narrow_beam(const ty_media_light *media_light)
{
    const ty_light_source *source = &media_light->light->source;
    return media_light->lights_media && media_light->cone &&
           (source->kind == TY_LIGHT_CYLINDER || source->falloff > narrow_cosine);
}

static void list_lamps(ty_arena *arena, const ty_marcher *marcher, ty_screen_plan *plan)
{
    for (size_t i = 0; i < marcher->media->all.count; i++)
        if (marcher->media->all.items[i]->halos)
            plan->planet = marcher->media->all.items[i]->halos->planet;
    for (size_t i = 0; i < marcher->scene->light_count; i++) {
        const ty_media_light *own = &marcher->transmittance->media_lights[i];
        if (own->lights_media && !own->light->directional)
            TY_PUSH(arena, plan->lamps) = &own->light->source;
    }
}

/* The shadow of air that is seen from outside may be of any size in the picture. */
static bool is_only_own_air_attenuating(const ty_media *media)
{
    size_t others = 0;
    for (size_t i = 0; i < media->all.count; i++)
        others += media->all.items[i]->attenuates;
    for (const ty_atmosphere *own = media->atmospheres.items; own < TY_END(media->atmospheres);
         own++) {
        bool holds_eye = ty_length(ty_sub(media->sampling.eye, own->centre)) < own->radii.high;
        for (size_t i = 0; i < own->shells.count && holds_eye; i++)
            others -= own->shells.items[i]->attenuates;
    }
    return others == 0;
}

const ty_screen_plan *ty_screen_plan_make(ty_arena *arena, const ty_marcher *marcher)
{
    const ty_render_scene *scene = marcher->scene;
    const ty_media *media = marcher->media;
    double gap = ty_max(scene->options.width, scene->options.height) / min_nodes_across *
                 sqrt(media->sampling.tolerance / TY_DEFAULT_TOLERANCE);
    if (gap < 2 || scene->camera.blurred || scene->camera.bump)
        return NULL;
    ty_screen_plan *plan = TY_NEW(arena, ty_screen_plan);
    for (size_t i = 0; i < media->containers.count; i++)
        if (media->containers.items[i].aggregated) {
            gap = ty_min(gap, safe_gap(media, &media->containers.items[i]));
            plan->has_aggregate = true;
        }
    gap = ty_min(gap, ty_halo_pixels(media));
    double levels = log2(gap / marcher->spacing);
    plan->coarsest = (int)ty_clamp(levels, 0, TY_COARSEST_LEVEL);
    plan->coarsest_high_frequency = (int)ty_min(ty_clamp(levels - 1, 1, 2), plan->coarsest);
    plan->has_smooth_shadows = is_only_own_air_attenuating(media);

    size_query query = {media, marcher->spacing << plan->coarsest};
    plan->small_containers = ty_bvh_build(
        arena, &(ty_bvh_source){media->containers.count, small_container_box, &query, 1});
    plan->has_small_containers = !ty_box_is_empty(plan->small_containers.bounds);
    for (size_t i = 0; i < scene->light_count; i++)
        if (is_narrow_beam(&marcher->transmittance->media_lights[i]))
            TY_PUSH(arena, plan->beams) = &scene->lights[i].source;
    if (media->halo_width > 0)
        list_lamps(arena, marcher, plan);
    return plan;
}

bool ty_screen_plan_meets_small_container(const ty_screen_plan *plan, const ty_segment *segment)
{
    ty_bvh_walk walk;
    uint32_t item;
    ty_bvh_walk_start(&walk, &plan->small_containers, &segment->ray, 0);
    return ty_bvh_walk_next(&walk, segment->length, &item);
}

uint32_t ty_screen_plan_beam_sides(const ty_screen_plan *plan, const ty_ray *ray)
{
    uint32_t beam_sides = 0;
    for (size_t i = 0; i < plan->beams.count; i++) {
        const ty_light_source *source = plan->beams.items[i];
        if (ty_dot(ty_cross(ray->direction, source->axis), ty_sub(source->position, ray->origin)) >
            0)
            beam_sides ^= (uint32_t)ty_mix(i + 1);
    }
    for (size_t i = 0; i < plan->lamps.count; i++) {
        ty_vec3 up = ty_halos_up(plan->planet, ray->origin);
        ty_vec3 to_lamp = ty_unit(ty_sub(plan->lamps.items[i]->position, ray->origin));
        bool is_left = ty_dot(ty_cross(ray->direction, to_lamp), up) > 0;
        bool is_above = ty_dot(ray->direction, up) > ty_dot(to_lamp, up);
        beam_sides ^= (uint32_t)ty_mix(~(4 * i + 2 * (size_t)is_left + is_above));
    }
    return beam_sides;
}
