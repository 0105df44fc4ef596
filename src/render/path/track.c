#include "render/path/track.h"

static void add_track(ty_paths *paths, ty_tracks *tracks, const ty_matter *matter, ty_range along)
{
    ty_track *track = &TY_PUSH(paths->arena, *tracks), *first = tracks->items;
    if (track > first && matter->volume->strength > first->matter->volume->strength) {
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
    const ty_media *media = paths->scene->media;
    ty_range along = {0, ty_min(reach, media->setting.horizon)};
    tracks->count = 0;
    ty_bvh_walk walk;
    ty_bvh_walk_start(&walk, &media->bvh, ray, 0);
    for (uint32_t item; ty_bvh_walk_next(&walk, along.high, &item);) {
        const ty_vessel *vessel = &media->vessels.items[item];
        if (vessel->flags & hidden)
            continue;
        const ty_spans *spans = ty_vessel_spans(vessel, &paths->cursor.probe, ray, along);
        for (size_t i = 0; i < spans->count; i++)
            for (size_t j = 0; j < vessel->volume_count; j++)
                add_track(paths, tracks, &paths->scene->matters[vessel->volumes[j].number],
                          spans->items[i]);
    }
}

ty_tone ty_leg_density(ty_paths *paths, const ty_matter *matter, const ty_leg *leg, ty_vec3 point)
{
    if (leg->low == leg->high)
        return ty_tone_all(leg->low);
    double values[TY_MOST_CHANNELS];
    ty_field_sample(matter->volume->field, &(ty_site){.point = point}, values);
    paths->counts.densities++;
    if (matter->volume->channels == 1)
        return ty_tone_all((float)values[0]);
    return (ty_tone){(float)values[0], (float)values[1], (float)values[2]};
}
