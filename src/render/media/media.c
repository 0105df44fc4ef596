#include "render/media/advice.h"
#include "render/media/gather.h"
#include "render/media/lattice.h"
#include "render/media/light_grid.h"
#include "render/media/panel.h"
#include "render/media/plan.h"
#include "render/media/resolve.h"

enum { TILE_BUDGET = 320 << 20 };

ty_media *ty_media_prepare(ty_arena *arena, const ty_stage *stage, ty_pool *pool)
{
    if (stage->containers.count == 0 && stage->scene->media.count == 0)
        return NULL;
    double start = ty_stats_clock();
    ty_media *media = TY_NEW(arena, ty_media);
    media->stage = stage;
    media->rule = ty_rule_make();
    media->kernels = TY_PICK_KERNELS(ty_media_kernels, stage->options.simd);
    media->setting = (ty_setting){.rule = &media->rule,
                                  .world = stage->world,
                                  .eye = stage->view.camera.location,
                                  .tolerance = stage->options.tolerance};
    ty_media_resolve(arena, media, pool);
    ty_media_advise(arena, media);
    if (media->vessels.count == 0)
        return NULL;

    media->fixtures = ty_fixtures_make(arena, stage->lamps, stage->lamp_count, &media->setting);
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
    cursor->scratch = ty_arena_nest(&worker->lasting);
    cursor->probe.arena = &worker->lasting;
    cursor->shadows = media->shadows ? ty_shadow_cursor_create(media->shadows, worker) : NULL;
    cursor->tiles = ty_tile_cursor_create(worker);
    cursor->lattice = media->plan ? ty_lattice_create(cursor) : NULL;
    return cursor;
}

ty_veil ty_media_gather(ty_media_cursor *cursor, const ty_segment *segment)
{
    cursor->counts.segments++;
    return cursor->lattice ? ty_lattice_veil(cursor->lattice, segment)
                           : ty_gather(cursor, segment).veil;
}

ty_rgb ty_media_transmittance(ty_media_cursor *cursor, size_t light, ty_vec3 point)
{
    const ty_media *media = cursor->media;
    if (!media->dims)
        return ty_rgb_all(1);
    const ty_fixture *fixture = &media->fixtures[light];
    ty_arena_mark mark = cursor->scratch->top;
    ty_rgb sum = ty_rgb_all(0);
    for (size_t i = 0; i < fixture->bulb_count; i++) {
        ty_blockers blockers = ty_blockers_of_point(cursor, &fixture->bulbs[i], point);
        sum = ty_rgb_add(sum, blockers.list.count > 0
                                  ? media->kernels->transmittance(cursor, &blockers, point)
                                  : ty_rgb_all(1));
    }
    ty_arena_rewind(cursor->scratch, mark);
    return ty_rgb_scale(sum, 1 / (float)fixture->bulb_count);
}

void ty_media_report(const ty_media_cursor *cursor, ty_stats *stats)
{
    const ty_media_counts *counts = &cursor->counts;
    const ty_stat rows[] = {
        {"light", "thread time", TY_STAT_SECONDS, counts->tile_seconds},
        {"light", "grid tiles", TY_STAT_COUNT, (double)counts->tiles},
        {"light", "density samples", TY_STAT_COUNT, (double)counts->tile_samples},
        {"light", "grid readings", TY_STAT_COUNT, (double)counts->lookups},
        {"light", "grid memory", TY_STAT_BYTES, (double)counts->tile_bytes},
        {"gather", "thread time", TY_STAT_SECONDS, counts->gather_seconds},
        {"gather", "segments", TY_STAT_COUNT, (double)counts->segments},
        {"gather", "segments gathered", TY_STAT_COUNT, (double)counts->gathered},
        {"gather", "panels", TY_STAT_COUNT, (double)counts->panels},
        {"gather", "panels split", TY_STAT_COUNT, (double)counts->rejected},
        {"gather", "density samples", TY_STAT_COUNT, (double)counts->densities},
    };
    for (size_t i = 0; i < TY_COUNT(rows); i++)
        ty_stats_add(stats, rows[i]);
}
