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
#include "render/march/camera_media.h"
#include "render/scene/prepare.h"
#include "render/surface/shadow_ray.h"
#include "render/surface/trace.h"

typedef struct rig {
    ty_error_context errors;
    ty_arena arena;
    ty_stats stats;
    ty_parsed parsed;
    ty_pool *pool;
    ty_render_scene *scene;
    ty_tracer *tracer;
    const ty_media *media;
    ty_marcher *marcher;
    ty_march_thread *thread;
    ty_media_thread *media_thread;
    ty_tracer_media hooks; /* These use the screen cache. */
    char warnings[4096];
} rig;

/* The picture is 960 by 540. */
rig *rig_open(const char *scene, ty_simd simd, double tolerance);
void rig_close(rig *r);

/* The camera's segment at a place in the picture. */
ty_segment rig_segment(rig *r, double x, double y);
ty_segment rig_random_segment(rig *r, ty_rng *rng);

/* The fast paths: one march, the screen cache, and the first light's transmittance. */
ty_segment_radiance rig_march(rig *r, const ty_segment *segment);
ty_segment_radiance rig_cached_integral(rig *r, const ty_segment *segment);
ty_rgb rig_transmittance(rig *r, ty_vec3 point);

/* The midpoint rule, `steps` to each span of each container. Every light must be attenuated, or
 * outside all containers. */
ty_rgb direct_transmittance(rig *r, size_t light, ty_vec3 point, int steps);
ty_segment_radiance direct_integral(rig *r, const ty_segment *segment, int steps, int light_steps);

/* The largest difference in a stored channel, before a black and a white backdrop. */
double integral_distance(ty_segment_radiance a, ty_segment_radiance b);

#endif
