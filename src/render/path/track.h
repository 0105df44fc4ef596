/* Walks a ray through one medium's majorant grid. */
#ifndef TY_RENDER_PATH_TRACK_H
#define TY_RENDER_PATH_TRACK_H

#include "render/path/state.h"

typedef struct ty_track {
    const ty_path_medium *path_medium;
    ty_range along;
    bool started;
    ty_local_ray local_ray;
    ty_majorant_segment majorant;

    /* For delta tracking. If `rate` is above 0, the next tentative collision is at `t`. Otherwise
     * it lies a majorant optical depth of `gap` beyond `t`. */
    double t, gap, rate;
} ty_track;

/* Replaces the list by a track for each interval of the ray, up to `reach`, in each medium whose
 * container has none of the `hidden` flags. The medium of greatest error_scale comes first. */
void ty_tracks_find(ty_paths *paths, ty_tracks *tracks, const ty_ray *ray, double reach,
                    unsigned hidden);

/* The majorant segment that holds t, clipped to the track. t must not decrease between calls. */
static inline const ty_majorant_segment *ty_track_majorant(ty_paths *paths, ty_track *track,
                                                           const ty_ray *ray, double t)
{
    const ty_bounds_grid *majorants = &track->path_medium->majorants;
    if (track->started && t < track->majorant.until)
        return &track->majorant;
    if (!track->started && majorants->symmetry != TY_FIELD_CONSTANT)
        track->local_ray = ty_bounds_grid_ray(majorants, ray);
    track->started = true;
    track->majorant = ty_bounds_segment(&paths->media_thread->bounds, majorants, &track->local_ray,
                                        t, TY_BOUNDS_LEVELS);
    track->majorant.until = ty_min(track->majorant.until, track->along.high);
    return &track->majorant;
}

/* The density at a point in a majorant segment. */
ty_rgba ty_majorant_segment_density(ty_paths *paths, const ty_path_medium *path_medium,
                                    const ty_majorant_segment *majorant, ty_vec3 point);

#endif
