/* What the stages that trace streams of rays share. They are built once for each instruction set,
 * and every set gives the same bits. */
#ifndef TY_RENDER_STREAM_STREAM_H
#define TY_RENDER_STREAM_STREAM_H

#include "base/simd.h"
#include "geometry/stream/cast_stream.h"
#include "render/sky/clear_sky.h"
#include "render/stream/occluders.h"
#include "render/stream/ray_packet.h"
#include "render/surface/tracer.h"

typedef enum ty_light_flag {
    TY_LIGHT_IS_DIMMED = 1 << 0,     /* Some medium may attenuate it. */
    TY_LIGHT_IS_ATTENUATED = 1 << 1, /* Even the ordinary media that it is in do. */
    TY_LIGHT_IS_FILTERED = 1 << 2,   /* By fog or a projector, of which packets know nothing. */
    TY_LIGHT_IS_SUN = 1 << 3,        /* Of the clear sky. */
    TY_LIGHT_IS_AREA = 1 << 4,
    TY_LIGHT_IS_LAMP = 1 << 5 /* It shines from a point, and fades with distance. */
} ty_light_flag;

/* It is immutable, and shared by all threads. */
typedef struct ty_stream_scene {
    const ty_render_scene *scene;
    const ty_volumes *volumes;
    const ty_media_light *lights;
    const int32_t *light_flags;
    const ty_clear_sky *clear_sky; /* May be NULL. */
    ty_occluders occluders;
    float farthest;        /* A finite stand-in for infinity. */
    bool has_plain_lights; /* Every light casts shadows, and shines on surfaces as it does on media.
                            */
} ty_stream_scene;

/* Bakes the media, and solves the clear sky. */
const ty_stream_scene *ty_stream_scene_prepare(ty_arena *arena, const ty_render_scene *scene,
                                               const ty_media *media, const ty_media_light *lights,
                                               ty_pool *pool);

/* The rays of a stream that the simple solids leave unsure, to be cast in double precision. */
typedef struct ty_cast_list {
    size_t count;
    ty_cast casts[TY_STREAM_RAYS];
    struct ty_packet_lane {
        uint8_t packet, lane;
    } lanes[TY_STREAM_RAYS];
} ty_cast_list;

TY_INLINE void ty_cast_list_add(ty_cast_list *list, const ty_ray_packet *rays, size_t packet,
                                unsigned lane, double reach)
{
    ty_cast *cast = &list->casts[list->count];
    cast->ray = ty_packet_ray(&rays[packet], lane);
    cast->along = (ty_range){0, reach};
    cast->hidden = (unsigned)rays[packet].hidden[lane];
    list->lanes[list->count++] = (struct ty_packet_lane){(uint8_t)packet, (uint8_t)lane};
}

/* One thread's working state. */
typedef struct ty_stream {
    const ty_stream_scene *shared;
    ty_tracer *tracer;
    ty_cast_list unsure;            /* Room for one stage at a time. */
    size_t casts;                   /* The number of such rays so far. */
    struct ty_voxel_queues *queues; /* For voxel_tracking.c; NULL until it is used. */
} ty_stream;

ty_stream *ty_stream_create(ty_arena *arena, const ty_stream_scene *shared);

#endif
