/* A scene, prepared for random walks. */
#ifndef TY_TESTS_WALK_RIG_H
#define TY_TESTS_WALK_RIG_H

#include "../media/direct.h"

#include "render/walk/walker.h"

/* It lives as long as the rig. */
static inline ty_walker *rig_walker(rig *r)
{
    r->pool->pass = "walks";
    const ty_walk_scene *shared = ty_walk_scene_prepare(
        &r->arena, r->scene, r->media, r->marcher->transmittance->media_lights, r->pool);
    ty_walker *slot = NULL;
    return ty_walker_of(&slot, shared, r->pool->workers);
}

/* Unlike assert_float_equal(), it fails for a value that is not a number. */
static inline void assert_within(double value, double expected, double limit)
{
    if (!(fabs(value - expected) <= limit))
        fail_msg("%.7g is not within %.3g of %.7g", value, limit, expected);
}

#endif
