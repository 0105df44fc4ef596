/* The way of a ray through one medium. */
#ifndef TY_RENDER_PATH_TRACK_H
#define TY_RENDER_PATH_TRACK_H

#include "render/path/state.h"

typedef struct ty_track {
    const ty_path_medium *matter;
    ty_range along;
    bool begun;
    ty_local_ray course;
    ty_majorant_segment leg;

    /* For a flight: the next tentative collision is at `t` if `rate` is above 0, and else `gap`
     * farther on, in units of the rate. */
    double t, gap, rate;
} ty_track;

/* Replaces the list by a track for each stretch of the ray, up to `reach`, in each medium whose
 * container has none of the `hidden` flags. The first is one of the densest. */
void ty_tracks_find(ty_paths *paths, ty_tracks *tracks, const ty_ray *ray, double reach,
                    unsigned hidden);

/* The leg that holds t, which may not fall from call to call. It ends within the track. */
static inline const ty_majorant_segment *ty_track_leg(ty_paths *paths, ty_track *track,
                                                      const ty_ray *ray, double t)
{
    const ty_bounds_grid *plot = &track->matter->plot;
    if (track->begun && t < track->leg.until)
        return &track->leg;
    if (!track->begun && plot->symmetry != TY_FIELD_CONSTANT)
        track->course = ty_bounds_grid_course(plot, ray);
    track->begun = true;
    track->leg = ty_bounds_cache_leg(&paths->forest, plot, &track->course, t);
    track->leg.until = ty_min(track->leg.until, track->along.high);
    return &track->leg;
}

/* The density at a point of a leg. */
ty_rgba ty_majorant_segment_density(ty_paths *paths, const ty_path_medium *matter,
                                    const ty_majorant_segment *leg, ty_vec3 point);

#endif
