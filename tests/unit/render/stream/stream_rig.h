/* A scene, prepared for streams of rays. */
#ifndef TY_TESTS_STREAM_RIG_H
#define TY_TESTS_STREAM_RIG_H

#include "../media/direct.h"

#include "render/stream/stream.h"

/* It lives as long as the rig. */
static inline ty_stream *rig_stream(rig *r)
{
    r->pool->pass = "walks";
    return ty_stream_create(
        &r->arena, ty_stream_scene_prepare(&r->arena, r->scene, r->media,
                                           r->marcher->transmittance->media_lights, r->pool));
}

/* Unlike assert_float_equal(), it fails for a value that is not a number. */
static inline void assert_within(double value, double expected, double limit)
{
    if (!(fabs(value - expected) <= limit))
        fail_msg("%.7g is not within %.3g of %.7g", value, limit, expected);
}

#endif
