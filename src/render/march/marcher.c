#include "medium/prepare.h"
#include "render/march/froxel_grid.h"
#include "render/march/march.h"
#include "render/march/panel.h"
#include "render/march/screen_cache.h"
#include "render/march/screen_plan.h"
#include "render/scene/media_warnings.h"
#include "render/scene/sky.h"
#include "render/transmittance/page_table.h"

enum { PAGE_BUDGET = 320 << 20 };

/* A light grid's cells are at least this many pixels, of a picture at least `least_pixels` across.
 */
static const double finest_pixels = 1.2, least_pixels = 960;

/* Under a bright sky few things are black. */
static float darkest_backdrop(const ty_render_scene *scene)
{
    return 0.01f + fminf(ty_rgb_peak(ty_sky_color(scene->sky, ty_unit(ty_vec(1, 1, 1)))) / 2, 0.2f);
}

static void choose_resolution(ty_media *media)
{
    const ty_render_options *options = &media->scene->options;
    double across = ty_max(options->width, options->height);
    media->finest_cell = finest_pixels * ty_min(across / least_pixels, 1) *
                         sqrt(options->tolerance / TY_DEFAULT_TOLERANCE);
    media->finest_noisy_level =
        2 + (int)ty_clamp(log2(TY_DEFAULT_TOLERANCE / options->tolerance), 0, 10);
    media->spacing = 1;
    if (options->integrator == TY_INTEGRATOR_FROXEL)
        ty_froxel_configure(media);
}

ty_media *ty_media_prepare(ty_arena *arena, const ty_render_scene *scene, ty_pool *pool)
{
    if (scene->containers.count == 0 && scene->graph->media.count == 0)
        return NULL;
    double start = ty_stats_clock();
    ty_media *media = TY_NEW(arena, ty_media);
    media->scene = scene;
    media->gauss = ty_rule_gauss();
    media->even = ty_rule_midpoint();
    media->kernels = TY_PICK_KERNELS(ty_media_kernels, scene->options.simd);
    media->sampling = (ty_sampling_context){
        .rule = &media->gauss,
        .even = &media->even,
        .world = scene->world,
        .eye = scene->camera.settings.location,
        .tolerance = scene->options.tolerance,
        .per_knee = 1 / ty_tone_map_knee(scene->graph->settings.display.tone_map),
        .darkest = darkest_backdrop(scene),
        .faintest_octave = 1};
    choose_resolution(media);
    ty_media_resolve(arena, media, pool);
    ty_media_advise(arena, media);
    if (media->containers.count == 0)
        return NULL;

    ty_media_light *media_lights =
        ty_media_lights_make(arena, scene->lights, scene->light_count, &media->sampling);
    for (size_t i = 0; i < scene->light_count; i++)
        for (size_t j = 0; j < media_lights[i].light_point_count; j++)
            media_lights[i].dimmed |=
                ty_occluding_media_may_dim(media, &media_lights[i].light_points[j]);
    media->media_lights = media_lights;
    media->shadows = media->scatters ? ty_visibility_prepare(arena, scene) : NULL;
    media->pages = ty_page_table_create(arena, PAGE_BUDGET);
    media->plan = ty_screen_plan_make(arena, media);
    ty_stats_add(scene->stats,
                 (ty_stat){"resolve", "time", TY_STAT_SECONDS, ty_stats_clock() - start});
    return media;
}

ty_media_cursor *ty_media_cursor_create(ty_media *media, ty_worker *worker)
{
    ty_media_cursor *cursor = TY_NEW(&worker->persistent, ty_media_cursor);
    cursor->media = media;
    cursor->worker = worker;
    cursor->blur = 1;
    cursor->scratch = ty_arena_nest(&worker->persistent);
    cursor->probe.arena = &worker->persistent;
    cursor->shadows = media->shadows ? ty_visibility_thread_create(media->shadows, worker) : NULL;
    cursor->pages = ty_page_table_thread_create(worker);
    cursor->grid = media->froxel_width > 0 ? ty_froxel_grid_create(worker) : NULL;
    ty_screen_cache_source source = cursor->grid
                                        ? (ty_screen_cache_source){ty_froxel_node, ty_froxel_stray}
                                        : (ty_screen_cache_source){ty_gather, ty_gather};
    cursor->screen_cache = media->plan ? ty_screen_cache_create(cursor, source) : NULL;
    return cursor;
}

ty_segment_radiance ty_media_gather(ty_media_cursor *cursor, const ty_segment *segment)
{
    cursor->counts.segments++;
    if (cursor->probing)
        return ty_gather(cursor, segment).integral;
    if (cursor->screen_cache)
        return ty_screen_cache_integral(cursor->screen_cache, segment);
    return (cursor->grid ? ty_froxel_stray : ty_gather)(cursor, segment).integral;
}

ty_light_transmittance ty_media_transmittance(ty_media_cursor *cursor, size_t light, ty_vec3 point)
{
    if (!cursor->media->media_lights[light].dimmed)
        return (ty_light_transmittance){.direct = ty_rgb_all(1)};
    return cursor->screen_cache ? ty_screen_cache_transmittance(cursor->screen_cache, light, point)
                                : ty_gather_transmittance(cursor, light, point);
}

void ty_media_report(const ty_media_cursor *cursor, ty_stats *stats)
{
    const ty_media_counts *counts = &cursor->counts;
    const ty_stat rows[] = {
        {"resolve", "bricks baked", TY_STAT_COUNT, (double)counts->bricks},
        {"light", "thread time", TY_STAT_SECONDS, counts->page_seconds},
        {"light", "grid tiles", TY_STAT_COUNT, (double)counts->pages},
        {"light", "density samples", TY_STAT_COUNT, (double)counts->page_samples},
        {"light", "grid readings", TY_STAT_COUNT, (double)counts->lookups},
        {"light", "grid memory", TY_STAT_BYTES, (double)counts->page_bytes},
        {"light", "surface points followed", TY_STAT_COUNT, (double)counts->points},
        {"gather", "thread time", TY_STAT_SECONDS, counts->gather_seconds},
        {"gather", "segments", TY_STAT_COUNT, (double)counts->segments},
        {"gather", cursor->grid ? "columns" : "segments gathered", TY_STAT_COUNT,
         (double)counts->gathered},
        {"gather", cursor->grid ? "slabs of 8 froxels" : "panels", TY_STAT_COUNT,
         (double)counts->panels},
        {"gather", cursor->grid ? "slabs shortened" : "panels split", TY_STAT_COUNT,
         (double)counts->rejected},
        {"gather", "density samples", TY_STAT_COUNT, (double)counts->densities},
        {"gather", "margin samples", TY_STAT_COUNT, (double)counts->margins},
        {"gather", "baked samples", TY_STAT_COUNT, (double)counts->baked},
    };
    for (size_t i = 0; i < TY_COUNT(rows); i++)
        ty_stats_add(stats, rows[i]);
    if (cursor->grid)
        ty_froxel_report(cursor->grid, stats);
}
