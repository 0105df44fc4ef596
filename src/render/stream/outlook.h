/* What the rays of a stream have before them: the first opaque surface, and the media up to it. */
#ifndef TY_RENDER_STREAM_OUTLOOK_H
#define TY_RENDER_STREAM_OUTLOOK_H

#include "render/stream/stream.h"

#define ty_opaque_distances TY_KERNEL(ty_opaque_distances)
#define ty_outlooks_find TY_KERNEL(ty_outlooks_find)

/* ty_opaque_distance() for the rays of some packets, whatever their lengths above 0. They must be
 * hidden as indirect rays are. */
void ty_opaque_distances(ty_stream *stream, const ty_ray_packet *rays, size_t count,
                         ty_float8 *distances);

typedef struct ty_outlook {
    ty_float8 distance; /* To an opaque surface; INFINITY if the ray is open. */
    ty_float8 opacity;  /* Of the media up to there; 1 if it is open. */
} ty_outlook;

/* A ray is cast unless its outlook has a distance above 0 already. Leaves the distances as the
 * lengths of the rays. */
void ty_outlooks_find(ty_stream *stream, ty_ray_packet *rays, size_t count, ty_outlook *outlooks);

#endif
