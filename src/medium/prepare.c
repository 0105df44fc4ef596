#include "medium/prepare.h"

#include "geometry/distance/distance.h"
#include "medium/container_solid.h"
#include "medium/density_cache.h"
#include "medium/density_profile.h"
#include "medium/step_size_estimate.h"
#include "render/transmittance/aggregate.h"

/* An endless ray is followed for this many times the size of everything finite, */
static const double horizon_sizes = 1e4;

/* or this many optical depths of the thinnest endless medium, if that is farther. */
static const double horizon_depths = 40;

/* Light added to a dark pixel shows this much more than light taken from a bright one. */
static const double dark_gain = 2;

/* The most that a phase function reaches once its peak is blurred, deep in a medium. */
static const float blurred_peak = 30;

/* Probes shared out among all media, and the fewest for one. */
enum { ALL_PROBES = 1024, FEWEST_PROBES = 6 };

/* Nodes for the grids of soft edges: shared out among all containers, and the most for one. */
static const double all_fade_nodes = 1 << 22, most_fade_nodes = 1 << 19;

typedef struct resolver {
    ty_arena *arena;
    ty_media *media;
    TY_LIST(ty_medium *) all;
} resolver;

static ty_phase phase_of(const ty_medium_description *description)
{
    static const ty_phase_kind kinds[] = {
        [TY_SCATTERING_ISOTROPIC] = TY_PHASE_ISOTROPIC,
        [TY_SCATTERING_MIE_HAZY] = TY_PHASE_MIE_HAZY,
        [TY_SCATTERING_MIE_MURKY] = TY_PHASE_MIE_MURKY,
        [TY_SCATTERING_RAYLEIGH] = TY_PHASE_RAYLEIGH,
        [TY_SCATTERING_HENYEY_GREENSTEIN] = TY_PHASE_HENYEY_GREENSTEIN,
        [TY_SCATTERING_SCHLICK] = TY_PHASE_SCHLICK,
        [TY_SCATTERING_CORNETTE_SHANKS] = TY_PHASE_CORNETTE_SHANKS,
    };
    return (ty_phase){description->phase_table ? TY_PHASE_TABULATED
                                               : kinds[description->scattering_type],
                      description->eccentricity, description->phase_table};
}

static float brightest_light(const ty_render_scene *scene)
{
    float brightness = 0;
    for (size_t i = 0; i < scene->light_count; i++) {
        const ty_light_source *source = &scene->lights[i].source;
        if (source->media_interaction && source->kind != TY_LIGHT_SHADOWLESS)
            brightness = fmaxf(brightness, ty_rgb_peak(source->color));
    }
    return brightness;
}

static const ty_field *compile_field(const resolver *r, ty_medium *medium,
                                     const ty_medium_description *description,
                                     const ty_transform *outer)
{
    const ty_render_scene *scene = r->media->scene;
    ty_transform placement = ty_transform_then(description->transform, outer);
    ty_fade fade = {.solid = medium->container->solid,
                    .distance = description->fade_distance,
                    .most_nodes = ty_min(all_fade_nodes / (double)(scene->containers.count + 1),
                                         most_fade_nodes)};
    ty_edge_fade edge_fade = {ty_fade_emit, &fade};
    ty_density density = {description->densities, description->density_count, &placement,
                          description->physical,
                          fade.solid && fade.distance > 0 ? &edge_fade : NULL};
    r->arena->errors->doing = description->place;
    const ty_field *field = ty_field_of_medium(scene->compiler, &density);
    medium->margin = ty_field_margin(scene->compiler, &density);
    if (ty_field_analyse(field).symmetry == TY_FIELD_CONSTANT &&
        ty_field_is_undefined(field, ty_vec(0, 0, 0)))
        ty_note_undefined(r->arena->errors, description->place);
    r->arena->errors->doing = TY_NOWHERE;
    if (fade.incomplete)
        ty_warn(&scene->options.log, description->place,
                "fade_distance leaves a part of this container hard, because it has no end; "
                "intersect it with a box");
    return field;
}

/* Compiles the densities, and returns the factor that is left if they are constant. */
static ty_rgb compile_density(const resolver *r, ty_medium *medium,
                              const ty_medium_description *description, const ty_transform *outer)
{
    ty_rgb factor = ty_rgb_all(1);
    if (description->density_count == 0 && description->fade_distance == 0)
        return factor;
    const ty_field *field = compile_field(r, medium, description, outer);
    ty_analysis analysis = ty_field_analyse(field);
    if (analysis.symmetry != TY_FIELD_CONSTANT) {
        medium->field = field;
        medium->channels = ty_field_channels(field);
        medium->noisy = analysis.noisy;
        return factor;
    }
    for (int c = 0; c < 3; c++)
        factor.at[c] = (float)analysis.value[ty_field_channels(field) == 1 ? 0 : c];
    return factor;
}

/* Sets the lobes, and takes the peak out of the extinction. */
static void split_lobes(const resolver *r, ty_medium *medium)
{
    ty_rgb again = ty_rgb_all(0);
    for (int c = 0; c < 3 && medium->orders != TY_ORDERS_ONE; c++)
        again.at[c] = (float)ty_clamp(medium->sigma_s.at[c], 0, ty_max(medium->sigma_t.at[c], 0));
    bool peaked = medium->orders == TY_ORDERS_ALL && ty_rgb_peak(again) > 0 &&
                  r->media->scene->options.integrator != TY_INTEGRATOR_PATH;
    medium->delta = ty_delta_scaling_of(&medium->phase, again,
                                        peaked ? ty_delta_scaling_peak_share(&medium->phase) : 0);
    medium->sigma_t = ty_rgb_sub(medium->sigma_t, medium->delta.peak);
}

/* Sets the source, strength and gleam, for lights of this brightness. */
static void appraise(ty_medium *medium, float brightness, float ambient)
{
    ty_rgb wide = ty_rgb_sub(medium->sigma_s, medium->delta.peak);
    medium->source = ty_rgb_step(medium->emission, wide, brightness / 2 + ambient);
    float emitted = ty_rgb_peak(medium->emission) + ty_rgb_peak(wide) * ambient,
          scattered = ty_rgb_peak(wide) * brightness;
    float sharpest = ty_phase_peak(&medium->phase);
    medium->strength = ty_max(ty_rgb_peak(medium->sigma_t), dark_gain * (emitted + scattered));
    if (emitted + scattered > 0)
        medium->max_radiance =
            (emitted + scattered * (medium->delta.peak_share > 0 ? fminf(sharpest, blurred_peak)
                                                                 : sharpest)) /
            ty_rgb_peak(medium->sigma_t);
}

static ty_medium make_medium(const resolver *r, const ty_container *container,
                             const ty_medium_description *description, const ty_transform *outer)
{
    ty_medium medium = {.container = container,
                        .place = description->place,
                        .phase = phase_of(description),
                        .ignores_photons = description->ignores_photons,
                        .orders = description->orders,
                        .octaves =
                            description->orders == TY_ORDERS_OCTAVES ? description->octaves : 0,
                        .channels = 1,
                        .panel = INFINITY};
    medium.light_gain = description->physical ? 0.25f / ty_phase_mean(&medium.phase) : 1;
    float brightness = r->media->brightness * medium.light_gain;
    ty_rgb density = compile_density(r, &medium, description, outer);
    medium.sigma_t = ty_rgb_mul(
        ty_rgb_step(description->absorption, description->scattering, description->extinction),
        density);
    medium.sigma_s = ty_rgb_mul(description->scattering, density);
    medium.emission = ty_rgb_scale(ty_rgb_mul(description->emission, density),
                                   r->media->scene->graph->settings.gain);
    medium.dims = ty_rgb_peak(medium.sigma_t) > 0;
    medium.scatters =
        ty_rgb_peak(medium.sigma_s) > 0 && (brightness > 0 || medium.orders == TY_ORDERS_ALL);

    split_lobes(r, &medium);
    bool deep = medium.orders != TY_ORDERS_ONE;
    appraise(&medium, brightness, deep ? fmaxf(brightness / 2, r->media->sampling.darkest) : 0);
    return medium;
}

static void add_part(resolver *r, ty_container container, const ty_medium_description *media,
                     size_t count, const ty_transform *outer)
{
    container.bounds = container.solid && !container.solid->outside ? container.solid->bounds
                                                                    : ty_box_everything();
    container.media = TY_NEW_ARRAY(r->arena, ty_medium, count);
    for (size_t i = 0; i < count; i++) {
        if (media[i].physical != container.physical)
            continue;
        ty_medium_description description =
            ty_medium_in_units(media[i], r->media->scene->graph->settings.mm_per_unit);
        ty_medium medium = make_medium(r, &container, &description, outer);
        if (medium.strength > 0)
            container.media[container.medium_count++] = medium;
        r->media->scatters |= medium.scatters;
        r->media->sampling.has_haze |= medium.scatters && !medium.noisy;
        r->media->multiple_scattering |= medium.orders != TY_ORDERS_ONE;
        float *faintest = &r->media->sampling.faintest_octave;
        *faintest = fminf(*faintest, ldexpf(1, 1 - medium.octaves));
        container.dims |= medium.dims && !(container.flags & TY_OBJECT_NO_SHADOW);
    }
    if (container.medium_count == 0 || ty_box_is_empty(container.bounds))
        return;
    container.convex = ty_convex_bound_of(r->arena, container.solid);
    r->media->dims |= container.dims;
    TY_PUSH(r->arena, r->media->containers) = container;
}

static void add_container(resolver *r, ty_container container, const ty_medium_description *media,
                          size_t count, const ty_transform *outer)
{
    add_part(r, container, media, count, outer);
    container.physical = true;
    add_part(r, container, media, count, outer);
}

static void add_containers(resolver *r)
{
    const ty_render_scene *scene = r->media->scene;
    add_container(r, (ty_container){0}, scene->graph->media.items, scene->graph->media.count, NULL);
    for (size_t i = 0; i < scene->containers.count; i++) {
        const ty_container_instance *container = &scene->containers.items[i];
        const ty_interior *interior = container->object->interior;
        if (container->hollow)
            add_container(r,
                          (ty_container){.solid = ty_container_solid(r->arena, container),
                                         .flags = container->flags},
                          interior->media, interior->media_count, container->outer);
    }
    for (size_t i = 0; i < r->media->containers.count; i++) {
        ty_container *container = &r->media->containers.items[i];
        for (size_t j = 0; j < container->medium_count; j++) {
            container->media[j].container = container;
            container->media[j].number = (uint32_t)r->all.count;
            TY_PUSH(r->arena, r->all) = &container->media[j];
        }
    }
}

static double find_horizon(const resolver *r)
{
    const ty_render_scene *scene = r->media->scene;
    ty_vec3 eye = r->media->sampling.eye;
    ty_box finite = ty_box_join(r->media->bvh.bounds,
                                ty_box_around(eye, ty_add(eye, scene->camera.settings.direction)));
    for (size_t i = 0; i < scene->world->child_count; i++)
        if (ty_box_is_finite(scene->world->children[i].bounds))
            finite = ty_box_join(finite, scene->world->children[i].bounds);
    double horizon = horizon_sizes * ty_length(ty_box_size(finite));
    for (size_t i = 0; i < r->all.count; i++) {
        const ty_medium *medium = r->all.items[i];
        for (int c = 0; c < 3 && !ty_box_is_finite(medium->container->bounds); c++)
            if (medium->sigma_t.at[c] > 0)
                horizon = ty_max(horizon, horizon_depths / medium->sigma_t.at[c]);
    }
    return horizon;
}

static void examine(void *context, size_t number, ty_worker *worker)
{
    const resolver *r = context;
    ty_medium *medium = r->all.items[number];
    if (!medium->field || medium->container->aggregated)
        return;
    worker->errors.doing = medium->place;
    medium->profile = ty_density_profile_make(worker, medium, &r->media->sampling);
    medium->noisy &= !medium->profile;
    if (!medium->profile) {
        double probes =
            ty_clamp((double)ALL_PROBES / (double)r->all.count, FEWEST_PROBES, TY_MOST_PROBES);
        ty_grain_probe(worker, medium, &r->media->sampling, (int)probes);
    }
}

static ty_box container_box(const void *containers, size_t item)
{
    return ((const ty_container *)containers)[item].bounds;
}

static void summarise(ty_container *container)
{
    ty_vec3 size = ty_box_size(container->bounds);
    if (!container->convex || !ty_convex_ellipsoid(&container->convex->body, &container->ellipsoid))
        container->ellipsoid = ty_ellipsoid_of_box(container->bounds);
    for (size_t i = 0; i < container->medium_count; i++) {
        const ty_medium *medium = &container->media[i];
        if (!medium->dims)
            continue;
        container->noisy |= medium->noisy;
        container->has_formula |= !medium->field || medium->profile;
        container->opacity = (float)ty_min(
            container->opacity + ty_rgb_peak(medium->sigma_t) * ty_magnitude(size), 1);
    }
}

static void count_media(const resolver *r)
{
    for (size_t i = 0; i < r->all.count; i++) {
        const ty_medium *medium = r->all.items[i];
        const char *kind = medium->container->aggregated ? "crowded media"
                           : !medium->field              ? "constant media"
                           : !medium->profile            ? "general media"
                           : medium->profile->radial     ? "radial media"
                                                         : "planar media";
        ty_stats_add(r->media->scene->stats, (ty_stat){"resolve", kind, TY_STAT_COUNT, 1});
    }
}

void ty_media_resolve(ty_arena *arena, ty_media *media, ty_pool *pool)
{
    resolver r = {.arena = arena, .media = media};
    media->brightness = brightest_light(media->scene);
    add_containers(&r);
    media->bvh = ty_bvh_build(arena, &(ty_bvh_source){media->containers.count, container_box,
                                                      media->containers.items, 1});
    media->caster_bvh = media->bvh;
    media->casters = TY_NEW_ARRAY(arena, const ty_container *, media->containers.count);
    for (size_t i = 0; i < media->containers.count; i++)
        media->casters[i] = &media->containers.items[i];
    if (media->froxel_width > 0)
        ty_aggregate_form(arena, media);
    media->sampling.horizon = find_horizon(&r);
    ty_pool_run(pool, r.all.count, examine, &r);
    for (size_t i = 0; i < media->containers.count; i++)
        summarise(&media->containers.items[i]);
    for (size_t i = 0; i < r.all.count; i++)
        r.all.items[i]->density_cache = ty_density_cache_create(arena, media, r.all.items[i]);
    count_media(&r);
}
