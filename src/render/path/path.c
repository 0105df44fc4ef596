#include "render/path/state.h"

typedef TY_LIST(ty_turner) turners;

/* Volumes with the same phase function share a table. Only the latest few are looked at. */
static ty_turner turner_for(ty_arena *arena, turners *known, const ty_phase *phase)
{
    const size_t remembered = 16;
    for (size_t i = 0; i < known->count && i < remembered; i++) {
        const ty_turner *turner = &known->items[known->count - 1 - i];
        if (turner->phase.kind == phase->kind && turner->phase.table == phase->table &&
            turner->phase.eccentricity == phase->eccentricity)
            return *turner;
    }
    ty_turner turner = ty_turner_make(arena, phase);
    TY_PUSH(arena, *known) = turner;
    return turner;
}

static ty_matter matter_of(const ty_volume *volume, const ty_setting *setting)
{
    ty_matter matter = {.volume = volume,
                        .plot = ty_plot_make(volume, setting),
                        .sigma_t = ty_tone_of(&volume->sigma_t),
                        .sigma_s = ty_tone_of(&volume->sigma_s),
                        .emission = ty_tone_of(&volume->emission),
                        .diffusing = volume->orders != TY_ORDERS_ONE,
                        .surplus = ty_rgb_peak(volume->emission)};
    for (int c = 0; c < 3; c++)
        if (fabsf(matter.sigma_s[c]) > fabsf(matter.sigma_t[c]))
            matter.surplus = fmaxf(matter.surplus, fabsf(matter.sigma_s[c]));
    return matter;
}

const ty_path_scene *ty_paths_prepare(ty_arena *arena, const ty_media *media)
{
    ty_path_scene *scene = TY_NEW(arena, ty_path_scene);
    for (size_t i = 0; i < media->vessels.count; i++)
        scene->matter_count += media->vessels.items[i].volume_count;
    ty_matter *matters = TY_NEW_ARRAY(arena, ty_matter, scene->matter_count);
    turners known = {0};
    for (size_t i = 0; i < media->vessels.count; i++)
        for (size_t j = 0; j < media->vessels.items[i].volume_count; j++) {
            const ty_volume *volume = &media->vessels.items[i].volumes[j];
            ty_matter *matter = &matters[volume->number];
            *matter = matter_of(volume, &media->setting);
            if (matter->diffusing)
                matter->turner = turner_for(arena, &known, &volume->phase);
            scene->diffusing |= matter->diffusing;
        }
    scene->media = media;
    scene->matters = matters;
    return scene;
}

ty_paths *ty_paths_create(const ty_path_scene *scene, ty_worker *worker)
{
    ty_arena *arena = &worker->lasting;
    ty_paths *paths = TY_NEW(arena, ty_paths);
    paths->scene = scene;
    paths->stage = scene->media->stage;
    paths->arena = arena;
    paths->scratch = ty_arena_nest(arena);
    paths->tracer = ty_tracer_create(arena, paths->stage);
    paths->tracer->paths = paths;
    paths->tracer->path_count = 1;
    paths->rng = &paths->tracer->rng;
    paths->cursor.media = scene->media;
    paths->cursor.probe.arena = arena;
    paths->forest = ty_forest_create(arena, scene->matter_count);
    return paths;
}

void ty_paths_report(const ty_paths *paths, ty_stats *stats)
{
    const ty_stat rows[] = {
        {"path", "paths", TY_STAT_COUNT, (double)paths->counts.paths},
        {"path", "collisions", TY_STAT_COUNT, (double)paths->counts.collisions},
        {"path", "beams to lamps", TY_STAT_COUNT, (double)paths->counts.beams},
        {"path", "density samples", TY_STAT_COUNT, (double)paths->counts.densities},
        {"path", "cells bounded", TY_STAT_COUNT, (double)paths->forest.examined},
    };
    for (size_t i = 0; i < TY_COUNT(rows); i++)
        ty_stats_add(stats, rows[i]);
}
