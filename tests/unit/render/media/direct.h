/* A scene's media, prepared, and the direct march that every fast path is held against. */
#ifndef TY_TESTS_MEDIA_DIRECT_H
#define TY_TESTS_MEDIA_DIRECT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/random.h"
#include "parser/parser.h"
#include "render/media/state.h"
#include "render/tracer.h"

typedef struct rig {
    ty_trap trap;
    ty_arena arena;
    ty_stats stats;
    ty_parsed parsed;
    ty_pool *pool;
    ty_stage *stage;
    ty_tracer *tracer;
    ty_media *media;
    ty_media_cursor *cursor;
    char warnings[4096];
} rig;

/* The picture is 960 by 540. */
rig *rig_open(const char *scene, ty_simd simd, double tolerance);
void rig_close(rig *r);

/* The camera's segment at a place in the picture. */
ty_segment rig_segment(rig *r, double x, double y);
ty_segment rig_random_segment(rig *r, ty_rng *rng);

/* The midpoint rule, `steps` to each span of each vessel. Every lamp must be attenuated, or outside
 * all vessels. */
ty_rgb direct_transmittance(rig *r, size_t lamp, ty_vec3 point, int steps);
ty_veil direct_veil(rig *r, const ty_segment *segment, int steps, int light_steps);

/* The largest difference in a stored channel, before a black and a white backdrop. */
double veil_distance(ty_veil a, ty_veil b);

#endif
