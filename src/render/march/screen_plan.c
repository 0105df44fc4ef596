#include "render/march/screen_plan.h"

#include "base/random.h"

/* At the usual tolerance, the coarsest nodes number at least this many across the picture. */
static const double fewest_nodes = 100;

/* A spotlight is a narrow beam if the cosine of its falloff is above this, about 6 degrees. */
static const double narrow_cosine = 0.995;

typedef struct speck_search {
    const ty_media *media;
    double gap; /* In pixels. */
} speck_search;

double ty_container_width(const ty_container *container)
{
    const ty_solid *solid = container->solid;
    ty_vec3 size = ty_box_size(container->bounds);
    double middle = ty_clamp(size.x, ty_min(size.y, size.z), ty_max(size.y, size.z));
    if (!container->convex || solid->kind != TY_SOLID_LEAF)
        return middle;

    /* A slanting rod has a wide box, so measure across it, at the box's centre. */
    ty_vec3 centre = ty_box_centre(container->bounds);
    for (size_t i = 0; i < container->convex->body.side_count; i++) {
        const ty_halfspace *side = &container->convex->body.sides[i];
        double width =
            2 * fabs(side->offset - ty_dot(side->normal, centre)) / ty_length(side->normal);
        size.at[i / 2 % 3] = width;
    }
    if (container->convex->body.side_count == TY_OUTLINE_SIDES)
        return ty_min(middle, ty_clamp(size.x, ty_min(size.y, size.z), ty_max(size.y, size.z)));
    for (size_t i = 0; i < container->convex->body.curve_count; i++) {
        const ty_quadric_form *curve = &container->convex->body.curves[i];
        const ty_vec3 *row = curve->square.row;
        ty_vec3 offset = ty_sub(centre, curve->centre);
        double value =
            ty_dot(ty_add(ty_matrix_point(&curve->square, offset), curve->square.offset), offset) +
            curve->constant;
        middle = ty_min(2 * sqrt(-2 * value / (row[0].x + row[1].y + row[2].z)), middle);
    }
    return middle;
}

/* The widest gap, in pixels, that a finite container cannot slip through. */
static double safe_gap(const ty_media *media, const ty_container *container)
{
    return ty_container_width(container) /
           (1.5 * ty_camera_pixel_size(&media->scene->camera, ty_box_centre(container->bounds)));
}

static ty_box speck_box(const void *context, size_t item)
{
    const speck_search *search = context;
    const ty_container *container = &search->media->containers.items[item];
    bool is_speck = !container->aggregated && ty_box_is_finite(container->bounds) &&
                    safe_gap(search->media, container) < search->gap;
    return is_speck ? container->bounds : ty_box_nothing();
}

static bool is_beam(const ty_media_light *media_light)
{
    const ty_light_source *source = &media_light->light->source;
    return media_light->lights_media && media_light->cone &&
           (source->kind == TY_LIGHT_CYLINDER || source->falloff > narrow_cosine);
}

const ty_screen_plan *ty_screen_plan_make(ty_arena *arena, const ty_media *media)
{
    const ty_render_scene *scene = media->scene;
    double gap = ty_max(scene->options.width, scene->options.height) / fewest_nodes *
                 sqrt(media->sampling.tolerance / TY_DEFAULT_TOLERANCE);
    if (gap < 2 || scene->camera.blurred || scene->camera.bump)
        return NULL;
    ty_screen_plan *plan = TY_NEW(arena, ty_screen_plan);
    for (size_t i = 0; i < media->containers.count; i++)
        if (media->containers.items[i].aggregated) {
            gap = ty_min(gap, safe_gap(media, &media->containers.items[i]));
            plan->has_crowd = true;
        }
    double levels = log2(gap / media->spacing);
    plan->coarsest = (int)ty_clamp(levels, 0, TY_COARSEST_LEVEL);
    plan->coarsest_intricate = (int)ty_min(ty_clamp(levels - 1, 1, 2), plan->coarsest);

    speck_search search = {media, media->spacing << plan->coarsest};
    plan->specks =
        ty_bvh_build(arena, &(ty_bvh_source){media->containers.count, speck_box, &search, 1});
    plan->has_specks = !ty_box_is_empty(plan->specks.bounds);
    for (size_t i = 0; i < scene->light_count; i++)
        if (is_beam(&media->media_lights[i]))
            TY_PUSH(arena, plan->beams) = &scene->lights[i].source;
    return plan;
}

bool ty_plan_meets_speck(const ty_screen_plan *plan, const ty_segment *segment)
{
    ty_bvh_walk walk;
    uint32_t item;
    ty_bvh_walk_start(&walk, &plan->specks, &segment->ray, 0);
    return ty_bvh_walk_next(&walk, segment->length, &item);
}

uint32_t ty_plan_sides(const ty_screen_plan *plan, const ty_ray *ray)
{
    uint32_t sides = 0;
    for (size_t i = 0; i < plan->beams.count; i++) {
        const ty_light_source *source = plan->beams.items[i];
        if (ty_dot(ty_cross(ray->direction, source->axis), ty_sub(source->position, ray->origin)) >
            0)
            sides ^= (uint32_t)ty_mix(i + 1);
    }
    return sides;
}
