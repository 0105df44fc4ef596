/* The state of a tracer, and of the rays that it follows. */
#ifndef TY_RENDER_SURFACE_RAY_STATE_H
#define TY_RENDER_SURFACE_RAY_STATE_H

#include "base/random.h"
#include "render/surface/interaction.h"
#include "render/surface/interior_stack.h"
#include "render/surface/tracer.h"

/* A ray and its history. */
typedef struct ty_ray_state {
    ty_ray ray;
    const ty_interior_stack *inside;
    double travelled; /* By the rays before it. */
    float weight;     /* The most that it counts in its pixel, were the way clear. */
    float throughput; /* The most that the media on that way let through. */
    float wavelength; /* In nanometres once it has been dispersed; else 0. */
    int level;        /* 1 from the camera, and one more for each time that it was turned. */
    int bounces;      /* The diffuse ones that a scattered ray may still make. */
    uint32_t path;    /* As a segment's. */
    unsigned hidden;  /* TY_OBJECT_NO_IMAGE; after a reflection, TY_OBJECT_NO_REFLECTION. */
} ty_ray_state;

/* A ray that leaves a surface. It adds tint * colour^exponent to the surface's own colour. */
typedef struct ty_secondary_ray {
    ty_ray_state state;
    ty_rgba tint;
    float exponent;
} ty_secondary_ray;

/* One layer of one coat at a spot. */
typedef struct ty_layer {
    ty_vec3 normal;
    const ty_finish *finish;
    ty_rgba color;
    ty_rgba seen; /* What the layers above let through, times the coat's weight. */
    ty_rgba reflectance;
    float opacity;
    float subsurface_fraction; /* The part of its diffuse light that goes beneath the surface. */
} ty_layer;

/* The light from one point of an area light's grid, if its stamp is the tracer's. */
typedef struct ty_grid_sample {
    ty_rgba passed;
    uint64_t stamp;
} ty_grid_sample;

typedef struct ty_ray_counts {
    uint64_t samples, rays, shadow_rays;
    uint64_t spoiled; /* Samples that came out as no number. */
} ty_ray_counts;

struct ty_tracer {
    const ty_render_scene *scene;
    const ty_settings *settings;
    ty_arena *arena;
    ty_worker *worker; /* Set only for the tracers of the picture itself. */
    bool unlit;        /* Shading only finds the layers and the branches. */
    bool scattered;    /* Its rays light other surfaces, so it may be rough. */
    ty_probe probe;
    ty_media_cursor *media; /* NULL if media are left out. */
    struct ty_paths *paths; /* Takes the place of `media` for the path tracer, */
    int path_count;         /* which spends so many paths on the camera's ray in hand. */

    ty_interior_pool interior_pool;
    const ty_interior_stack *camera_inside; /* At the camera's location. */
    const ty_solid *in_view; /* The world, or as much as the camera's rays in hand can meet. */

    double x, y; /* The sample in hand, */
    float share; /* What the sample in hand counts in its pixel. */
    ty_rng rng;  /* which alone seeds this. */

    TY_LIST(ty_layer) layers;                 /* Of the spot in hand. */
    TY_LIST(ty_secondary_ray) secondary_rays; /* A stack of rays still to be followed. */

    ty_grid_sample *grid;
    size_t grid_size;
    uint64_t grid_stamp;

    /* A survey stores segments here, and neither lights nor gathers. */
    struct ty_segment_log {
        ty_segment *segments;
        size_t count, capacity;
    } * survey;

    /* While this is set, a spot is not lit but noted here; see indirect/scatter.h. */
    struct ty_record_requests *wishes;

    double first_distance; /* Of the last surface that a ray met straight from its start. */
    ty_ray_counts counts;
};

#endif
