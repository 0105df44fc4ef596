/* The prepared scene. It is immutable, and shared by all threads. */
#ifndef TY_RENDER_SCENE_RENDER_SCENE_H
#define TY_RENDER_SCENE_RENDER_SCENE_H

#include "base/stats.h"
#include "medium/container_solid.h"
#include "render/scene/camera.h"
#include "render/scene/light.h"
#include "render/scene/options.h"
#include "scene/scene.h"

/* Indices in the scene's lights. */
typedef struct ty_light_set {
    const uint32_t *lights;
    size_t count;
} ty_light_set;

/* An object at which photons are shot. */
typedef struct ty_target {
    const ty_object *object;
    const ty_transform *outer; /* As a container's. */
} ty_target;

typedef struct ty_render_scene {
    /* Its lights, ambient light, background and sky sphere are exposed already. What else gives
     * light (emission, fog and rainbows) is still to be multiplied by the settings' `gain`. */
    const ty_scene *graph;
    ty_render_options options;
    ty_stats *stats;       /* For the thread that prepares the scene alone, */
    ty_compiler *compiler; /* as is this. */
    ty_camera camera;

    const ty_light *lights; /* In the order of the scene's lights. */
    size_t light_count;
    const ty_light_set *light_sets; /* One for each light group; set 0 is the global lights. */
    size_t light_set_count;

    /* Every surface but the unseen walls of containers: hollow, clear, dull and of ior 1. A label's
     * flags are ty_object_flags, so shadow rays hide TY_OBJECT_NO_SHADOW; its tag is a ty_surface.
     */
    const ty_solid *world;
    TY_LIST(ty_target) targets;
    bool has_translucency;
    bool has_fading;        /* Some interior fades. */
    bool has_clear_casters; /* Some surface that casts a shadow is not opaque. */
    float max_radiance;     /* At least 1, and at least the brightest self-lit surface, sky or
                               background. */

    float sky_max_radiance; /* The same without the surfaces. */

    TY_LIST(ty_container_instance) containers;

    const struct ty_sky *sky;

    /* Set once photons have been shot. From then on they carry the light through their targets. */
    bool has_photons;
} ty_render_scene;

#endif
