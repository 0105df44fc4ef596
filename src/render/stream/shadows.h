/* What stands between the points of a stream and their lights. */
#ifndef TY_RENDER_STREAM_SHADOWS_H
#define TY_RENDER_STREAM_SHADOWS_H

#include "render/stream/stream.h"

#define ty_shadows_find TY_KERNEL(ty_shadows_find)

/* For one packet of rays, each of which ends at a light. */
typedef struct ty_shadow_packet {
    /* Given. */
    ty_int32x8 light;   /* Its index in the scene. */
    ty_float8 width;    /* Of the flight; see walk_medium.h. */
    ty_float8 limit;    /* Beyond this optical depth in every channel, a ray counts as blocked. */
    unsigned wants_air; /* The lanes that need `air` even if they are blocked. */

    /* Found. The depths of a blocked ray are not finished. */
    ty_vec8 visible; /* The surfaces' transmittance; 0 if it is blocked. */
    ty_vec8 depth;   /* Of all media but air, as scaled for that width. */
    ty_vec8 air;
    /* The true depth without the forward peaks of delta_scaling.h, and that of the peaks in green.
     */
    ty_vec8 unpeaked;
    ty_float8 peak;
} ty_shadow_packet;

/* The optical depth that lets nothing through. */
#define TY_SHADOW_LIMIT 10.f

/* Sets the rays' `hidden`. */
void ty_shadows_find(ty_stream *stream, ty_ray_packet *rays, ty_shadow_packet *shadows,
                     size_t count);

TY_INLINE ty_int32x8 ty_lights_have(const ty_stream_scene *shared, ty_int32x8 lights,
                                    ty_light_flag flag)
{
    const int32_t *flags = shared->light_flags;
    if (shared->scene->light_count <= 1)
        return ty_int32x8_all(*flags & flag ? -1 : 0);
    return ((ty_int32x8){flags[lights[0]], flags[lights[1]], flags[lights[2]], flags[lights[3]],
                         flags[lights[4]], flags[lights[5]], flags[lights[6]], flags[lights[7]]} &
            (int32_t)flag) != 0;
}

#endif
