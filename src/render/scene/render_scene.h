/* The prepared scene. It is immutable, and shared by all threads. */
#ifndef TY_RENDER_SCENE_RENDER_SCENE_H
#define TY_RENDER_SCENE_RENDER_SCENE_H

#include "render/render.h"
#include "render/scene/camera.h"
#include "render/scene/light.h"
#include "scene/scene.h"

/* Indices in the scene's lights. */
typedef struct ty_light_set {
    const uint32_t *lights;
    size_t count;
} ty_light_set;

/* An intersection, difference or clipped CSG that cuts its parts short. */
typedef struct ty_csg_clip {
    const ty_shape *shape;
    const ty_transform *outer;       /* From its parent's space to the world; NULL for none. */
    const struct ty_csg_clip *above; /* The next one out, or NULL. */
} ty_csg_clip;

/* An object that states an interior with media, at one of its places in the world. */
typedef struct ty_container_instance {
    const ty_object *object; /* Its shape, interior and place. */

    /* From its parent's space to the world; NULL for none. It places the shape, as in
     * ty_solid_compile_one(), and follows each medium's own transform. */
    const ty_transform *outer;

    const ty_csg_clip *csg_clip; /* The innermost, or NULL. */
    unsigned flags;              /* Of ty_object_flag, with those that it inherits. */
    unsigned lights;             /* Its light set. */
    bool hollow;                 /* As its parts leave it: the last one decides. */
} ty_container_instance;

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
    struct ty_media *media; /* NULL if there are none. */

    /* Each is NULL until it is solved, and if the picture has none. */
    const struct ty_skylight *skylight;
    const struct ty_indirect *radiosity, *subsurface;
    const struct ty_photons *photons;
} ty_render_scene;

/* Prepares everything but the media. The scene and the table must outlive the scene. */
ty_render_scene *ty_render_scene_prepare(ty_arena *arena, const ty_scene *graph,
                                         const ty_render_options *options, ty_stats *stats);

#endif
