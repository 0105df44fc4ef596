#include "render/path/track.h"

static void add_track(ty_paths *paths, ty_tracks *tracks, const ty_path_medium *matter,
                      ty_range along)
{
    ty_track *track = &TY_PUSH(paths->arena, *tracks), *first = tracks->items;
    if (track > first && matter->medium->strength > first->matter->medium->strength) {
        *track = *first;
        track = first;
    }
    track->matter = matter;
    track->along = along;
    track->begun = false;
}

void ty_tracks_find(ty_paths *paths, ty_tracks *tracks, const ty_ray *ray, double reach,
                    unsigned hidden)
{
    const ty_media *media = paths->shared->media;
    ty_range along = {0, ty_min(reach, media->sampling.horizon)};
    tracks->count = 0;
    ty_bvh_walk walk;
    ty_bvh_walk_start(&walk, &media->bvh, ray, 0);
    for (uint32_t item; ty_bvh_walk_next(&walk, along.high, &item);) {
        const ty_container *container = &media->containers.items[item];
        if (container->flags & hidden)
            continue;
        const ty_spans *spans = ty_container_spans(container, &paths->cursor.probe, ray, along);
        for (size_t i = 0; i < spans->count; i++)
            for (size_t j = 0; j < container->medium_count; j++)
                add_track(paths, tracks, &paths->shared->matters[container->media[j].number],
                          spans->items[i]);
    }
}

ty_rgba ty_majorant_segment_density(ty_paths *paths, const ty_path_medium *matter,
                                    const ty_majorant_segment *leg, ty_vec3 point)
{
    if (leg->low == leg->high)
        return ty_rgba_all(leg->low);
    double values[TY_MOST_CHANNELS];
    ty_field_sample(matter->medium->field, &(ty_eval_point){.point = point}, values);
    paths->counts.densities++;
    if (matter->medium->channels == 1)
        return ty_rgba_all((float)values[0]);
    return (ty_rgba){(float)values[0], (float)values[1], (float)values[2]};
}
