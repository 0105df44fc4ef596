#include "render/path/collision.h"

#include "render/path/track.h"

/* Emission, and scattering in excess of the extinction, are sampled at collisions too. They raise
 * the rate by at most about this many collisions for each track. */
static const double surplus_collisions = 16;

void ty_collisions_begin(ty_paths *paths, const ty_ray *ray, double reach, unsigned hidden)
{
    ty_tracks_find(paths, &paths->path_tracks, ray, reach, hidden);
    for (size_t i = 0; i < paths->path_tracks.count; i++) {
        ty_track *track = &paths->path_tracks.items[i];
        track->t = track->along.low;
        track->gap = ty_rng_gap(paths->rng);
        track->rate = 0;
    }
}

/* Advances the track to its next tentative collision, or to `limit` if it has none before that. */
static void sample_collision(ty_paths *paths, ty_track *track, const ty_ray *ray, ty_rgba weight,
                             double limit)
{
    const ty_path_medium *path_medium = track->path_medium;
    double sigma_t = ty_live_peak(path_medium->sigma_t, weight);
    double most_surplus =
        path_medium->surplus > 0 ? surplus_collisions / ty_range_width(track->along) : 0;
    for (limit = ty_min(limit, track->along.high); track->t < limit;) {
        const ty_majorant_segment *majorant = ty_track_majorant(paths, track, ray, track->t);
        double peak = ty_majorant_segment_peak(majorant);
        double rate = ty_max(peak * sigma_t, ty_min(peak * path_medium->surplus, most_surplus));
        double expected = rate * (majorant->until - track->t);
        if (expected > track->gap) {
            track->t += track->gap / rate;
            track->rate = rate;
            return;
        }
        track->gap -= expected;
        track->t = majorant->until;
    }
}

bool ty_collisions_next(ty_paths *paths, const ty_ray *ray, ty_rgba weight, ty_collision *found)
{
    ty_track *first = NULL;
    double nearest = INFINITY;
    for (size_t i = 0; i < paths->path_tracks.count; i++) {
        ty_track *track = &paths->path_tracks.items[i];
        if (track->rate == 0)
            sample_collision(paths, track, ray, weight, nearest);
        if (track->rate > 0 && track->t < nearest) {
            first = track;
            nearest = track->t;
        }
    }
    if (!first)
        return false;
    ty_rgba density = ty_majorant_segment_density(paths, first->path_medium, &first->majorant,
                                                  ty_ray_at(ray, nearest));
    *found = (ty_collision){first->path_medium, nearest, density / (float)first->rate};
    first->gap = ty_rng_gap(paths->rng);
    first->rate = 0;
    return true;
}
