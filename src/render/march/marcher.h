/* The media integrator, as the rest of the renderer sees it. */
#ifndef TY_RENDER_MARCH_MARCHER_H
#define TY_RENDER_MARCH_MARCHER_H

#include "base/color.h"
#include "base/pool.h"
#include "base/stats.h"
#include "base/vector.h"

struct ty_render_scene;

/* What media do to the light from behind them: L becomes L * transmittance + glow. */
typedef struct ty_segment_radiance {
    ty_rgb radiance, transmittance;
} ty_segment_radiance;

/* The parts of a light's light that media let through to a point: straight, and nudged by some
 * degrees, as its aureole. */
typedef struct ty_light_transmittance {
    ty_rgb direct, forward;
} ty_light_transmittance;

/* What a segment is gathered for. All but the first are coarse, and leave out the aureoles. */
typedef enum ty_ray_type {
    TY_RAY_CAMERA,
    TY_RAY_INDIRECT, /* To light media. */
    TY_RAY_SKY_PROBE /* To light a surface, by froxels: only diffusing media glow. */
} ty_ray_type;

/* The stretch of a ray up to the next surface, in no solid interior. */
typedef struct ty_segment {
    ty_ray ray;
    double length;    /* INFINITY if the ray meets nothing. */
    double travelled; /* From the camera to its start. */
    uint32_t path; /* 1 from the camera; 2p passed through and 2p + 1 reflected; 0 for any other. */
    unsigned hidden; /* Objects with one of these flags (no_image, no_reflection) are not seen. */
    unsigned lights; /* The stage's light set of the surface at the far end; 0 if there is none. */
    float weight;    /* The most that this segment's colour counts in its pixel. */
    double x, y;     /* The sample's place in the picture; pixel (i, j) has its centre at + 0.5. */
    ty_ray_type sight;
} ty_segment;

/* Prepared media, shared by all threads. */
typedef struct ty_media ty_media;

/* One thread's working state. */
typedef struct ty_media_cursor ty_media_cursor;

/* Resolves the scene's media and warns of those that look mistaken. Returns NULL if there are none
 * to render. The rest of the scene must be ready. */
ty_media *ty_media_prepare(ty_arena *arena, const struct ty_render_scene *scene, ty_pool *pool);

/* The cursor lives in the worker's persistent arena. */
ty_media_cursor *ty_media_cursor_create(ty_media *media, ty_worker *worker);

ty_segment_radiance ty_media_gather(ty_media_cursor *cursor, const ty_segment *segment);

/* For a light that is given by its index in the scene. */
ty_light_transmittance ty_media_transmittance(ty_media_cursor *cursor, size_t light, ty_vec3 point);

/* Adds the times and counts of one thread's passes to the table. */
void ty_media_report(const ty_media_cursor *cursor, ty_stats *stats);

#endif
