#include "render/sky/clear_sky.h"

#include "render/surface/trace.h"

enum { MOST_SUNS = 3 };

/* The table's size at the default tolerance. Twilight gets a column for each `sun_step` of its
 * axis, which is under a degree on the Earth. */
static const double usual_layers = 20, usual_elevations = 28, usual_azimuths = 10, sun_step = 0.056;
static const float elevation_bend = 0.35f, azimuth_bend = 1;

/* In units of the horizon's dip at the top of the air: the middle of twilight, its width, and how
 * far from what is seen the light may have come. */
static const double dusk_dips = -0.4, twilight_dips = 1.4, reach_dips = 1.3;

/* Orders are added until one adds this many tolerances, as a part of the sum. */
static const double last_order = 12;

/* Air of a greater optical depth needs too many layers and orders. */
static const float thickest_air = 6;

static bool can_be_solved(const ty_volume *volume)
{
    bool scatters = false;
    for (size_t i = 0; i < volume->shells.count; i++) {
        const ty_walk_medium *shell = volume->shells.items[i];
        if (!ty_rgba_is_black(shell->single) || shell->medium->container->light_group != 0)
            return false;
        scatters |= !ty_rgba_is_black(shell->multiple);
    }
    const ty_air *air = volume->air;
    return scatters && volume->container->physical &&
           ty_rgba_peak(ty_air_depth_to_space(air, air->layers.radii.low, 1)) < thickest_air;
}

/* A sun shines evenly on the whole planet, and on everything. */
static bool is_sun(const ty_media_light *own, const ty_air_layers *layers)
{
    const double least_distance = 100; /* In radii, if its rays are not parallel. */
    const ty_light *light = own->light;
    double distance = ty_light_sample_at(light, layers->centre).distance / layers->radii.high;
    return own->lights_media && !own->cone && light->source.kind == TY_LIGHT_POINT &&
           !light->projector && light->source.group == 0 &&
           distance > (light->directional && !light->fades ? 1 : least_distance);
}

static ty_rgba ground_albedo(ty_arena *arena, const ty_render_scene *scene,
                             const ty_atmosphere *atmosphere)
{
    ty_tracer *tracer = ty_tracer_create(arena, scene);
    ty_rgba sum = {0};
    for (const ty_ray *ray = atmosphere->ground.items; ray < TY_END(atmosphere->ground); ray++)
        sum += ty_trace_albedo(tracer, ray);
    return sum / (float)atmosphere->ground.count;
}

/* The suns cover all that the eye sees, and have a node at the eye's own. */
static ty_sky_axis sun_axis(const ty_air_layers *layers, ty_vec3 eye, ty_vec3 sun, double dip,
                            double fineness)
{
    ty_vec3 offset = ty_sub(eye, layers->centre);
    double zenith = acos(ty_clamp(ty_dot(ty_unit(offset), sun), -1, 1));
    double reach = acos(ty_min(layers->radii.low / ty_length(offset), 1)) + reach_dips * dip;
    double dusk = dusk_dips * dip, own = cos(zenith) - dusk;
    ty_range cosines = {ty_max(cos(ty_min(zenith + reach, TY_PI)) - dusk, ty_min(own, -2 * dip)),
                        cos(ty_max(zenith - reach, 0)) - dusk};
    ty_sky_axis whole = ty_sky_axis_over(cosines, (float)(twilight_dips * dip), 2);
    double step = sun_step / fineness, middle = own / (fabs(own) + whole.bend);
    double before = ceil((middle - whole.first) / step);
    double after = ceil((whole.first + 1 / whole.per_node - middle) / step);
    return (ty_sky_axis){(int)ty_max(before + after + 1, 2), whole.bend,
                         (float)(middle - before * step), (float)(1 / step)};
}

static ty_sky_problem problem_for(ty_arena *arena, const ty_volumes *volumes,
                                  const ty_volume *volume, ty_vec3 sun)
{
    const ty_sampling_context *sampling = &volumes->media->sampling;
    double fineness = ty_clamp(pow(TY_DEFAULT_TOLERANCE / sampling->walk_tolerance, 0.25), 0.7, 2);
    ty_range radii = volume->air->layers.radii;
    double dip = acos(radii.low / radii.high);
    ty_sky_layout layout = {
        ty_air_layers_make(arena, volume->atmosphere, volume->shells,
                           (int)(usual_layers * fineness)),
        (float)(dusk_dips * dip), sun_axis(&volume->air->layers, sampling->eye, sun, dip, fineness),
        ty_sky_axis_over((ty_range){-1, 1}, elevation_bend,
                         4 * (int)round(usual_elevations * fineness / 4)),
        ty_sky_axis_over((ty_range){0, 1}, azimuth_bend, (int)(usual_azimuths * fineness))};
    return (ty_sky_problem){
        volume->air, layout, ground_albedo(arena, volumes->scene, volume->atmosphere),
        last_order * ty_clamp(sampling->walk_tolerance, 1e-4, 0.01), volumes->scene->options.simd};
}

const ty_clear_sky *ty_clear_sky_solve(ty_arena *arena, const ty_volumes *volumes,
                                       const ty_media_light *lights, ty_pool *pool)
{
    ty_clear_sky sky = {.volume = volumes->own_air};
    if (!sky.volume || !can_be_solved(sky.volume))
        return NULL;
    const ty_air_layers *layers = &sky.volume->air->layers;
    for (size_t i = 0; i < volumes->scene->light_count && sky.suns.count < MOST_SUNS; i++) {
        const ty_light *light = lights[i].light;
        if (!is_sun(&lights[i], layers))
            continue;
        ty_light_sample to_light = ty_light_sample_at(light, layers->centre);
        ty_sky_problem problem = problem_for(arena, volumes, sky.volume, to_light.direction);
        float strength = (float)ty_light_strength(light, layers->centre, &to_light);
        ty_sun sun = {light, to_light.direction, ty_rgba_of(&light->source.color) * strength,
                      ty_sky_solve(arena, pool, &problem, volumes->scene->options.prepass)};
        TY_PUSH(arena, sky.suns) = sun;
    }
    return sky.suns.count > 0 ? TY_CLONE(arena, &sky) : NULL;
}

bool ty_clear_sky_has_sun(const ty_clear_sky *sky, const ty_light *light)
{
    for (size_t i = 0; sky && i < sky->suns.count; i++)
        if (sky->suns.items[i].light == light)
            return true;
    return false;
}
