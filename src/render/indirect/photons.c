#include "render/indirect/photons.h"

#include "render/indirect/photon_tracing.h"
#include "render/indirect/populate.h"
#include "render/scene/photon_flags.h"

enum { BATCH_SIZE = 1024 };

/* The budget of photons for all targets: this many for each pixel, within these limits. */
static const double photons_per_pixel = 2, fewest_photons = 1e5, most_photons = 1.2e6;

/* The least spacing of photons in pixels, and the radius of the density estimate in spacings. */
static const double finest_pixels = 0.6, gather_radius = 9;

/* An infinite target is covered out to this multiple of its distance from the camera. */
static const double covered_distances = 2000;

struct ty_photons {
    ty_spacing spacing;
    ty_photon_map map;
    const ty_beam_grid *beams; /* May be NULL. */
};

typedef struct solver {
    const ty_render_scene *scene;
    const ty_marcher *marcher;
    ty_settings settings; /* With the photons' own trace level. */
    ty_photon_pass pass;
    const ty_spacing *spacing;
    ty_photon_rays rays;
    ty_photon_batch *batches;
    ty_photon_tracer *tracers; /* For each worker. */
} solver;

/* Tightens a solid's bounds by casting a grid of rays along each axis. A lens, for instance, fills
 * only a small part of the overlap of its two spheres' boxes. */
static ty_box tightened(const ty_solid *solid, ty_probe *probe)
{
    const int side = 64;
    ty_box box = solid->bounds, found = ty_box_nothing();
    ty_vec3 cell = ty_scale(ty_box_size(box), 1.0 / side);
    for (int n = 0; n < 3 * side * side; n++) {
        int axis = n % 3;
        double cells[3] = {-1, n / 3 % side + 0.5, floor(n / (3.0 * side)) + 0.5};
        ty_cast cast = {.along = {0, INFINITY}};
        for (int i = 0; i < 3; i++)
            cast.ray.origin.at[i] = box.low.at[i] + cells[(i + 3 - axis) % 3] * cell.at[i];
        cast.ray.direction.at[axis] = 1;
        ty_hit hit;
        for (int i = 0; i < side && ty_solid_nearest(solid, probe, &cast, &hit); i++) {
            ty_vec3 point = ty_ray_at(&cast.ray, hit.distance);
            found = ty_box_join(found, (ty_box){ty_step(point, cell, -2), ty_step(point, cell, 2)});
            cast.along.low = hit.distance + cell.at[axis];
        }
    }
    return ty_box_is_empty(found) ? box : ty_box_overlap(box, found);
}

/* The bounds of a target. An infinite one is cut off far from the camera. */
static ty_box box_of(ty_arena *arena, const ty_render_scene *scene, const ty_target *target)
{
    ty_arena_mark mark = arena->top;
    const ty_shape *shape = &target->object->shape;
    const ty_solid *solid = ty_solid_compile_one(arena, shape, target->outer);
    ty_box box = solid->bounds;
    ty_vec3 eye = scene->camera.settings.location;
    double nearest = INFINITY;
    ty_probe probe = {.arena = arena};
    for (int i = 0; i < 6 && !ty_box_is_finite(box); i++) {
        ty_hit hit;
        ty_vec3 way = ty_scale(ty_vec(i % 3 == 0, i % 3 == 1, i % 3 == 2), i < 3 ? 1 : -1);
        if (ty_solid_nearest(solid, &probe, &(ty_cast){{eye, way}, {0, INFINITY}, 0}, &hit))
            nearest = ty_min(nearest, hit.distance);
    }
    if (shape->kind == TY_SHAPE_INTERSECTION && ty_box_is_finite(box) && !ty_box_is_empty(box))
        box = tightened(solid, &probe);
    ty_arena_rewind(arena, mark);
    double reach = covered_distances * (isfinite(nearest) ? nearest : 1);
    if (!ty_box_is_finite(box))
        box = ty_box_overlap(box, (ty_box){ty_sub(eye, ty_vec(reach, reach, reach)),
                                           ty_add(eye, ty_vec(reach, reach, reach))});
    double slack = 1e-6 * ty_magnitude(ty_box_size(box));
    return ty_box_is_empty(box) ? box
                                : (ty_box){ty_sub(box.low, ty_vec(slack, slack, slack)),
                                           ty_add(box.high, ty_vec(slack, slack, slack))};
}

static void make_rays(ty_arena *arena, solver *s)
{
    const ty_render_scene *scene = s->scene;
    s->rays.list.count = 0;
    for (uint32_t light = 0; light < scene->light_count; light++) {
        const ty_light *own = &scene->lights[light];
        unsigned both = TY_OBJECT_REFRACTS | TY_OBJECT_REFLECTS;
        if (!ty_photons_turn(own, both, TY_OBJECT_REFRACTS) &&
            !ty_photons_turn(own, both, TY_OBJECT_REFLECTS))
            continue;
        for (uint32_t target = 0; target < scene->targets.count; target++)
            if (!ty_box_is_empty(s->pass.targets[target]))
                ty_projection_map_add(arena, own, s->pass.targets[target], s->spacing,
                                      (ty_photon_ray){.light = light, .target = target}, &s->rays);
    }
}

static void trace_batch(void *context, size_t number, ty_worker *worker)
{
    const solver *s = context;
    ty_photon_tracer *own = &s->tracers[worker->index];
    if (!own->tracer) {
        own->tracer = ty_tracer_create(&worker->persistent, s->scene);
        own->tracer->settings = &s->settings;
        own->tracer->mode = TY_TRACE_UNLIT;
        own->march_thread = s->marcher ? ty_march_thread_of(s->marcher, worker) : NULL;
    }
    for (size_t i = number * BATCH_SIZE; i < (number + 1) * BATCH_SIZE && i < s->rays.list.count;
         i++) {
        own->tracer->rng = ty_rng_seed(i);
        ty_photon_trace(own, &s->pass, &s->rays.list.items[i], &s->batches[number]);
    }
}

static void collect(ty_arena *arena, const solver *s, size_t batches, ty_pool *pool,
                    ty_photons *photons)
{
    ty_photon_batch all = {0};
    for (const ty_photon_batch *batch = s->batches; batch < s->batches + batches; batch++) {
        for (size_t i = 0; i < batch->photons.count; i++)
            TY_PUSH(arena, all.photons) = batch->photons.items[i];
        for (size_t i = 0; i < batch->beams.count; i++)
            TY_PUSH(arena, all.beams) = batch->beams.items[i];
    }
    photons->map = ty_photon_map_make(all.photons.items, all.photons.count);
    photons->beams =
        ty_beam_grid_build(arena, pool, all.beams.items, all.beams.count, &photons->spacing);
    ty_stats *stats = s->scene->stats;
    ty_stats_add(stats, (ty_stat){"photons", "emitted", TY_STAT_COUNT, (double)s->rays.list.count});
    ty_stats_add(stats,
                 (ty_stat){"photons", "on surfaces", TY_STAT_COUNT, (double)all.photons.count});
    ty_stats_add(stats,
                 (ty_stat){"photons", "beams in media", TY_STAT_COUNT, (double)all.beams.count});
}

const ty_photons *ty_photons_solve(ty_arena *arena, const ty_render_scene *scene,
                                   const ty_marcher *marcher, ty_pool *pool)
{
    double start = ty_stats_clock(),
           fineness = ty_irradiance_cache_fineness(scene->options.tolerance);
    const ty_photon_settings *asked = &scene->graph->settings.photons;
    ty_photons *photons = TY_NEW(arena, ty_photons);
    ty_box *boxes = TY_NEW_ARRAY(arena, ty_box, scene->targets.count);
    for (size_t i = 0; i < scene->targets.count; i++)
        boxes[i] = box_of(arena, scene, &scene->targets.items[i]);
    bool has_beams = asked->media && marcher && marcher->media->scatters &&
                     scene->options.integrator != TY_INTEGRATOR_PATH;
    solver s = {scene,
                marcher,
                scene->graph->settings,
                {boxes, has_beams},
                &photons->spacing,
                .tracers = TY_NEW_ARRAY(arena, ty_photon_tracer, pool->size)};
    s.settings.max_trace_level =
        asked->max_trace_level > 0 ? asked->max_trace_level : s.settings.max_trace_level;

    /* Each pair of a light and a target gets some photons, however wide the spacing is. */
    double pixels = (double)scene->options.width * scene->options.height,
           pairs = (double)scene->targets.count * (double)scene->light_count;
    s.rays.most = (size_t)(ty_clamp(photons_per_pixel * pixels, fewest_photons, most_photons) *
                               fineness * fineness +
                           1536 * pairs);
    photons->spacing = (ty_spacing){&scene->camera, finest_pixels / fineness, asked->spacing};
    for (make_rays(arena, &s); s.rays.list.count > s.rays.most && photons->spacing.pixels < 1e9;
         make_rays(arena, &s)) {
        ty_check_cancel(arena->errors);
        photons->spacing.pixels *= 1.3;
    }
    if (s.rays.list.count == 0)
        return NULL;
    size_t batches = ty_parts_for(s.rays.list.count, BATCH_SIZE);
    s.batches = TY_NEW_ARRAY(arena, ty_photon_batch, batches);
    pool->pass = "photons";
    ty_pool_run(pool, batches, trace_batch, &s);
    collect(arena, &s, batches, pool, photons);
    ty_stats_add(scene->stats,
                 (ty_stat){"photons", "time", TY_STAT_SECONDS, ty_stats_clock() - start});
    return photons;
}

ty_rgba ty_photons_light(const ty_photons *photons, const ty_render_scene *scene,
                         const ty_surface_interaction *interaction, ty_vec3 normal)
{
    uint32_t group = interaction->surface->lights;
    ty_vec3 point = interaction->contact->point;
    if (interaction->hit->leaf->label.flags & TY_OBJECT_NO_COLLECT)
        return ty_rgba_all(0);
    ty_photon_query query = {
        point,
        interaction->normal,
        normal,
        gather_radius * ty_spacing_at(&photons->spacing, point),
        {group, scene->graph->light_groups.items[group].global_lights ? 0 : group}};
    return ty_photon_map_light(&photons->map, &query);
}

ty_rgb ty_photons_radiance(const ty_photons *photons, ty_march_thread *march_thread,
                           const ty_segment *segment, uint64_t layers)
{
    const ty_beam_grid *beams = photons->beams;
    return beams ? ty_beam_grid_radiance(beams, march_thread, segment, layers) : ty_rgb_all(0);
}
