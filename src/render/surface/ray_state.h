/* The state that a ray carries, and the layers and secondary rays that shading finds. */
#ifndef TY_RENDER_SURFACE_RAY_STATE_H
#define TY_RENDER_SURFACE_RAY_STATE_H

#include "render/surface/interaction.h"
#include "render/surface/interior_stack.h"

/* A segment's path is below this. */
enum { TY_PATH_LIMIT = 32 };

/* The objects that neither light nor hide anything for scattered light. */
enum { TY_UNSEEN_BY_SCATTERING = TY_OBJECT_NO_RADIOSITY | TY_OBJECT_LOOKS_LIKE };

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

#endif
