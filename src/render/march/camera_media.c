#include "render/march/camera_media.h"

#include "render/march/froxel_grid.h"
#include "render/pixel/frustum.h"
#include "render/surface/trace.h"

struct ty_camera_media {
    ty_march_thread *thread;
    ty_tracer *tracer;             /* For the visibility passes of the screen cache. */
    ty_screen_cache *screen_cache; /* May be NULL. */
    ty_froxel_grid *froxels;       /* NULL for the adaptive integrator. */
    ty_march_memo *memo;           /* May be NULL. */
    ty_march_view *view;           /* NULL for the picture itself. */
    unsigned layer;
    size_t segments, marched;
};

static size_t find_segments(void *context, double x, double y, ty_segment *segments,
                            size_t capacity)
{
    const ty_camera_media *self = context;
    return ty_trace_visibility_pass(self->tracer, x, y, segments, capacity);
}

static ty_march_result march(ty_camera_media *self, const ty_segment *segment)
{
    self->marched++;
    if (self->memo && segment->hidden == TY_OBJECT_NO_IMAGE) {
        ty_tallied_march found = ty_march_memo_get(self->memo, segment);
        if (self->view)
            found.result.integral = self->view(&found, self->layer);
        return found.result;
    }
    ty_march_query query = ty_camera_query(self->thread->marcher, segment);
    return ty_march(self->thread, &query);
}

static ty_march_result march_node(void *context, const ty_segment *segment)
{
    ty_camera_media *self = context;
    self->marched += self->froxels != NULL;
    return self->froxels ? ty_froxel_grid_march(self->froxels, segment) : march(self, segment);
}

static ty_segment_radiance march_miss(void *context, const ty_segment *segment)
{
    ty_camera_media *self = context;
    ty_segment_radiance integral;
    if (self->froxels && ty_froxel_grid_read(self->froxels, self->screen_cache, segment, &integral))
        return integral;
    return march(self, segment).integral;
}

static ty_rgb light_at(void *context, size_t light, ty_vec3 point)
{
    const ty_camera_media *self = context;
    return ty_transmittance_to_point(self->thread->transmittance, light, point, TY_PIXEL_FOOTPRINT);
}

static ty_camera_media *create(ty_camera_media start)
{
    const ty_marcher *marcher = start.thread->marcher;
    ty_arena *arena = &start.thread->worker->persistent;
    ty_camera_media *self = TY_CLONE(arena, &start);
    if (!marcher->plan)
        return self;
    self->tracer = ty_tracer_create(arena, marcher->scene);
    if (marcher->uses_froxels && !self->view)
        self->froxels = ty_froxel_grid_create(self->thread);
    self->screen_cache = ty_screen_cache_create(
        arena, marcher, (ty_screen_source){self, find_segments, march_node, march_miss, light_at});
    return self;
}

ty_camera_media *ty_camera_media_create(ty_march_thread *thread, ty_march_memo *memo)
{
    return create((ty_camera_media){thread, .memo = memo});
}

ty_camera_media *ty_camera_media_of_layer(ty_march_thread *thread, ty_march_memo *memo,
                                          ty_march_view *view, unsigned layer)
{
    return create((ty_camera_media){thread, .memo = memo, .view = view, .layer = layer});
}

ty_segment_radiance ty_camera_media_integrate(ty_camera_media *self, const ty_segment *segment)
{
    self->segments++;
    return self->screen_cache ? ty_screen_cache_integral(self->screen_cache, segment)
                              : march(self, segment).integral;
}

static ty_segment_radiance integrate(void *context, ty_tracer *tracer, const ty_segment *segment,
                                     const ty_interior_stack *inside)
{
    (void)tracer, (void)inside;
    return ty_camera_media_integrate(context, segment);
}

static ty_rgb transmittance(void *context, ty_tracer *tracer, size_t light, ty_vec3 point)
{
    (void)tracer;
    ty_camera_media *self = context;
    if (self->screen_cache &&
        self->thread->marcher->transmittance->media_lights[light].has_occluders)
        return ty_screen_cache_transmittance(self->screen_cache, light, point);
    return light_at(self, light, point);
}

static bool end_search(void *context, uint32_t item)
{
    (void)context, (void)item;
    return false;
}

static bool may_show_media(const ty_marcher *marcher, const ty_pixel_block *block)
{
    const ty_camera *camera = &marcher->scene->camera;
    const ty_bvh *containers = &marcher->media->bvh;
    if (containers->unbounded_count > 0 ||
        ty_box_contains(containers->bounds, camera->settings.location))
        return true;
    ty_frustum rays = ty_frustum_of(camera, ty_block_area(block));
    return !ty_frustum_search(&rays, containers, end_search, NULL);
}

static bool integrate_block(void *context, const ty_pixel_block *block, ty_block_mask pixels,
                            ty_block_radiance *integrals)
{
    ty_camera_media *self = context;
    self->segments += (size_t)__builtin_popcountll(pixels);
    if (!may_show_media(self->thread->marcher, block))
        return false;
    *integrals = (ty_block_radiance){0};
    if (self->screen_cache)
        pixels = ty_screen_cache_integrate_block(self->screen_cache, block, pixels, integrals);
    TY_EACH_PIXEL (row, lane, pixels) {
        ty_segment segment =
            ty_block_segment(block, &self->thread->marcher->scene->camera, row, lane);
        ty_block_radiance_set(integrals, row, lane, march_miss(self, &segment));
    }
    return true;
}

static bool block_transmittance(void *context, size_t light, const ty_pixel_block *block,
                                ty_block_mask pixels, ty_block_colors *passed)
{
    ty_camera_media *self = context;
    if (!self->thread->marcher->transmittance->media_lights[light].has_occluders)
        return false;
    ty_block_radiance found = {0};
    if (self->screen_cache)
        pixels =
            ty_screen_cache_block_transmittance(self->screen_cache, light, block, pixels, &found);
    TY_EACH_PIXEL (row, lane, pixels) {
        ty_rgb own = light_at(self, light, ty_nodes_get(&block->points[row], (int)lane));
        ty_vec8_set_color(&found.transmittance.rows[row], lane, ty_rgba_of(&own));
    }
    *passed = found.transmittance;
    return true;
}

ty_tracer_media ty_camera_media_hooks(ty_camera_media *self)
{
    return (ty_tracer_media){.context = self,
                             .integrate = integrate,
                             .transmittance = transmittance,
                             .integrate_block = integrate_block,
                             .block_transmittance = block_transmittance};
}

void ty_camera_media_report(const ty_camera_media *self, ty_stats *stats)
{
    ty_march_thread_report(self->thread, stats);
    ty_stats_add(stats,
                 (ty_stat){"march", "camera segments", TY_STAT_COUNT, (double)self->segments});
    ty_stats_add(
        stats, (ty_stat){"march", "camera segments marched", TY_STAT_COUNT, (double)self->marched});
    if (self->froxels)
        ty_froxel_grid_report(self->froxels, stats);
}
