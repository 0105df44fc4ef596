#include "render/multiscatter/multiscatter.h"

#include "render/multiscatter/diffuse_solver.h"
#include "render/multiscatter/ratio_exchange.h"
#include "render/multiscatter/rounds.h"

/* At the default tolerance a cell is this many pixels wide, but a picture has between these many
 * across, if it has the pixels. A smaller tolerance narrows the cells, so that they follow the
 * bright rims of clouds. */
static const double cell_pixels = 8, fewest_cells = 64, most_cells = 160;

/* Cells are this wide in a scene with no medium but the clear sky, whose solution leaves the ratios
 * smooth. */
static const double clear_cell_pixels = 16;

/* What the models of baked media miss at each scale, as measured on clouds. */
static const float voxel_roughness = 0.05f;

/* Long walks change their course when a cloud drifts, so their noise flickers, which shows far
 * sooner than a steady error. A frame aims at half the noise of a still, unless it is a draft. */
static float noise_weight_for(const ty_render_options *options)
{
    return options->is_frame && options->integrator != TY_INTEGRATOR_FROXEL ? 4 : 1;
}

static void lay_out_cells(ty_radiance_cache *cache, const ty_render_options *options,
                          double tolerance)
{
    const ty_stream_scene *streams = cache->walk_scene.streams;
    double pixels =
        streams->clear_sky && streams->volumes->list.count == 1 ? clear_cell_pixels : cell_pixels;
    double across = ty_max(options->width, options->height);
    double fineness = ty_clamp(pow(TY_DEFAULT_TOLERANCE / tolerance, 0.75), 0.75, 3);
    double per_pixel =
        ty_min(ty_clamp(across / pixels, fewest_cells, most_cells) * fineness / across, 1);
    cache->width = (int)ceil(options->width * per_pixel);
    cache->height = (int)ceil(options->height * per_pixel);
    cache->per_column = (double)cache->width / options->width;
    cache->per_row = (double)cache->height / options->height;
}

/* The model of ambient light is 1, and says nothing of its strength. */
static void create_fields(ty_arena *arena, ty_radiance_cache *cache)
{
    for (int group = 0; group < TY_RATIO_GROUPS; group++)
        for (int i = 0; i < TY_NORMALS; i++)
            cache->groups[group].fields[i] = (ty_ratio_field){
                cache->width,
                cache->height,
                TY_NEW_ARRAY(arena, ty_ratio_sums *, (size_t)cache->height),
                .prior = group % TY_RECEIVERS == TY_RECEIVER_SURFACE || i != TY_AMBIENT,
                group % TY_RECEIVERS == TY_RECEIVER_VOXELS && i < TY_AMBIENT ? voxel_roughness : 0,
                cache->noise_weight};
}

static bool needs_source(const ty_walk_medium *medium)
{
    return medium->medium->orders == TY_ORDERS_ALL && !ty_rgba_is_black(medium->multiple);
}

static void create_sources(ty_arena *arena, ty_radiance_cache *cache, ty_pool *pool)
{
    const ty_volumes *volumes = cache->walk_scene.streams->volumes;
    ty_diffuse_grid *grids = TY_NEW_ARRAY(arena, ty_diffuse_grid, volumes->list.count);
    size_t count = 0;
    cache->sources = TY_NEW_ARRAY(arena, ty_volume_source, volumes->list.count);
    for (size_t i = 0; i < volumes->list.count; i++) {
        const ty_volume *volume = &volumes->list.items[i];
        cache->sources[i] = cache->readers->source_for(cache, volume);
        if (volume->grid && needs_source(volume->medium)) {
            grids[count].volume = volume;
            cache->sources[i].diffuse = &grids[count++];
        }
    }
    TY_PICK_KERNELS(ty_diffuse_kernels, volumes->scene->options.simd)
        ->solve(arena, pool, &cache->walk_scene, cache->walkers, grids, count);
}

typedef struct filling {
    ty_arena *arena;
    ty_radiance_cache *cache;
    ty_pool *pool;
    double error;
} filling;

static void run_walks(void *context)
{
    filling *own = context;
    own->error = ty_radiance_cache_fill(own->arena, own->cache, own->pool);
}

static void exchange_cache(void *context, ty_archive *archive)
{
    filling *own = context;
    ty_radiance_cache *cache = own->cache;
    ty_archive_exchange(archive, &own->error, sizeof own->error);
    ty_archive_exchange(archive, &cache->environment, sizeof cache->environment);
    for (ty_ratio_group *group = cache->groups; group < cache->groups + TY_RATIO_GROUPS; group++) {
        ty_archive_exchange(archive, &group->knots, sizeof group->knots);
        for (int i = 0; i < TY_NORMALS; i++)
            ty_ratios_exchange(&group->fields[i], own->arena, archive);
    }
}

/* Returns the estimated error. */
static double fill(ty_arena *arena, ty_radiance_cache *cache, ty_pool *pool)
{
    filling own = {arena, cache, .pool = pool};
    ty_prepass_solve_together(cache->walk_scene.streams->scene->options.prepass,
                              (ty_prepass_stage){run_walks, exchange_cache, &own});
    return own.error;
}

static void report_error(const ty_marcher *marcher, const char *pass, double error)
{
    const ty_render_scene *scene = marcher->scene;
    ty_stats_add(scene->stats, (ty_stat){pass, "estimated error", TY_STAT_ERROR, error});
    if (error > TY_MISSED_TOLERANCES * marcher->media->sampling.walk_tolerance)
        ty_warn(
            &scene->options.log, TY_NOWHERE,
            "multiple scattering has an estimated error of %.2g, and missed the tolerance of %.2g; "
            "a smaller tolerance allows it more work",
            error, scene->options.tolerance);
}

static void hand_to_marcher(const ty_radiance_cache *cache, ty_marcher *marcher)
{
    const ty_volumes *volumes = cache->walk_scene.streams->volumes;
    for (size_t i = 0; i < marcher->media->all.count; i++)
        if (volumes->by_medium[i] && needs_source(&volumes->walk_media[i]))
            marcher->radiance_sources[i] =
                &ty_volume_source_of(cache, marcher->media->all.items[i])->source;
}

const ty_radiance_cache *ty_multiscatter_solve(ty_arena *arena, ty_marcher *marcher, ty_pool *pool)
{
    const ty_render_scene *scene = marcher->scene;
    if (!marcher->media->multiple_scattering)
        return NULL;
    double start = ty_stats_clock();
    ty_radiance_cache *cache = TY_NEW(arena, ty_radiance_cache);
    cache->walk_scene = ty_walk_scene_prepare(
        arena, ty_stream_scene_prepare(arena, scene, marcher->media,
                                       marcher->transmittance->media_lights, pool));
    cache->readers = TY_PICK_KERNELS(ty_radiance_cache_kernels, scene->options.simd);
    cache->kernels = TY_PICK_KERNELS(ty_ratio_kernels, scene->options.simd);
    cache->walkers = TY_NEW_ARRAY(arena, ty_walker *, pool->size);
    cache->noise_weight = noise_weight_for(&scene->options);
    lay_out_cells(cache, &scene->options, marcher->media->sampling.walk_tolerance);
    create_fields(arena, cache);
    create_sources(arena, cache, pool);
    report_error(marcher, pool->pass, fill(arena, cache, pool));
    hand_to_marcher(cache, marcher);
    ty_stats_add(scene->stats,
                 (ty_stat){pool->pass, "time", TY_STAT_SECONDS, ty_stats_clock() - start});
    return cache;
}
