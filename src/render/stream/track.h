/* One packet's way through one volume. All volumes are piecewise constant, so the distance at which
 * a given column density is used up is found exactly: regular tracking. */
#ifndef TY_RENDER_STREAM_TRACK_H
#define TY_RENDER_STREAM_TRACK_H

#include "render/stream/ray_packet.h"

/* In air, the rate of collisions stands for the density. */
typedef struct ty_packet_track {
    /* Given: how far to follow each ray, and the column density at which to stop. */
    ty_float8 reach, limit;
    /* Found. Only `column` and `exit` are set in a lane whose `cell` is negative. */
    ty_int32x8 cell; /* The voxel or layer in which the limit was reached; 0 in a uniform volume. */
    ty_float8 distance;  /* At which it was. */
    ty_float8 footprint; /* The width of that voxel, or else 0. */
    ty_float8 column;    /* Up to the reach or the limit. */
    ty_float8 exit;      /* Where the whole ray last leaves the volume; 0 if it misses it. */
} ty_packet_track;

/* Some packets of a stream. Each has the track with its own number. */
typedef struct ty_tracking {
    const ty_ray_packet *rays;
    ty_packet_track *tracks;
    const ty_packet_list *packets;
} ty_tracking;

/* Sets what is found for a packet that meets nothing. */
TY_INLINE void ty_packet_track_clear(ty_packet_track *track)
{
    track->cell = ty_int32x8_all(-1);
    track->distance = track->footprint = track->column = track->exit = ty_float8_all(0);
}

/* Where rays are inside a ball. `excess` is the square of their origins' distance from its centre,
 * less that of its radius, and `rate` is half of how fast that grows along them. */
TY_INLINE ty_range8 ty_range8_in_ball(ty_float8 excess, ty_float8 rate)
{
    ty_float8 square = rate * rate - excess,
              root = ty_float8_sqrt(ty_float8_max(square, ty_float8_all(0)));
    ty_float8 far = ty_float8_pick(rate > 0, -root, root) - rate, near = excess / far;
    ty_int32x8 meets = square > 0;
    return (ty_range8){ty_float8_keep(meets, ty_float8_min(near, far)),
                       ty_float8_keep(meets, ty_float8_max(near, far))};
}

#endif
