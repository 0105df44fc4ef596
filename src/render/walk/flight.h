/* One straight part of a walk. All volumes are piecewise constant, so the distance at which a given
 * optical depth is used up is found exactly: regular tracking. */
#ifndef TY_RENDER_WALK_FLIGHT_H
#define TY_RENDER_WALK_FLIGHT_H

#include "render/walk/volumes.h"
#include "render/walk/voxel_ray.h"

/* Where a ray is in a volume. */
typedef struct ty_passage {
    const ty_volume *volume;
    ty_range along;
    bool entered;
    float rate;   /* Of collisions where the density is 1. */
    double until; /* Where its density next changes. */
    union {
        ty_voxel_ray voxels;
        ty_air_ray air;
    };
} ty_passage;

/* It belongs to one thread, and its lists grow in the probe's arena. */
typedef struct ty_flight {
    const ty_volumes *volumes;
    ty_probe probe;
    ty_ray ray;
    const ty_volume *watched; /* See ty_media_shadow. */
    float width;              /* See walk_medium.h. */
    double t;
    float crossed; /* The optical depth so far, which is precise even where it is tiny. */
    TY_LIST(ty_passage) passages; /* Those that have not ended. */

    /* At a collision: the media there, and the rate of collisions in them all. */
    TY_LIST(ty_constituent) constituents;
    float rate;
} ty_flight;

static inline ty_flight ty_flight_create(ty_arena *arena, const ty_volumes *volumes)
{
    return (ty_flight){volumes, .probe.arena = arena};
}

/* Finds the passages up to `reach`, in the volumes that have none of the `hidden` flags. The
 * flight's `ray` and `width` must be set. */
void ty_flight_begin(ty_flight *flight, double reach, unsigned hidden);

/* Goes on until the optical `*depth` is used up, and returns true; or else as far as `limit`, and
 * leaves what remains of the depth. */
bool ty_flight_advance(ty_flight *flight, float *depth, double limit);

/* Goes on as far as `limit`, and returns the optical depth, up to `enough`. */
static inline float ty_flight_depth(ty_flight *flight, double limit, float enough)
{
    flight->crossed = 0;
    float left = enough;
    ty_flight_advance(flight, &left, limit);
    return flight->crossed;
}

/* Sets `constituents` and `rate` for where the flight is. */
void ty_flight_look_around(ty_flight *flight);

/* The column density along a passage of a volume that is not air. It may stop at `enough`. */
ty_rgba ty_passage_column(ty_passage *passage, const ty_ray *ray, float enough);

#endif
