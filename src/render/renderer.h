/* Joins a prepared scene to the integrator and the caches of light that its options ask for. */
#ifndef TY_RENDER_RENDERER_H
#define TY_RENDER_RENDERER_H

#include "render/indirect/skylight.h"
#include "render/indirect/tracer_indirect.h"
#include "render/march/camera_media.h"
#include "render/path/path.h"
#include "render/pixel/layers.h"

/* What one worker keeps from tile to tile. */
typedef struct ty_renderer_thread {
    ty_tracer *tracer;
    ty_camera_media *marched;        /* NULL unless media are marched. */
    ty_paths *paths;                 /* NULL unless media are path traced. */
    ty_sampling_decisions decisions; /* For the area in hand, if the picture has layers. */
    ty_layer_source layers;          /* All zero unless the picture has layers. */
} ty_renderer_thread;

/* A prepared scene, and all that is solved before its pixels are sampled. */
typedef struct ty_renderer {
    ty_render_scene *scene;
    ty_marcher *marcher;         /* NULL if there are no media. */
    const ty_skylight *skylight; /* NULL if no medium lights a surface. */
    ty_indirect_light indirect;
    const ty_path_scene *path_scene; /* NULL unless media are path traced. */
    bool samples_as_povray;
    ty_renderer_thread *threads;
} ty_renderer;

/* Compiles the media of `scene`, which is all that must be set. */
void ty_renderer_prepare(ty_renderer *self, ty_arena *arena, ty_pool *pool);

/* Then these fill, in turn, the caches of indirect light that sampling needs: multiple scattering,
 * and then radiosity, translucency and photons. */
void ty_renderer_solve_media(ty_renderer *self, ty_arena *arena, ty_pool *pool);
void ty_renderer_solve_surfaces(ty_renderer *self, ty_arena *arena, ty_pool *pool);

/* It is made on the worker's first call. */
ty_renderer_thread *ty_renderer_thread_of(const ty_renderer *self, ty_worker *worker);

/* Fills the area's pixels, row after row. `decisions` may be NULL. */
void ty_renderer_sample(const ty_renderer *self, ty_worker *worker, ty_rect area,
                        ty_sampling_decisions *decisions, ty_pixel *pixels);

#endif
