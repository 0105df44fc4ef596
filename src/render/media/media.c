#include "render/froxel/grid.h"
#include "render/media/advice.h"
#include "render/media/gather.h"
#include "render/media/lattice.h"
#include "render/media/panel.h"
#include "render/media/plan.h"
#include "render/media/resolve.h"
#include "render/media/tile_table.h"
#include "render/sky.h"

enum { TILE_BUDGET = 320 << 20 };

/* A light grid's cells are at least this many pixels, of a picture at least `least_pixels` across.
 */
static const double finest_pixels = 1.2, least_pixels = 960;

/* Under a bright sky few things are black. */
static float darkest_backdrop(const ty_stage *stage)
{
    return 0.01f + fminf(ty_rgb_peak(ty_sky_color(stage->sky, ty_unit(ty_vec(1, 1, 1)))) / 2, 0.2f);
}

static void choose_resolution(ty_media *media)
{
    const ty_render_options *options = &media->stage->options;
    double across = ty_max(options->width, options->height);
    media->finest_cell = finest_pixels * ty_min(across / least_pixels, 1) *
                         sqrt(options->tolerance / TY_USUAL_TOLERANCE);
    media->finest_noisy_level =
        2 + (int)ty_clamp(log2(TY_USUAL_TOLERANCE / options->tolerance), 0, 10);
    media->spacing = 1;
    if (options->integrator == TY_INTEGRATOR_FROXEL)
        ty_froxel_configure(media);
}

ty_media *ty_media_prepare(ty_arena *arena, const ty_stage *stage, ty_pool *pool)
{
    if (stage->containers.count == 0 && stage->scene->media.count == 0)
        return NULL;
    double start = ty_stats_clock();
    ty_media *media = TY_NEW(arena, ty_media);
    media->stage = stage;
    media->gauss = ty_rule_gauss();
    media->even = ty_rule_even();
    media->kernels = TY_PICK_KERNELS(ty_media_kernels, stage->options.simd);
    media->setting =
        (ty_setting){.rule = &media->gauss,
                     .even = &media->even,
                     .world = stage->world,
                     .eye = stage->view.camera.location,
                     .tolerance = stage->options.tolerance,
                     .per_knee = 1 / ty_tone_map_knee(stage->scene->settings.display.tone_map),
                     .darkest = darkest_backdrop(stage),
                     .faintest_octave = 1};
    choose_resolution(media);
    ty_media_resolve(arena, media, pool);
    ty_media_advise(arena, media);
    if (media->vessels.count == 0)
        return NULL;

    ty_fixture *fixtures =
        ty_fixtures_make(arena, stage->lamps, stage->lamp_count, &media->setting);
    for (size_t i = 0; i < stage->lamp_count; i++)
        for (size_t j = 0; j < fixtures[i].bulb_count; j++)
            fixtures[i].dimmed |= ty_blockers_may_dim(media, &fixtures[i].bulbs[j]);
    media->fixtures = fixtures;
    media->shadows = media->scatters ? ty_shadows_prepare(arena, stage) : NULL;
    media->tiles = ty_tile_table_create(arena, TILE_BUDGET);
    media->plan = ty_lattice_plan_make(arena, media);
    ty_stats_add(stage->stats,
                 (ty_stat){"resolve", "time", TY_STAT_SECONDS, ty_stats_clock() - start});
    return media;
}

ty_media_cursor *ty_media_cursor_create(ty_media *media, ty_worker *worker)
{
    ty_media_cursor *cursor = TY_NEW(&worker->lasting, ty_media_cursor);
    cursor->media = media;
    cursor->worker = worker;
    cursor->blur = 1;
    cursor->scratch = ty_arena_nest(&worker->lasting);
    cursor->probe.arena = &worker->lasting;
    cursor->shadows = media->shadows ? ty_shadow_cursor_create(media->shadows, worker) : NULL;
    cursor->tiles = ty_tile_cursor_create(worker);
    cursor->grid = media->froxel_width > 0 ? ty_froxel_grid_create(worker) : NULL;
    ty_lattice_source source = cursor->grid ? (ty_lattice_source){ty_froxel_node, ty_froxel_stray}
                                            : (ty_lattice_source){ty_gather, ty_gather};
    cursor->lattice = media->plan ? ty_lattice_create(cursor, source) : NULL;
    return cursor;
}

ty_veil ty_media_gather(ty_media_cursor *cursor, const ty_segment *segment)
{
    cursor->counts.segments++;
    if (cursor->probing)
        return ty_gather(cursor, segment).veil;
    if (cursor->lattice)
        return ty_lattice_veil(cursor->lattice, segment);
    return (cursor->grid ? ty_froxel_stray : ty_gather)(cursor, segment).veil;
}

ty_beam_share ty_media_transmittance(ty_media_cursor *cursor, size_t light, ty_vec3 point)
{
    if (!cursor->media->fixtures[light].dimmed)
        return (ty_beam_share){.straight = ty_rgb_all(1)};
    return cursor->lattice ? ty_lattice_transmittance(cursor->lattice, light, point)
                           : ty_gather_transmittance(cursor, light, point);
}

void ty_media_report(const ty_media_cursor *cursor, ty_stats *stats)
{
    const ty_media_counts *counts = &cursor->counts;
    const ty_stat rows[] = {
        {"resolve", "bricks baked", TY_STAT_COUNT, (double)counts->bricks},
        {"light", "thread time", TY_STAT_SECONDS, counts->tile_seconds},
        {"light", "grid tiles", TY_STAT_COUNT, (double)counts->tiles},
        {"light", "density samples", TY_STAT_COUNT, (double)counts->tile_samples},
        {"light", "grid readings", TY_STAT_COUNT, (double)counts->lookups},
        {"light", "grid memory", TY_STAT_BYTES, (double)counts->tile_bytes},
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
