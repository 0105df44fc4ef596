#include "render/transmittance/transmittance.h"

#include "base/monitor.h"
#include "render/transmittance/aggregate_caster.h"
#include "render/transmittance/kept_shadows.h"
#include "render/transmittance/shadow_page.h"

/* Pages may take so many bytes in all, or so many for each thread, at the default tolerance. */
enum { PAGE_BUDGET = 320 << 20, THREAD_PAGE_BUDGET = 32 << 20 };

/* Where containers are aggregated, the finest cells of shadow maps are this much wider. */
static const double aggregate_softening = 1.4;

/* Multiple scattering softens shadows. So even in a small picture, whose rays would each need pages
 * of their own, its cells are at least this many pixels wide at the default tolerance. */
static const double softened_pixels = 0.4;

static double finest_cell_for(const ty_media *media)
{
    const ty_sampling_context *sampling = &media->sampling;
    double softened = softened_pixels * sqrt(sampling->tolerance / TY_DEFAULT_TOLERANCE);
    return ty_max(sampling->finest_detail, media->multiple_scattering ? softened : 0);
}

/* The bytes of a map grow about inversely with the tolerance. Pages can be built again, so they
 * take only a quarter of the memory limit, or twice that while an old epoch is still read. */
static size_t page_budget(const ty_media *media, const ty_monitor *monitor, size_t worker_count)
{
    double bytes = ty_max(PAGE_BUDGET, THREAD_PAGE_BUDGET * (double)worker_count) *
                   ty_max(TY_DEFAULT_TOLERANCE / media->sampling.tolerance, 1);
    bool is_limited = monitor && monitor->most_bytes > 0;
    return (size_t)ty_min(bytes, (double)(is_limited ? monitor->most_bytes : SIZE_MAX) / 4);
}

static ty_box caster_box(const void *casters, size_t item)
{
    return ((const ty_container *const *)casters)[item]->bounds;
}

static void find_casters(ty_arena *arena, ty_transmittance *self)
{
    const ty_media *media = self->media;
    size_t count = 0;
    self->casters = TY_NEW_ARRAY(arena, const ty_container *, media->containers.count);
    for (size_t i = 0; i < media->containers.count; i++)
        if (!media->containers.items[i].aggregated)
            self->casters[count++] = &media->containers.items[i];
    self->caster_bvh = media->bvh;
    if (count == media->containers.count)
        return;
    self->aggregate = ty_aggregate_caster(arena, media);
    self->casters[count++] = self->aggregate->container;
    self->caster_bvh = ty_bvh_build(arena, &(ty_bvh_source){count, caster_box, self->casters, 1});
    self->finest_cell *= aggregate_softening;
}

const ty_transmittance *ty_transmittance_prepare(ty_arena *arena, const ty_render_scene *scene,
                                                 const ty_media *media, ty_kept_shadows *kept,
                                                 size_t worker_count)
{
    ty_transmittance *self = TY_NEW(arena, ty_transmittance);
    ty_media_light *lights =
        ty_media_lights_make(arena, scene->lights, scene->light_count, &media->sampling);
    *self = (ty_transmittance){
        .scene = scene,
        .media = media,
        .media_lights = lights,
        .finest_cell = finest_cell_for(media),
        .kernels = TY_PICK_KERNELS(ty_transmittance_kernels, scene->options.simd),
        .page_kernels = TY_PICK_KERNELS(ty_shadow_page_kernels, scene->options.simd)};
    size_t budget = page_budget(media, arena->errors->monitor, worker_count);
    if (kept)
        ty_kept_shadows_place_lights(kept, arena, lights, scene->light_count);
    else
        kept = ty_kept_shadows_begin(self, budget);
    self->pages = kept ? kept->pages : ty_page_table_create(arena, budget);
    ty_page_table_open(self->pages, worker_count);
    find_casters(arena, self);
    for (ty_media_light *light = lights; light < lights + scene->light_count; light++)
        for (size_t i = 0; i < light->point_count; i++)
            light->has_occluders |= ty_media_may_occlude(self, &light->points[i]);
    return self;
}

ty_transmittance_thread *ty_transmittance_thread_create(const ty_transmittance *shared,
                                                        ty_media_thread *media_thread)
{
    ty_transmittance_thread thread = {
        shared, media_thread, media_thread->scratch,
        .pages = TY_NEW(&media_thread->worker->persistent, ty_page_table_thread)};
    return TY_CLONE(&media_thread->worker->persistent, &thread);
}

static bool is_all_of_layer(const ty_container *container, unsigned layer)
{
    for (size_t i = 0; i < container->medium_count; i++)
        if (container->media[i].layer != layer)
            return false;
    return true;
}

static void leave_out(ty_occluding_media *occluders, unsigned layer)
{
    size_t kept = 0;
    for (size_t i = 0; i < occluders->list.count; i++)
        if (!is_all_of_layer(occluders->list.items[i].container, layer))
            occluders->list.items[kept++] = occluders->list.items[i];
    occluders->list.count = kept;
}

ty_rgb ty_transmittance_without_layer(ty_transmittance_thread *thread, size_t light, ty_vec3 point,
                                      ty_footprint footprint, unsigned layer)
{
    const ty_media_light *own = &thread->shared->media_lights[light];
    if (!own->has_occluders)
        return ty_rgb_all(1);
    ty_arena_mark mark = thread->scratch->top;
    float weight = 1 / (float)own->point_count;
    ty_rgb mean = {0};
    for (size_t i = 0; i < own->point_count; i++) {
        ty_occluding_media occluders = ty_occluding_media_at(thread, &own->points[i], point);
        if (layer != 0)
            leave_out(&occluders, layer);
        ty_rgb one = ty_rgb_all(1);
        if (occluders.list.count > 0)
            one = thread->shared->kernels->at_point(thread, &occluders, point, &footprint);
        mean = ty_rgb_step(mean, one, weight);
    }
    ty_arena_rewind(thread->scratch, mark);
    thread->counts.points++;
    return mean;
}

void ty_transmittance_report(const ty_transmittance_thread *thread, ty_stats *stats)
{
    const ty_stat rows[] = {
        {"shadows", "thread time", TY_STAT_SECONDS, thread->counts.page_seconds},
        {"shadows", "deep shadow map pages", TY_STAT_COUNT, (double)thread->counts.pages},
        {"shadows", "density samples", TY_STAT_COUNT, (double)thread->counts.page_samples},
        {"shadows", "lookups", TY_STAT_COUNT, (double)thread->counts.lookups},
        {"shadows", "memory", TY_STAT_BYTES, (double)thread->counts.page_bytes},
        {"shadows", "surface points", TY_STAT_COUNT, (double)thread->counts.points},
    };
    for (size_t i = 0; i < TY_COUNT(rows); i++)
        ty_stats_add(stats, rows[i]);
}
