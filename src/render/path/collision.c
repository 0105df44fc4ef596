#include "render/path/collision.h"

#include "render/path/track.h"

/* Light that comes with no dimming earns a track at most about this many collisions. */
static const double surplus_collisions = 16;

void ty_collisions_begin(ty_paths *paths, const ty_ray *ray, double reach, unsigned hidden)
{
    ty_tracks_find(paths, &paths->flight_tracks, ray, reach, hidden);
    for (size_t i = 0; i < paths->flight_tracks.count; i++) {
        ty_track *track = &paths->flight_tracks.items[i];
        track->t = track->along.low;
        track->gap = ty_rng_gap(paths->rng);
        track->rate = 0;
    }
}

/* Moves on until the track has a collision, or has none before `limit`. */
static void seek(ty_paths *paths, ty_track *track, const ty_ray *ray, ty_rgba weight, double limit)
{
    const ty_path_medium *matter = track->matter;
    double sigma = ty_live_peak(matter->sigma_t, weight);
    double most_surplus =
        matter->surplus > 0 ? surplus_collisions / ty_range_width(track->along) : 0;
    for (limit = ty_min(limit, track->along.high); track->t < limit;) {
        const ty_majorant_segment *leg = ty_track_leg(paths, track, ray, track->t);
        double peak = ty_majorant_segment_peak(leg);
        double rate = ty_max(peak * sigma, ty_min(peak * matter->surplus, most_surplus));
        double expected = rate * (leg->until - track->t);
        if (expected > track->gap) {
            track->t += track->gap / rate;
            track->rate = rate;
            return;
        }
        track->gap -= expected;
        track->t = leg->until;
    }
}

bool ty_collisions_next(ty_paths *paths, const ty_ray *ray, ty_rgba weight, ty_collision *found)
{
    ty_track *first = NULL;
    double nearest = INFINITY;
    for (size_t i = 0; i < paths->flight_tracks.count; i++) {
        ty_track *track = &paths->flight_tracks.items[i];
        if (track->rate == 0)
            seek(paths, track, ray, weight, nearest);
        if (track->rate > 0 && track->t < nearest) {
            first = track;
            nearest = track->t;
        }
    }
    if (!first)
        return false;
    ty_rgba density =
        ty_majorant_segment_density(paths, first->matter, &first->leg, ty_ray_at(ray, nearest));
    *found = (ty_collision){first->matter, nearest, density / (float)first->rate};
    first->gap = ty_rng_gap(paths->rng);
    first->rate = 0;
    return true;
}
