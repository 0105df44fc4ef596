#include "render/media/resolve.h"

#include "geometry/depth/depth.h"
#include "render/froxel/crowd.h"
#include "render/media/bake.h"
#include "render/media/enclose.h"
#include "render/media/grain.h"
#include "render/media/profile.h"

/* An endless ray is followed for this many times the size of everything finite, */
static const double horizon_sizes = 1e4;

/* or this many optical depths of the thinnest endless medium, if that is farther. */
static const double horizon_depths = 40;

/* Light added to a dark pixel shows this much more than light taken from a bright one. */
static const double dark_gain = 2;

/* The most that a phase function reaches once its peak is blurred, deep in a medium. */
static const float blurred_peak = 30;

/* Probes shared out among all volumes, and the fewest for one. */
enum { ALL_PROBES = 1024, FEWEST_PROBES = 6 };

/* Nodes for the grids of soft edges: shared out among all containers, and the most for one. */
static const double all_fade_nodes = 1 << 22, most_fade_nodes = 1 << 19;

typedef struct resolver {
    ty_arena *arena;
    ty_media *media;
    TY_LIST(ty_volume *) volumes;
} resolver;

static ty_phase phase_of(const ty_medium *medium)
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
    return (ty_phase){medium->phase_table ? TY_PHASE_TABULATED : kinds[medium->scattering_type],
                      medium->eccentricity, medium->phase_table};
}

static float brightest_lamp(const ty_stage *stage)
{
    float brightness = 0;
    for (size_t i = 0; i < stage->lamp_count; i++) {
        const ty_light *light = &stage->lamps[i].light;
        if (light->media_interaction && light->kind != TY_LIGHT_SHADOWLESS)
            brightness = fmaxf(brightness, ty_rgb_peak(light->color));
    }
    return brightness;
}

static const ty_field *compile_field(const resolver *r, ty_volume *volume, const ty_medium *medium,
                                     const ty_transform *outer)
{
    const ty_stage *stage = r->media->stage;
    ty_transform placement = ty_transform_then(medium->transform, outer);
    ty_fade fade = {.solid = volume->vessel->solid,
                    .distance = medium->fade_distance,
                    .most_nodes = ty_min(all_fade_nodes / (double)(stage->containers.count + 1),
                                         most_fade_nodes)};
    ty_envelope envelope = {ty_fade_emit, &fade};
    ty_density density = {medium->densities, medium->density_count, &placement, medium->physical,
                          fade.solid && fade.distance > 0 ? &envelope : NULL};
    r->arena->trap->doing = medium->place;
    const ty_field *field = ty_field_of_medium(stage->compiler, &density);
    volume->margin = ty_field_margin(stage->compiler, &density);
    if (ty_field_analyse(field).symmetry == TY_FIELD_CONSTANT &&
        ty_field_is_undefined(field, ty_vec(0, 0, 0)))
        ty_note_undefined(r->arena->trap, medium->place);
    r->arena->trap->doing = TY_NOWHERE;
    if (fade.incomplete)
        ty_warn(&stage->options.log, medium->place,
                "fade_distance leaves a part of this container hard, because it has no end; "
                "intersect it with a box");
    return field;
}

/* Compiles the densities, and returns the factor that is left if they are constant. */
static ty_rgb compile_density(const resolver *r, ty_volume *volume, const ty_medium *medium,
                              const ty_transform *outer)
{
    ty_rgb factor = ty_rgb_all(1);
    if (medium->density_count == 0 && medium->fade_distance == 0)
        return factor;
    const ty_field *field = compile_field(r, volume, medium, outer);
    ty_analysis analysis = ty_field_analyse(field);
    if (analysis.symmetry != TY_FIELD_CONSTANT) {
        volume->field = field;
        volume->channels = ty_field_channels(field);
        volume->noisy = analysis.noisy;
        return factor;
    }
    for (int c = 0; c < 3; c++)
        factor.at[c] = (float)analysis.value[ty_field_channels(field) == 1 ? 0 : c];
    return factor;
}

/* Sets the lobes, and takes the peak out of the extinction. */
static void split_lobes(const resolver *r, ty_volume *volume)
{
    ty_rgb again = ty_rgb_all(0);
    for (int c = 0; c < 3 && volume->orders != TY_ORDERS_ONE; c++)
        again.at[c] = (float)ty_clamp(volume->sigma_s.at[c], 0, ty_max(volume->sigma_t.at[c], 0));
    bool peaked = volume->orders == TY_ORDERS_ALL && ty_rgb_peak(again) > 0 &&
                  r->media->stage->options.integrator != TY_INTEGRATOR_PATH;
    volume->lobes =
        ty_lobes_of(&volume->phase, again, peaked ? ty_lobes_peak_share(&volume->phase) : 0);
    volume->sigma_t = ty_rgb_sub(volume->sigma_t, volume->lobes.peak);
}

/* Sets the source, strength and gleam, for lamps of this brightness. */
static void appraise(ty_volume *volume, float brightness, float ambient)
{
    ty_rgb wide = ty_rgb_sub(volume->sigma_s, volume->lobes.peak);
    volume->source = ty_rgb_step(volume->emission, wide, brightness / 2 + ambient);
    float emitted = ty_rgb_peak(volume->emission) + ty_rgb_peak(wide) * ambient,
          scattered = ty_rgb_peak(wide) * brightness;
    float sharpest = ty_phase_peak(&volume->phase);
    volume->strength = ty_max(ty_rgb_peak(volume->sigma_t), dark_gain * (emitted + scattered));
    if (emitted + scattered > 0)
        volume->gleam =
            (emitted + scattered * (volume->lobes.peak_share > 0 ? fminf(sharpest, blurred_peak)
                                                                 : sharpest)) /
            ty_rgb_peak(volume->sigma_t);
}

static ty_volume make_volume(const resolver *r, const ty_vessel *vessel, const ty_medium *medium,
                             const ty_transform *outer)
{
    ty_volume volume = {.vessel = vessel,
                        .place = medium->place,
                        .phase = phase_of(medium),
                        .ignores_photons = medium->ignores_photons,
                        .orders = medium->orders,
                        .octaves = medium->orders == TY_ORDERS_OCTAVES ? medium->octaves : 0,
                        .channels = 1,
                        .panel = INFINITY};
    volume.lamp_gain = medium->physical ? 0.25f / ty_phase_mean(&volume.phase) : 1;
    float brightness = r->media->brightness * volume.lamp_gain;
    ty_rgb density = compile_density(r, &volume, medium, outer);
    volume.sigma_t = ty_rgb_mul(
        ty_rgb_step(medium->absorption, medium->scattering, medium->extinction), density);
    volume.sigma_s = ty_rgb_mul(medium->scattering, density);
    volume.emission =
        ty_rgb_scale(ty_rgb_mul(medium->emission, density), r->media->stage->scene->settings.gain);
    volume.dims = ty_rgb_peak(volume.sigma_t) > 0;
    volume.scatters =
        ty_rgb_peak(volume.sigma_s) > 0 && (brightness > 0 || volume.orders == TY_ORDERS_ALL);

    split_lobes(r, &volume);
    bool deep = volume.orders != TY_ORDERS_ONE;
    appraise(&volume, brightness, deep ? fmaxf(brightness / 2, r->media->setting.darkest) : 0);
    return volume;
}

static void add_vessel(resolver *r, ty_vessel vessel, const ty_medium *media, size_t count,
                       const ty_transform *outer)
{
    vessel.bounds =
        vessel.solid && !vessel.solid->outside ? vessel.solid->bounds : ty_box_everything();
    vessel.volumes = TY_NEW_ARRAY(r->arena, ty_volume, count);
    for (size_t i = 0; i < count; i++) {
        if (media[i].physical != vessel.physical)
            continue;
        ty_medium medium =
            ty_medium_in_units(media[i], r->media->stage->scene->settings.mm_per_unit);
        ty_volume volume = make_volume(r, &vessel, &medium, outer);
        if (volume.strength > 0)
            vessel.volumes[vessel.volume_count++] = volume;
        r->media->scatters |= volume.scatters;
        r->media->setting.has_haze |= volume.scatters && !volume.noisy;
        r->media->diffuses |= volume.orders != TY_ORDERS_ONE;
        float *faintest = &r->media->setting.faintest_octave;
        *faintest = fminf(*faintest, ldexpf(1, 1 - volume.octaves));
        vessel.dims |= volume.dims && !(vessel.flags & TY_OBJECT_NO_SHADOW);
    }
    if (vessel.volume_count == 0 || ty_box_is_empty(vessel.bounds))
        return;
    vessel.hull = ty_hull_of(r->arena, vessel.solid);
    r->media->dims |= vessel.dims;
    TY_PUSH(r->arena, r->media->vessels) = vessel;
}

static void add_container(resolver *r, ty_vessel vessel, const ty_medium *media, size_t count,
                          const ty_transform *outer)
{
    add_vessel(r, vessel, media, count, outer);
    vessel.physical = true;
    add_vessel(r, vessel, media, count, outer);
}

static void add_vessels(resolver *r)
{
    const ty_stage *stage = r->media->stage;
    add_container(r, (ty_vessel){0}, stage->scene->media.items, stage->scene->media.count, NULL);
    for (size_t i = 0; i < stage->containers.count; i++) {
        const ty_container *container = &stage->containers.items[i];
        const ty_interior *interior = container->object->interior;
        if (container->hollow)
            add_container(r,
                          (ty_vessel){.solid = ty_container_solid(r->arena, container),
                                      .flags = container->flags},
                          interior->media, interior->media_count, container->outer);
    }
    for (size_t i = 0; i < r->media->vessels.count; i++) {
        ty_vessel *vessel = &r->media->vessels.items[i];
        for (size_t j = 0; j < vessel->volume_count; j++) {
            vessel->volumes[j].vessel = vessel;
            vessel->volumes[j].number = (uint32_t)r->volumes.count;
            TY_PUSH(r->arena, r->volumes) = &vessel->volumes[j];
        }
    }
}

static double find_horizon(const resolver *r)
{
    const ty_stage *stage = r->media->stage;
    ty_vec3 eye = r->media->setting.eye;
    ty_box finite = ty_box_join(r->media->bvh.bounds,
                                ty_box_around(eye, ty_add(eye, stage->view.camera.direction)));
    for (size_t i = 0; i < stage->world->child_count; i++)
        if (ty_box_is_finite(stage->world->children[i].bounds))
            finite = ty_box_join(finite, stage->world->children[i].bounds);
    double horizon = horizon_sizes * ty_length(ty_box_size(finite));
    for (size_t i = 0; i < r->volumes.count; i++) {
        const ty_volume *volume = r->volumes.items[i];
        for (int c = 0; c < 3 && !ty_box_is_finite(volume->vessel->bounds); c++)
            if (volume->sigma_t.at[c] > 0)
                horizon = ty_max(horizon, horizon_depths / volume->sigma_t.at[c]);
    }
    return horizon;
}

static void examine(void *context, size_t number, ty_worker *worker)
{
    const resolver *r = context;
    ty_volume *volume = r->volumes.items[number];
    if (!volume->field || volume->vessel->crowded)
        return;
    worker->trap.doing = volume->place;
    volume->profile = ty_profile_make(worker, volume, &r->media->setting);
    volume->noisy &= !volume->profile;
    if (!volume->profile) {
        double probes =
            ty_clamp((double)ALL_PROBES / (double)r->volumes.count, FEWEST_PROBES, TY_MOST_PROBES);
        ty_grain_probe(worker, volume, &r->media->setting, (int)probes);
    }
}

static ty_box vessel_box(const void *vessels, size_t item)
{
    return ((const ty_vessel *)vessels)[item].bounds;
}

static void summarise(ty_vessel *vessel)
{
    ty_vec3 size = ty_box_size(vessel->bounds);
    if (!vessel->hull || !ty_convex_girth(&vessel->hull->body, &vessel->girth))
        vessel->girth = ty_girth_of_box(vessel->bounds);
    for (size_t i = 0; i < vessel->volume_count; i++) {
        const ty_volume *volume = &vessel->volumes[i];
        if (!volume->dims)
            continue;
        vessel->noisy |= volume->noisy;
        vessel->has_formula |= !volume->field || volume->profile;
        vessel->opacity =
            (float)ty_min(vessel->opacity + ty_rgb_peak(volume->sigma_t) * ty_magnitude(size), 1);
    }
}

static void count_volumes(const resolver *r)
{
    for (size_t i = 0; i < r->volumes.count; i++) {
        const ty_volume *volume = r->volumes.items[i];
        const char *kind = volume->vessel->crowded   ? "crowded media"
                           : !volume->field          ? "constant media"
                           : !volume->profile        ? "general media"
                           : volume->profile->radial ? "radial media"
                                                     : "planar media";
        ty_stats_add(r->media->stage->stats, (ty_stat){"resolve", kind, TY_STAT_COUNT, 1});
    }
}

void ty_media_resolve(ty_arena *arena, ty_media *media, ty_pool *pool)
{
    resolver r = {.arena = arena, .media = media};
    media->brightness = brightest_lamp(media->stage);
    add_vessels(&r);
    media->bvh = ty_bvh_build(
        arena, &(ty_bvh_source){media->vessels.count, vessel_box, media->vessels.items, 1});
    media->caster_bvh = media->bvh;
    media->casters = TY_NEW_ARRAY(arena, const ty_vessel *, media->vessels.count);
    for (size_t i = 0; i < media->vessels.count; i++)
        media->casters[i] = &media->vessels.items[i];
    if (media->froxel_width > 0)
        ty_crowd_form(arena, media);
    media->setting.horizon = find_horizon(&r);
    ty_pool_run(pool, r.volumes.count, examine, &r);
    for (size_t i = 0; i < media->vessels.count; i++)
        summarise(&media->vessels.items[i]);
    for (size_t i = 0; i < r.volumes.count; i++)
        r.volumes.items[i]->bake = ty_bake_plan(arena, media, r.volumes.items[i]);
    count_volumes(&r);
}
