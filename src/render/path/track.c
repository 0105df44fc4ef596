#include "render/path/track.h"

static void add_track(ty_paths *paths, ty_tracks *tracks, const ty_path_medium *path_medium,
                      ty_range along)
{
    ty_track *track = &TY_PUSH(paths->arena, *tracks), *first = tracks->items;
    if (track > first &&
        path_medium->medium->error_scale > first->path_medium->medium->error_scale) {
        *track = *first;
        track = first;
    }
    track->path_medium = path_medium;
    track->along = along;
    track->started = false;
}

void ty_tracks_find(ty_paths *paths, ty_tracks *tracks, const ty_ray *ray, double reach,
                    unsigned hidden)
{
    const ty_medium_intervals *intervals = ty_media_along(paths->media_thread, ray, reach, hidden);
    tracks->count = 0;
    for (const ty_medium_interval *own = intervals->items; own < TY_END(*intervals); own++)
        add_track(paths, tracks, &paths->shared->path_media[own->medium->number], own->along);
}

ty_rgba ty_majorant_segment_density(ty_paths *paths, const ty_path_medium *path_medium,
                                    const ty_majorant_segment *majorant, ty_vec3 point)
{
    if (majorant->low == majorant->high)
        return ty_rgba_all(majorant->low);
    double values[TY_MOST_CHANNELS];
    ty_field_sample(path_medium->medium->field, &(ty_eval_point){.point = point}, values);
    paths->media_thread->counts.densities++;
    if (path_medium->medium->channels == 1)
        return ty_rgba_all((float)values[0]);
    return (ty_rgba){(float)values[0], (float)values[1], (float)values[2]};
}

void ty_probes_read(ty_paths *paths, const ty_medium *medium, const ty_ray *ray, ty_probes *probes)
{
    ty_nodes nodes;
    for (int i = 0; i < TY_LANES; i++)
        ty_nodes_set(&nodes, i, ty_ray_at(ray, probes->t[i < probes->count ? i : 0]));
    ty_medium_density(medium, &nodes, probes->density);
    paths->media_thread->counts.densities += (size_t)probes->count;
}
