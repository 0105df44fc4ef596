/* Casts a packet of rays at the scene's surfaces. */
#ifndef TY_RENDER_STREAM_SURFACE_HITS_H
#define TY_RENDER_STREAM_SURFACE_HITS_H

#include "render/stream/stream.h"

#define ty_simple_hits_find TY_KERNEL(ty_simple_hits_find)

/* What the simple solids of occluders.h say. */
typedef struct ty_simple_hits {
    ty_float8 distance; /* To the nearest of them; INFINITY for none. */
    ty_int32x8 solid;   /* Its number. */
    ty_int32x8 leaf;    /* That of its leaf. */
    unsigned unsure;    /* A bit for each ray that may meet something else first. */
} ty_simple_hits;

/* A ray whose `reach` is 0 meets nothing. */
ty_simple_hits ty_simple_hits_find(const ty_occluders *occluders, const ty_ray_packet *packet,
                                   ty_float8 reach);

#endif
