#include "render/scene/media.h"

#include "medium/prepare.h"
#include "render/scene/media_warnings.h"
#include "render/scene/sky.h"

/* At the default tolerance, the finest detail is this many pixels, of a picture that is at least
 * `least_pixels` across. */
static const double finest_pixels = 1.2, least_pixels = 960;

/* At the default tolerance, the radiance cache resolves no forward peak with a smaller 1 - g. */
static const double narrowest_peak = 0.02;

/* For froxels, it is a column. At the default tolerance there are so many across the picture, or
 * fewer where multiple scattering softens it, but none is wider than `widest_column` pixels. */
static const double columns_across = 320, soft_columns_across = 240, widest_column = 4;

/* Their tolerance is so many times the one asked for. Walks have far more, since their error is
 * smooth. */
static const double laxity = 1.6, walk_laxity = 3;

static bool scatter_many_times(const ty_medium_description *media, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (media[i].orders == TY_ORDERS_ALL)
            return true;
    return false;
}

bool ty_scene_scatters_many_times(const ty_render_scene *scene)
{
    bool any = scatter_many_times(scene->graph->media.items, scene->graph->media.count);
    for (size_t i = 0; i < scene->containers.count; i++) {
        const ty_interior *interior = scene->containers.items[i].object->interior;
        any |= scatter_many_times(interior->media, interior->media_count);
    }
    return any;
}

static double columns_for(const ty_render_scene *scene)
{
    return ty_scene_scatters_many_times(scene) ? soft_columns_across : columns_across;
}

/* Under a bright sky few things are black. */
static float darkest_backdrop(const ty_render_scene *scene)
{
    return 0.01f + fminf(ty_rgb_peak(ty_sky_color(scene->sky, ty_unit(ty_vec(1, 1, 1)))) / 2, 0.2f);
}

static ty_sampling_context sampling_for(const ty_render_scene *scene, ty_viewpoint from)
{
    const ty_render_options *options = &scene->options;
    bool froxels = options->integrator == TY_INTEGRATOR_FROXEL;
    double across = ty_max(options->width, options->height);
    double detail = froxels ? ty_min(across / columns_for(scene), widest_column)
                            : finest_pixels * ty_min(across / least_pixels, 1);
    return (ty_sampling_context){
        .gauss = ty_rule_gauss(),
        .midpoint = ty_rule_midpoint(),
        .world = scene->world,
        .eye = from.eye,
        .anchor = from.eye,
        .pixel_width = from.pixel_width,
        .pixel_spread = from.pixel_spread,
        .max_distance = from.max_distance,
        .finest_detail = detail * sqrt(options->tolerance / TY_DEFAULT_TOLERANCE),
        .tolerance = options->tolerance * (froxels ? laxity : 1),
        .walk_tolerance = options->tolerance * (froxels ? walk_laxity : 1),
        .inverse_knee = 1 / ty_tone_map_knee(scene->graph->settings.display.tone_map),
        .darkest = darkest_backdrop(scene)};
}

/* A panorama has many more pixels than other pictures, so a view counts as at most a radian wide.
 */
static ty_view_width view_of(const ty_render_scene *scene, ty_viewpoint from)
{
    double pixels = scene->options.width;
    return (ty_view_width){from.eye, pixels * from.pixel_width,
                           ty_min(pixels * from.pixel_spread, 1)};
}

const ty_media *ty_scene_media(ty_arena *arena, const ty_render_scene *scene, ty_viewpoint from,
                               ty_pool *pool)
{
    if (scene->containers.count == 0 && scene->graph->media.count == 0)
        return NULL;
    double start = ty_stats_clock();
    ty_media_request request = {.graph = scene->graph,
                                .instances = scene->containers.items,
                                .instance_count = scene->containers.count,
                                .sampling = sampling_for(scene, from),
                                .view = view_of(scene, from),
                                .simd = scene->options.simd,
                                .compiler = scene->compiler,
                                .log = &scene->options.log,
                                .stats = scene->stats};
    request.halo_effort = ty_clamp(TY_DEFAULT_TOLERANCE / scene->options.tolerance, 0.25, 16);
    if (scene->options.integrator == TY_INTEGRATOR_FROXEL)
        request.aggregate_fineness = sqrt(TY_DEFAULT_TOLERANCE / scene->options.tolerance);
    if (scene->options.integrator != TY_INTEGRATOR_PATH)
        request.narrowest_peak = (float)ty_min(
            narrowest_peak * scene->options.tolerance / TY_DEFAULT_TOLERANCE, narrowest_peak);
    ty_media *media = ty_media_prepare(arena, &request, pool);

    /* Footprints follow the camera itself. */
    media->sampling.eye = scene->camera.settings.location;
    media->sampling.pixel_width = scene->camera.pixel_width;
    media->sampling.pixel_spread = scene->camera.pixel_spread;
    ty_media_warn(arena, scene, media);
    if (media->containers.count == 0)
        return NULL;
    ty_stats_add(scene->stats,
                 (ty_stat){"media", "time", TY_STAT_SECONDS, ty_stats_clock() - start});
    return media;
}

ty_light_set ty_lights_on_media(ty_arena *scratch, const ty_render_scene *scene,
                                const ty_medium_intervals *intervals, unsigned surface_group)
{
    const ty_medium_interval *first = intervals->items, *end = first + intervals->count;
    bool grouped = false;
    for (const ty_medium_interval *own = first; own < end; own++)
        grouped |= own->medium->container->light_group != 0;
    if (!grouped)
        return scene->light_sets[surface_group];
    TY_LIST(uint32_t) lights = {0};
    for (uint32_t i = 0; i < scene->light_count; i++) {
        const ty_medium_interval *own = first;
        while (own < end &&
               !ty_light_shines_on(scene, &scene->lights[i], own->medium, surface_group))
            own++;
        if (own < end)
            TY_PUSH(scratch, lights) = i;
    }
    return (ty_light_set){lights.items, lights.count};
}
