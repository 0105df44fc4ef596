/* What random walks are given and bring back, and one thread's state for running them. */
#ifndef TY_RENDER_WALK_WALKER_H
#define TY_RENDER_WALK_WALKER_H

#include "render/stream/stream.h"

typedef struct ty_walk_start {
    ty_ray ray; /* In a medium, it goes on from the eye's ray. From a surface, it is the normal. */
    const ty_walk_medium *medium; /* NULL on a surface. */
    const ty_interior_stack *inside;
    unsigned surface_group; /* As for ty_light_shines_on(). */
    uint32_t seed;
    float footprint; /* The width of the voxel that it is in; else 0. */
    float decay;     /* Of TY_SCORE_FORWARD: each collision leaves g^decay of the light in it. */
    float turn[2];   /* Chooses the first direction. */
} ty_walk_start;

/* Where a walk found light. The first three are only for a walk that starts in voxels, and are what
 * their own medium scatters of the lights, or emits. */
typedef enum ty_score_part {
    TY_SCORE_FORWARD, /* Light that has not been turned much on its way; see `decay`. */
    TY_SCORE_DIFFUSE, /* The rest of that, until the walk has nearly forgotten its direction. */
    TY_SCORE_DEEP,    /* The rest, from then on. */
    TY_SCORE_SUNLIT,  /* Any other that came from the suns of the clear sky. */
    TY_SCORE_OTHER,
    TY_SCORE_PARTS
} ty_score_part;

typedef struct ty_walk_score {
    ty_rgba parts[TY_SCORE_PARTS];
    union {
        /* From a medium: the collision at which it forgot its direction, and its weight there. That
         * is black if it did not. */
        struct {
            ty_rgba weight;
            ty_vec3 point;
        } deep;
        /* From a surface: what was emitted along its first ray, and that ray's direction and weight
         * for a white, diffuse surface. */
        struct {
            ty_rgba emitted, direction;
            float weight;
            float distance; /* To an opaque surface, or INFINITY; 0 if a clear one came first. */
        } first;
    };
} ty_walk_score;

/* A scene, prepared for random walks. It is immutable, and shared by all threads. */
typedef struct ty_walk_scene {
    const ty_stream_scene *streams;
    float scaling, widest; /* How soon walks widen their lobes, and how far. */
} ty_walk_scene;

ty_walk_scene ty_walk_scene_prepare(ty_arena *arena, const ty_stream_scene *streams);

typedef struct ty_walk_counts {
    size_t walks, flights, shadow_rays;
} ty_walk_counts;

typedef struct ty_walker {
    ty_walk_scene shared;
    ty_stream *stream;
    ty_walk_counts counts;
    struct ty_wavefront *wavefront; /* NULL until it is used. */
} ty_walker;

/* `walkers` has a slot for each worker. This fills the worker's own when it is first asked for. */
ty_walker *ty_walker_of(ty_walker **walkers, const ty_walk_scene *shared, ty_worker *worker);

#endif
