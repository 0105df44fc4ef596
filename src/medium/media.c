#include "medium/media.h"

ty_media_thread *ty_media_thread_create(const ty_media *media, ty_worker *worker,
                                        size_t bounds_budget)
{
    ty_arena *arena = &worker->persistent;
    ty_media_thread thread = {
        .media = media,
        .worker = worker,
        .scratch = ty_arena_nest(arena),
        .probe.arena = arena,
        .bounds = ty_bounds_cache_create(arena, media->all.count, bounds_budget),
    };
    return TY_CLONE(arena, &thread);
}

const ty_medium_intervals *ty_media_along(ty_media_thread *thread, const ty_ray *ray, double reach,
                                          unsigned hidden)
{
    const ty_media *media = thread->media;
    ty_range along = {0, ty_min(reach, media->sampling.max_distance)};
    thread->intervals.count = 0;
    ty_bvh_walk walk;
    ty_bvh_walk_start(&walk, &media->bvh, ray, 0);
    for (uint32_t item; ty_bvh_walk_next(&walk, along.high, &item);) {
        const ty_container *container = &media->containers.items[item];
        if (container->flags & hidden)
            continue;
        const ty_spans *spans = ty_container_spans(container, &thread->probe, ray, along);
        for (size_t i = 0; i < spans->count; i++)
            for (size_t j = 0; j < container->medium_count; j++)
                TY_PUSH(&thread->worker->persistent, thread->intervals) =
                    (ty_medium_interval){&container->media[j], spans->items[i]};
    }
    return &thread->intervals;
}

void ty_media_thread_report(const ty_media_thread *thread, const char *pass, ty_stats *stats)
{
    const ty_stat rows[] = {
        {pass, "density samples", TY_STAT_COUNT, (double)thread->counts.densities},
        {pass, "cached density samples", TY_STAT_COUNT, (double)thread->counts.cached_densities},
        {pass, "density cache bricks", TY_STAT_COUNT, (double)thread->counts.bricks},
        {pass, "cells bounded", TY_STAT_COUNT, (double)thread->bounds.cells_bounded},
    };
    for (size_t i = 0; i < TY_COUNT(rows); i++)
        if (rows[i].value > 0)
            ty_stats_add(stats, rows[i]);
}
