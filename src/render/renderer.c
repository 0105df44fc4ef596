#include "render/renderer.h"

#include "render/coherent/block_tracer.h"
#include "render/march/layer_media.h"
#include "render/multiscatter/multiscatter.h"
#include "render/path/pixel.h"
#include "render/pixel/cull.h"
#include "render/pixel/sampler.h"
#include "render/povray/povray.h"
#include "render/scene/media.h"
#include "render/surface/mirrored_sky.h"
#include "render/transmittance/kept_shadows.h"

/* The marcher is prepared for every integrator, since indirect light on surfaces uses it. */
void ty_renderer_prepare(ty_renderer *self, ty_arena *arena, ty_pool *pool)
{
    ty_render_scene *scene = self->scene;
    self->threads = TY_NEW_ARRAY(arena, ty_renderer_thread, pool->size);
    pool->pass = "media";
    ty_kept_shadows *kept = ty_kept_shadows_find(scene);
    const ty_media *media = ty_scene_media(
        arena, scene, kept ? kept->viewpoint : ty_viewpoint_of(&scene->camera), pool);
    if (!media)
        return;
    self->marcher = ty_marcher_prepare(arena, scene, media, kept, pool);
    if (scene->options.integrator == TY_INTEGRATOR_PATH)
        self->path_scene =
            ty_paths_prepare(arena, scene, media, self->marcher->transmittance->media_lights);
    self->samples_as_povray =
        scene->options.integrator == TY_INTEGRATOR_POVRAY && ty_povray_knows_media(scene, media);
}

void ty_renderer_solve_media(ty_renderer *self, ty_arena *arena, ty_pool *pool)
{
    if (!self->marcher || self->path_scene)
        return;
    pool->pass = "multiscatter";
    const ty_radiance_cache *cache = ty_multiscatter_solve(arena, self->marcher, pool);
    self->skylight = ty_skylight_solve(arena, cache, pool);
}

void ty_renderer_solve_surfaces(ty_renderer *self, ty_arena *arena, ty_pool *pool)
{
    ty_render_scene *scene = self->scene;
    ty_indirect_light *light = &self->indirect;
    if (scene->graph->settings.radiosity.on)
        light->radiosity =
            ty_indirect_solve(arena, scene, self->marcher, self->skylight, pool, &ty_radiosity);
    if (scene->has_translucency)
        light->subsurface =
            ty_indirect_solve(arena, scene, self->marcher, self->skylight, pool, &ty_subsurface);
    if (scene->graph->settings.photons.on)
        light->photons = ty_photons_solve(arena, scene, self->marcher, pool);
    scene->has_photons = light->photons != NULL;
}

static void create_thread_state(const ty_renderer *self, ty_renderer_thread *own, ty_worker *worker)
{
    const ty_marcher *marcher = self->marcher;
    bool has_layers = self->scene->options.layers;
    ty_march_thread *thread =
        marcher && (!self->path_scene || has_layers) ? ty_march_thread_of(marcher, worker) : NULL;
    ty_march_memo *memo = marcher && marcher->tally_count > 0 ? ty_march_memo_create(thread) : NULL;
    own->tracer = ty_tracer_create(&worker->persistent, self->scene);
    if (self->path_scene) {
        own->paths = ty_paths_create(self->path_scene, worker);
        own->tracer->media = ty_paths_tracer_media(own->paths);
    } else if (marcher && self->samples_as_povray) {
        own->tracer->media = ty_povray_media_hooks(ty_povray_media_create(
            self->scene, marcher->media, marcher->transmittance->media_lights, worker));
    } else if (marcher) {
        own->marched = ty_camera_media_create(thread, memo);
        own->tracer->media = ty_camera_media_hooks(own->marched);
    }
    own->tracer->skylight = ty_skylight_for_tracer(self->skylight, worker);
    own->tracer->mirrored_sky = ty_mirrored_sky_create(&worker->persistent);
    own->tracer->indirect =
        ty_indirect_for_tracer(&self->indirect, worker, self->path_scene ? NULL : thread);
    if (!self->path_scene)
        own->tracer->blocks =
            TY_PICK_KERNELS(ty_block_kernels, self->scene->options.simd)->hook_for(own->tracer);
    if (has_layers)
        own->layers = ty_layer_media_create(worker, self->scene, thread, memo);
}

ty_renderer_thread *ty_renderer_thread_of(const ty_renderer *self, ty_worker *worker)
{
    ty_renderer_thread *own = &self->threads[worker->index];
    if (!own->tracer)
        create_thread_state(self, own, worker);
    return own;
}

void ty_renderer_sample(const ty_renderer *self, ty_worker *worker, ty_rect area,
                        ty_sampling_decisions *decisions, ty_pixel *pixels)
{
    const ty_renderer_thread *own = ty_renderer_thread_of(self, worker);
    own->tracer->decisions = decisions;
    if (decisions)
        decisions->next = 0;
    ty_cull cull;
    own->tracer->in_view = ty_cull_world(&cull, self->scene, area);
    if (own->paths)
        ty_paths_sample_area(own->paths, own->tracer, area, pixels);
    else
        ty_sample_area(own->tracer, area, pixels, &worker->scratch);
    own->tracer->in_view = self->scene->world;
}
