#include "medium/prepare.h"

#include "geometry/distance/distance.h"
#include "medium/aggregate.h"
#include "medium/altitude_lut.h"
#include "medium/density_cache.h"
#include "medium/empty_space.h"
#include "medium/halos.h"
#include "medium/profile_fit.h"
#include "medium/step_size_estimate.h"
#include "optics/phase_table.h"

/* An endless ray is followed for this many times the size of everything finite, or for this many
 * optical depths of the thinnest endless medium, if that is farther. */
static const double farthest_sizes = 1e4, farthest_depths = 40;

/* Light added to a dark pixel shows this much more than light taken from a bright one. */
static const double dark_gain = 2;

/* Deep in a medium, forward scattering has spread a phase function's peak to at most this. */
static const float blurred_peak = 30;

/* A physical medium that would be far brighter than white under the brightest light is either
 * burnt out or in shadow, as at dusk. So its light counts as no more than this over its opacity. */
static const double burnt_out = 1;

/* A density is negligible if a container full of it makes this part of the tolerance. */
static const double negligible_part = 0.02;

/* Probes for step sizes: those shared out among all media, and the fewest for one. */
enum { ALL_PROBES = 1024, FEWEST_PROBES = 6 };

/* Nodes for the grids of soft edges: those shared out among all containers, and the most for one.
 */
static const double all_fade_nodes = 1 << 22, most_fade_nodes = 1 << 19;

/* A table's peak is cut off if less than this part of the light is then left. */
static const float truncation_threshold = 0.8f;

/* A phase table without its narrowest peak, and the part of the light that it keeps. */
typedef struct truncation {
    const ty_phase_table *whole, *table;
    ty_rgb left;
} truncation;

typedef struct builder {
    ty_arena *arena;
    const ty_media_request *request;
    ty_media *media;
    TY_LIST(ty_medium *) all;
    TY_LIST(truncation) truncations;
} builder;

static float brightest_light(const ty_scene *graph)
{
    float brightness = 0;
    for (const ty_light_source *source = graph->lights.items; source < TY_END(graph->lights);
         source++)
        if (ty_light_reaches_media(source))
            brightness = fmaxf(brightness, ty_rgb_peak(source->color));
    return brightness;
}

static const ty_field *compile_field(const builder *b, const ty_solid *solid,
                                     const ty_medium_description *description,
                                     const ty_transform *outer)
{
    ty_transform placement = ty_transform_then(description->transform, outer);
    ty_fade fade = {.solid = solid,
                    .distance = description->fade_distance,
                    .most_nodes = ty_min(all_fade_nodes / (double)(b->request->instance_count + 1),
                                         most_fade_nodes)};
    ty_edge_fade edge_fade = {ty_fade_emit, &fade};
    ty_density density = {.factors = description->densities,
                          .count = description->density_count,
                          .placement = &placement,
                          .physical = description->physical,
                          .edge_fade = solid && fade.distance > 0 ? &edge_fade : NULL,
                          .view = b->request->view};
    b->arena->errors->doing = description->place;
    const ty_field *field = ty_field_of_medium(b->request->compiler, &density);
    b->arena->errors->doing = TY_NOWHERE;
    if (fade.incomplete)
        ty_warn(b->request->log, description->place,
                "fade_distance leaves a part of this container hard, because it has no end; "
                "intersect it with a box");
    return field;
}

/* Compiles the densities, and returns the factor that is left if they are constant. */
static ty_rgb compile_density(const builder *b, ty_medium *medium,
                              const ty_medium_description *description, const ty_transform *outer)
{
    ty_rgb factor = ty_rgb_all(1);
    if (description->density_count == 0 && description->fade_distance == 0)
        return factor;
    const ty_field *field = compile_field(b, medium->container->solid, description, outer);
    ty_analysis analysis = ty_field_analyse(field);
    if (analysis.symmetry != TY_FIELD_CONSTANT) {
        medium->field = field;
        medium->channels = ty_field_channels(field);
        return factor;
    }
    if (ty_field_is_undefined(field, ty_vec(0, 0, 0)))
        ty_note_undefined(b->arena->errors, description->place);
    for (int c = 0; c < 3; c++)
        factor.at[c] = (float)analysis.value[ty_field_channels(field) == 1 ? 0 : c];
    return factor;
}

/* Counts all but a part of the collisions that scatter as no collisions at all. */
static void keep_scattering(ty_medium *medium, ty_rgb part)
{
    ty_rgb straight = ty_rgb_mul(medium->sigma_s, ty_rgb_sub(ty_rgb_all(1), part));
    medium->sigma_s = ty_rgb_sub(medium->sigma_s, straight);
    medium->sigma_t = ty_rgb_sub(medium->sigma_t, straight);
}

/* By the similarity relation, fewer collisions with a wider peak spread light as far. */
static void widen_peak(ty_medium *medium, float narrowest)
{
    float width = 1 - medium->phase.eccentricity;
    if (medium->phase.kind != TY_PHASE_HENYEY_GREENSTEIN || width >= narrowest)
        return;
    keep_scattering(medium, ty_rgb_all(width / narrowest));
    medium->phase.eccentricity = 1 - narrowest;
}

static truncation truncation_of(builder *b, const ty_phase_table *whole)
{
    for (size_t i = b->truncations.count; i-- > 0;)
        if (b->truncations.items[i].whole == whole)
            return b->truncations.items[i];
    ty_phase_table *table = TY_NEW(b->arena, ty_phase_table);
    truncation made = {whole, table, ty_phase_table_truncate(whole, table)};
    return TY_PUSH(b->arena, b->truncations) = made;
}

/* Raindrops diffract half of their light by less than the sun is wide. Counted as unscattered, that
 * light still makes a sharp rainbow, which the radiance cache would blur. */
static void truncate_peak(builder *b, ty_medium *medium)
{
    if (medium->phase.kind != TY_PHASE_TABULATED || medium->ice)
        return;
    truncation cut = truncation_of(b, medium->phase.table);
    if (ty_rgb_grey(cut.left) >= truncation_threshold)
        return;
    keep_scattering(medium, cut.left);
    medium->phase.table = cut.table;
}

static void find_multiple_scattering(ty_medium *medium)
{
    for (int c = 0; c < 3 && medium->orders != TY_ORDERS_ONE; c++)
        medium->multiple.at[c] =
            (float)ty_clamp(medium->sigma_s.at[c], 0, ty_max(medium->sigma_t.at[c], 0));
    medium->delta =
        ty_delta_scaling_of(&medium->phase, medium->sigma_t, medium->multiple,
                            medium->orders == TY_ORDERS_ALL && ty_rgb_peak(medium->multiple) > 0);
}

/* Estimates how much the medium shows, under lights of this brightness. */
static void estimate_visibility(const builder *b, ty_medium *medium, float brightness)
{
    float ambient =
        medium->orders == TY_ORDERS_ONE ? 0 : fmaxf(brightness / 2, b->media->sampling.darkest);
    ty_rgb wide = ty_rgb_sub(medium->sigma_s, medium->delta.forward_peak);
    medium->typical_source = ty_rgb_step(medium->emission, wide, brightness / 2 + ambient);
    float emitted = ty_rgb_peak(medium->emission) + ty_rgb_peak(wide) * ambient;
    float scattered = ty_rgb_peak(wide) * brightness, sigma = ty_rgb_peak(medium->delta.sigma_t);
    float sharpest = ty_phase_peak(&medium->phase);
    if (medium->delta.peak_fraction > 0)
        sharpest = fminf(sharpest, blurred_peak);
    medium->error_scale = ty_max(sigma, dark_gain * (emitted + scattered));
    if (emitted + scattered > 0)
        medium->max_radiance =
            fmaxf((emitted + scattered * sharpest) / sigma, medium->max_radiance);
}

static ty_medium make_medium(builder *b, const ty_container *container,
                             const ty_medium_description *description, const ty_transform *outer)
{
    ty_orders orders = description->orders;
    ty_medium medium = {.container = container,
                        .place = description->place,
                        .layer = description->layer,
                        .phase = ty_medium_phase(description),
                        .ice = description->ice,
                        .ignores_photons = description->ignores_photons,
                        .orders = orders,
                        .octaves = orders == TY_ORDERS_OCTAVES ? description->octaves : 0,
                        .channels = 1,
                        .step = {.panel = INFINITY, .suggested = INFINITY}};
    medium.light_gain = description->physical ? 0.25f / ty_phase_mean(&medium.phase) : 1;
    float brightness = b->media->brightest_light * medium.light_gain;
    ty_rgb density = compile_density(b, &medium, description, outer);
    medium.sigma_t = ty_rgb_mul(
        ty_rgb_step(description->absorption, description->scattering, description->extinction),
        density);
    medium.sigma_s = ty_rgb_mul(description->scattering, density);
    if (orders == TY_ORDERS_ALL && description->extinction >= 1 && b->request->narrowest_peak > 0) {
        widen_peak(&medium, b->request->narrowest_peak);
        truncate_peak(b, &medium);
    }
    medium.emission = ty_rgb_scale(ty_rgb_mul(description->emission, density),
                                   b->request->graph->settings.media_gain);
    medium.attenuates = ty_rgb_peak(medium.sigma_t) > 0;
    medium.scatters =
        ty_rgb_peak(medium.sigma_s) > 0 && (brightness > 0 || orders == TY_ORDERS_ALL);
    find_multiple_scattering(&medium);
    estimate_visibility(b, &medium, brightness);
    return medium;
}

/* Adds the container, with those of the media that are of its kind, physical or not. */
static void add_container(builder *b, ty_container container, const ty_medium_description *media,
                          size_t count, const ty_transform *outer)
{
    container.bounds = container.solid && !container.solid->outside ? container.solid->bounds
                                                                    : ty_box_everything();
    container.stated = media;
    container.stated_count = count;
    container.media = TY_NEW_ARRAY(b->arena, ty_medium, count);
    for (size_t i = 0; i < count; i++) {
        if (media[i].physical != container.physical)
            continue;
        ty_medium_description description =
            ty_medium_in_units(media[i], b->request->graph->settings.mm_per_unit);
        ty_medium medium = make_medium(b, &container, &description, outer);
        if (medium.error_scale > 0)
            container.media[container.medium_count++] = medium;
    }
    if (container.medium_count == 0 || ty_box_is_empty(container.bounds))
        return;
    container.convex = ty_convex_bound_of(b->arena, container.solid);
    if (!container.convex || !ty_convex_ellipsoid(&container.convex->body, &container.ellipsoid))
        container.ellipsoid = ty_ellipsoid_of_box(container.bounds);
    TY_PUSH(b->arena, b->media->containers) = container;
}

static void add_both_kinds(builder *b, ty_container container, const ty_medium_description *media,
                           size_t count, const ty_transform *outer)
{
    add_container(b, container, media, count, outer);
    container.physical = true;
    add_container(b, container, media, count, outer);
}

static void add_containers(builder *b)
{
    const ty_scene *graph = b->request->graph;
    add_both_kinds(b, (ty_container){0}, graph->media.items, graph->media.count, NULL);
    for (size_t i = 0; i < b->request->instance_count; i++) {
        const ty_container_instance *instance = &b->request->instances[i];
        const ty_interior *interior = instance->object->interior;
        if (instance->hollow)
            add_both_kinds(b,
                           (ty_container){.solid = ty_container_solid(b->arena, instance),
                                          .flags = instance->flags,
                                          .light_group = instance->lights},
                           interior->media, interior->media_count, instance->outer);
    }
}

/* The containers no longer move once they are all listed. */
static void number_media(builder *b)
{
    ty_media *media = b->media;
    for (ty_container *own = media->containers.items; own < TY_END(media->containers); own++)
        for (ty_medium *medium = own->media; medium < own->media + own->medium_count; medium++) {
            medium->container = own;
            medium->number = (uint32_t)b->all.count;
            TY_PUSH(b->arena, b->all) = medium;
            TY_PUSH(b->arena, media->all) = medium;
        }
}

static double find_max_distance(const builder *b)
{
    const ty_sampling_context *sampling = &b->media->sampling;
    ty_vec3 ahead = ty_add(sampling->eye, b->request->graph->camera.direction);
    ty_box finite = ty_box_join(b->media->bvh.bounds, ty_box_around(sampling->eye, ahead));
    for (size_t i = 0; i < sampling->world->child_count; i++)
        if (ty_box_is_finite(sampling->world->children[i].bounds))
            finite = ty_box_join(finite, sampling->world->children[i].bounds);
    double distance = farthest_sizes * ty_length(ty_box_size(finite));
    for (size_t i = 0; i < b->all.count; i++) {
        const ty_medium *medium = b->all.items[i];
        for (int c = 0; c < 3 && !ty_box_is_finite(medium->container->bounds); c++)
            if (medium->delta.sigma_t.at[c] > 0)
                distance = ty_max(distance, farthest_depths / medium->delta.sigma_t.at[c]);
    }
    return distance;
}

static void find_negligible(ty_medium *medium, const ty_sampling_context *sampling, ty_box bounds)
{
    medium->negligible = (float)(negligible_part * sampling->tolerance /
                                 (medium->error_scale * ty_length(ty_box_size(bounds))));
}

/* The steps are measured again if they show that the medium would be burnt out. */
static void measure_steps(const builder *b, ty_medium *medium, ty_box bounds, ty_worker *worker)
{
    const ty_sampling_context *sampling = &b->media->sampling;
    int probes = (int)ty_clamp(ALL_PROBES / (double)b->all.count, FEWEST_PROBES, TY_MOST_PROBES);
    medium->step = ty_step_size_estimate(worker, medium, sampling, probes);
    double depth = ty_rgb_peak(medium->delta.sigma_t) * medium->peak_density *
                   ty_min(medium->step.filled_chord, medium->step.thickness);
    double brightness = burnt_out / ty_min(depth, 1);
    if (!medium->container->physical ||
        !(brightness < b->media->brightest_light * medium->light_gain))
        return;
    estimate_visibility(b, medium, (float)brightness);
    find_negligible(medium, sampling, bounds);
    medium->step = ty_step_size_estimate(worker, medium, sampling, probes);
}

/* Chooses how a density is to be sampled: by a profile, or else by steps through a grid of bounds.
 */
static void analyse_density(void *context, size_t number, ty_worker *worker)
{
    const builder *b = context;
    const ty_sampling_context *sampling = &b->media->sampling;
    ty_medium *medium = b->all.items[number];
    ty_box bounds = ty_box_overlap(medium->container->bounds, ty_sampling_bounds(sampling));
    find_negligible(medium, sampling, bounds);
    medium->peak_density = 1;
    if (!medium->field || medium->container->aggregated)
        return;
    worker->errors.doing = medium->place;
    medium->peak_density = (float)ty_range_peak(ty_medium_bound_box(medium, bounds));
    medium->profile = ty_density_profile_make(worker, medium, sampling);
    if (medium->profile)
        return;
    measure_steps(b, medium, bounds, worker);
    ty_bounds_grid grid = ty_bounds_grid_make(medium, sampling, ty_empty_space_splits);
    medium->grid = TY_CLONE(&worker->persistent, &grid);
    medium->density_cache = ty_density_cache_create(&worker->persistent, b->media, medium);
}

static void summarise_shadow(ty_container *container)
{
    double size = ty_magnitude(ty_box_size(container->bounds));
    for (size_t i = 0; i < container->medium_count; i++) {
        const ty_medium *medium = &container->media[i];
        if (!medium->attenuates)
            continue;
        container->attenuates = !(container->flags & TY_OBJECT_NO_SHADOW);
        container->high_frequency |= medium->step.high_frequency;
        container->is_tinted |= medium->channels > 1 || medium->sigma_t.r != medium->sigma_t.g ||
                                medium->sigma_t.g != medium->sigma_t.b;
        container->has_closed_form |= !medium->field || medium->profile;
        container->opacity =
            (float)ty_min(container->opacity + ty_rgb_peak(medium->delta.sigma_t) * size, 1);
    }
}

static const char *kind_of(const ty_medium *medium)
{
    return medium->container->aggregated ? "aggregated media"
           : !medium->field              ? "constant media"
           : !medium->profile            ? "general media"
           : medium->profile->radial     ? "radial media"
                                         : "planar media";
}

static void summarise(ty_media *media, ty_stats *stats)
{
    for (size_t i = 0; i < media->containers.count; i++)
        summarise_shadow(&media->containers.items[i]);
    for (size_t i = 0; i < media->all.count; i++) {
        const ty_medium *medium = media->all.items[i];
        media->attenuates |= medium->container->attenuates;
        media->scatters |= medium->scatters;
        media->multiple_scattering |= medium->orders != TY_ORDERS_ONE;
        media->has_light_groups |= medium->container->light_group != 0;
        media->faintest_octave = fminf(media->faintest_octave, ldexpf(1, 1 - medium->octaves));
        ty_stats_add(stats, (ty_stat){"media", kind_of(medium), TY_STAT_COUNT, 1});
    }
}

static void find_atmospheres(const builder *b, ty_pool *pool)
{
    ty_media *media = b->media;
    media->atmospheres = ty_atmospheres_find(b->arena, pool, media->all, &media->sampling);
    for (const ty_atmosphere *own = media->atmospheres.items; own < TY_END(media->atmospheres);
         own++)
        for (size_t i = 0; i < own->in_table.count; i++) {
            ty_medium *shell = b->all.items[own->in_table.items[i]->number];
            shell->in_atmosphere_table = true;
            shell->altitude_lut =
                ty_altitude_lut_make(b->arena, shell, own->table, &media->sampling);
            media->containers.items[shell->container - media->containers.items].atmosphere = own;
        }
}

static ty_box container_box(const void *containers, size_t item)
{
    return ((const ty_container *)containers)[item].bounds;
}

ty_media *ty_media_prepare(ty_arena *arena, const ty_media_request *request, ty_pool *pool)
{
    ty_media *media = TY_NEW(arena, ty_media);
    *media = (ty_media){.sampling = request->sampling,
                        .kernels = TY_PICK_KERNELS(ty_empty_space_kernels, request->simd),
                        .brightest_light = brightest_light(request->graph),
                        .faintest_octave = 1};
    builder b = {arena, request, .media = media};
    add_containers(&b);
    number_media(&b);
    media->bvh = ty_bvh_build(arena, &(ty_bvh_source){media->containers.count, container_box,
                                                      media->containers.items, 1});
    if (request->aggregate_fineness > 0)
        ty_aggregate_choose(arena, media, request->aggregate_fineness);
    if (media->sampling.max_distance == 0)
        media->sampling.max_distance = find_max_distance(&b);
    ty_pool_run(pool, b.all.count, analyse_density, &b);
    summarise(media, request->stats);
    find_atmospheres(&b, pool);
    ty_halos_prepare(arena,
                     &(ty_halo_request){request->graph, media, b.all.items, request->halo_effort,
                                        request->simd, request->stats},
                     pool);
    return media;
}
