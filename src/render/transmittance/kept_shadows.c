#include "render/transmittance/kept_shadows.h"

#include "medium/density_profile.h"

/* The size of a pixel on any medium may have changed by this part. */
static const double most_change = 0.1;

/* Refraction lifts a sun by an angle that follows the eye. That may have changed by this much,
 * which is a fiftieth of the sun's width. */
static const double most_lift = 2e-4;

static double clearance_of(const ty_container *container, ty_vec3 eye, ty_probe *probe)
{
    ty_ray ray = {eye, ty_vec(0, 1, 0)};
    const ty_spans *spans = ty_container_spans(container, probe, &ray, (ty_range){0, INFINITY});
    if (spans->count > 0 && spans->items[0].low <= 0)
        return 0;
    ty_vec3 nearest;
    for (int i = 0; i < 3; i++)
        nearest.at[i] =
            ty_clamp(eye.at[i], container->bounds.low.at[i], container->bounds.high.at[i]);
    return ty_max(ty_length(ty_sub(nearest, eye)),
                  container->convex ? ty_convex_bound_clearance(container->convex, eye) : 0);
}

static double media_clearance(const ty_media *media, ty_arena *arena)
{
    ty_probe probe = {.arena = arena};
    double least = INFINITY;
    for (size_t i = 0; i < media->all.count; i++) {
        const ty_medium *medium = media->all.items[i];
        if (medium->field && !(medium->profile && medium->profile->radial))
            least = ty_min(least, clearance_of(medium->container, media->sampling.anchor, &probe));
    }
    return least;
}

static bool has_moved(const ty_light *light, const ty_media_light *kept, ty_vec3 eye)
{
    ty_vec3 centre = {0};
    for (size_t i = 0; i < kept->point_count; i++)
        centre = ty_step(centre, kept->points[i].position, 1 / (double)kept->point_count);
    return ty_length(ty_sub(light->source.position, centre)) >
           most_lift * ty_length(ty_sub(centre, eye));
}

ty_kept_shadows *ty_kept_shadows_find(const ty_render_scene *scene)
{
    const ty_key_frame_link *link = &scene->options.key_frame;
    if (link->kept)
        return link->kept->shadows;
    if (!link->find_shadows || !ty_scene_scatters_many_times(scene))
        return NULL;
    ty_kept_shadows *kept = link->find_shadows(link->context);
    if (!kept)
        return NULL;
    ty_viewpoint own = ty_viewpoint_of(&scene->camera), key = kept->viewpoint;
    bool suits = isfinite(kept->clearance) &&
                 ty_length(ty_sub(own.eye, key.eye)) <= most_change * kept->clearance &&
                 fabs(own.pixel_width - key.pixel_width) <= most_change * key.pixel_width &&
                 fabs(own.pixel_spread - key.pixel_spread) <= most_change * key.pixel_spread;
    for (size_t i = 0; i < scene->light_count; i++)
        suits &= !has_moved(&scene->lights[i], &kept->lights[i], key.eye);
    return suits ? kept : NULL;
}

ty_kept_shadows *ty_kept_shadows_begin(const ty_transmittance *transmittance, size_t budget)
{
    const ty_render_scene *scene = transmittance->scene;
    const ty_media *media = transmittance->media;
    ty_kept_light *light = scene->options.key_frame.kept;
    if (!light || !media->multiple_scattering)
        return NULL;
    ty_arena *arena = &light->arena;
    ty_kept_shadows kept = {ty_viewpoint_of(&scene->camera), media_clearance(media, arena),
                            ty_arena_copy(arena, transmittance->media_lights, scene->light_count,
                                          sizeof(ty_media_light)),
                            ty_page_table_create(arena, budget)};
    kept.viewpoint.max_distance = media->sampling.max_distance;
    for (ty_media_light *own = kept.lights; own < kept.lights + scene->light_count; own++)
        own->points = ty_arena_copy(arena, own->points, own->point_count, sizeof *own->points);
    return light->shadows = TY_CLONE(arena, &kept);
}

void ty_kept_shadows_place_lights(const ty_kept_shadows *kept, ty_arena *arena,
                                  ty_media_light *lights, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const ty_media_light *key = &kept->lights[i];
        ty_light_point *points =
            ty_arena_copy(arena, key->points, key->point_count, sizeof *points);
        for (size_t k = 0; k < key->point_count; k++)
            points[k].light = lights[i].light;
        lights[i].points = points;
        lights[i].point_count = key->point_count;
    }
}
