#include "render/march/marcher.h"

#include "render/march/panel.h"
#include "render/march/screen_plan.h"

/* The bytes of bounds that a thread keeps for skipping empty space. */
enum { BOUNDS_BUDGET = 16 << 20 };

ty_marcher *ty_marcher_prepare(ty_arena *arena, const ty_render_scene *scene, const ty_media *media,
                               struct ty_kept_shadows *kept, ty_pool *pool)
{
    ty_marcher *marcher = TY_NEW(arena, ty_marcher);
    bool uses_froxels = scene->options.integrator == TY_INTEGRATOR_FROXEL;
    double column = ty_min(round(media->sampling.finest_detail), ty_halo_pixels(media) / 2);
    *marcher = (ty_marcher){.scene = scene,
                            .media = media,
                            .kernels = TY_PICK_KERNELS(ty_panel_kernels, scene->options.simd),
                            .radiance_sources =
                                TY_NEW_ARRAY(arena, const ty_radiance_source *, media->all.count),
                            .spacing = uses_froxels ? (int)ty_clamp(column, 1, TY_TILE_SIZE) : 1,
                            .uses_froxels = uses_froxels,
                            .threads = TY_NEW_ARRAY(arena, ty_march_thread *, pool->size)};
    const ty_layer_names *layers = scene->options.layers;
    if (layers && layers->count > 0) {
        marcher->tally_count = layers->count + 1;
        marcher->fog_layer = ty_layer_find(layers, TY_FOG_LAYER);
    }
    marcher->transmittance = ty_transmittance_prepare(arena, scene, media, kept, pool->size);
    marcher->visibility = media->scatters ? ty_visibility_prepare(arena, pool, scene) : NULL;
    marcher->light_tree = ty_light_tree_build(arena, marcher->transmittance);
    marcher->plan = ty_screen_plan_make(arena, marcher);
    return marcher;
}

ty_march_thread *ty_march_thread_of(const ty_marcher *marcher, ty_worker *worker)
{
    ty_march_thread **own = &marcher->threads[worker->index];
    if (*own)
        return *own;
    ty_media_thread *media_thread = ty_media_thread_create(marcher->media, worker, BOUNDS_BUDGET);
    ty_march_thread thread = {
        marcher, worker, media_thread->scratch, media_thread,
        .transmittance = ty_transmittance_thread_create(marcher->transmittance, media_thread)};
    if (marcher->visibility)
        thread.visibility = ty_visibility_thread_create(marcher->visibility, worker);
    return *own = TY_CLONE(&worker->persistent, &thread);
}

void ty_march_thread_report(const ty_march_thread *thread, ty_stats *stats)
{
    const ty_stat rows[] = {
        {"march", "thread time", TY_STAT_SECONDS, thread->counts.seconds},
        {"march", "all segments marched", TY_STAT_COUNT, (double)thread->counts.marched},
        {"march", "panels", TY_STAT_COUNT, (double)thread->counts.panels},
        {"march", "panels split", TY_STAT_COUNT, (double)thread->counts.rejected},
    };
    ty_transmittance_report(thread->transmittance, stats);
    for (size_t i = 0; i < TY_COUNT(rows); i++)
        ty_stats_add(stats, rows[i]);
    ty_media_thread_report(thread->media_thread, "march", stats);
}
