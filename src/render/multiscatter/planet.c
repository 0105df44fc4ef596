#include "render/multiscatter/planet.h"

#include "medium/density_profile.h"
#include "render/scene/sky.h"

enum { GROUND_RAYS = 64 };

/* Air is no thicker than this part of its outer radius, */
static const double thickest_shell = 0.5;

/* and no deeper than this to diffusion. A few rounds would not carry light through more. */
static const float deepest_air = 1.5f;

typedef TY_LIST(ty_medium *) medium_list;

static bool is_round(const ty_medium *medium)
{
    if (!medium->profile || !medium->profile->radial)
        return false;
    const ty_vec3 *row = medium->profile->frame.forward.row;
    for (int i = 0; i < 3; i++)
        if (fabs(ty_length(row[i]) - 1) > 1e-9)
            return false;
    ty_range radii = ty_altitude_table_radii(medium);
    return ty_range_width(radii) < thickest_shell * radii.high;
}

static bool is_thin(const ty_medium *medium, const ty_solver_thread *scout)
{
    ty_arena_mark mark = scout->arena->top;
    ty_altitude_table *strata = TY_NEW(scout->arena, ty_altitude_table);
    strata->ground = 1;
    ty_altitude_table_add(strata, medium, ty_altitude_table_radii(medium),
                          &scout->cursor->media->gauss);
    ty_air_ray ray;
    ty_altitude_table_follow(strata, 0, 1, &ray);
    ty_arena_rewind(scout->arena, mark);
    return ray.passed[1] > expf(-deepest_air);
}

static medium_list find_shells(ty_media *media, const ty_solver_thread *scout)
{
    medium_list shells = {0};
    for (size_t i = 0; i < media->containers.count; i++)
        for (size_t j = 0; j < media->containers.items[i].medium_count; j++) {
            ty_medium *medium = &media->containers.items[i].media[j];
            if (is_round(medium) && is_thin(medium, scout))
                TY_PUSH(scout->arena, shells) = medium;
        }
    return shells;
}

static bool is_about(const ty_medium *medium, const ty_multiscatter_lut *air)
{
    return ty_length(ty_sub(medium->profile->line.origin, air->centre)) <
           1e-6 * ty_altitude_table_radii(medium).high;
}

/* Looks down from the top of the air about the camera, as far aside as the air is thick. Sets the
 * albedo, and lowers the air to the lowest ground. Returns false if there is mostly none. */
static bool find_ground(const ty_solver_thread *scout, ty_vec3 centre, ty_range *radii,
                        ty_planet *planet)
{
    ty_vec3 up = ty_unit(ty_sub(scout->cursor->media->sampling.eye, centre));
    double spread = ty_range_width(*radii) / radii->high, lowest = INFINITY;
    ty_rng rng = ty_rng_seed(1);
    int met = 0;
    for (int i = 0; i < GROUND_RAYS; i++) {
        ty_vec3 zenith = ty_unit(ty_step(up, ty_rng_direction(&rng), spread * ty_rng_unit(&rng)));
        ty_ray ray = {ty_step(centre, zenith, radii->high), ty_negate(zenith)};
        double distance = ty_solver_thread_wall(scout, &ray, thickest_shell * radii->high);
        if (isinf(distance))
            continue;
        met++;
        lowest = ty_min(lowest, radii->high - distance);
        ray.origin = ty_ray_at(&ray, distance * (1 - 1e-6));
        planet->albedo += ty_rgba_with_grey(ty_trace_indirect_hit(scout->tracer, &ray).albedo);
    }
    planet->albedo /= (float)ty_max(met, 1);
    radii->low = lowest;
    return met > GROUND_RAYS / 2;
}

static ty_rgba mean_background(const ty_render_scene *scene)
{
    ty_rng rng = ty_rng_seed(1);
    ty_rgba sum = {0};
    for (int i = 0; i < GROUND_RAYS; i++)
        sum += ty_rgba_with_grey(ty_sky_color(scene->sky, ty_rng_direction(&rng)));
    return sum / GROUND_RAYS;
}

/* A light within the air lights too little of it to matter. */
static void find_suns(ty_arena *arena, const ty_media *media, ty_multiscatter_lut *air)
{
    const ty_light_set *set = &media->scene->light_sets[0];
    for (size_t i = 0; i < set->count; i++) {
        const ty_media_light *media_light = &media->media_lights[set->lights[i]];
        const ty_light *light = media_light->light;
        double distance = ty_length(ty_sub(light->source.position, air->centre));
        if (!media_light->lights_media || distance < air->ground + air->thickness)
            continue;
        ty_light_sample beam = ty_light_sample_at(light, air->centre);
        float strength = (float)ty_light_strength(light, air->centre, &beam);
        TY_PUSH(arena, air->suns) =
            (ty_lut_sun){light, ty_rgba_of(&light->source.color) * strength};
    }
}

/* The planet whose air holds `first`, or NULL if it has no ground. */
static ty_planet *make_planet(ty_arena *arena, const ty_solver_thread *scout, medium_list shells,
                              const ty_medium *first)
{
    const ty_media *media = scout->cursor->media;
    ty_multiscatter_lut *air = TY_NEW(arena, ty_multiscatter_lut);
    air->centre = first->profile->line.origin;
    ty_range radii = ty_altitude_table_radii(first);
    for (size_t i = 0; i < shells.count; i++)
        if (is_about(shells.items[i], air))
            radii = ty_range_join(radii, ty_altitude_table_radii(shells.items[i]));
    ty_planet *planet = TY_NEW(scout->arena, ty_planet);
    if (!find_ground(scout, air->centre, &radii, planet))
        return NULL;

    ty_radiance_cache *radiance_cache = TY_NEW(arena, ty_radiance_cache);
    air->ground = radii.low;
    air->thickness = ty_range_width(radii);
    planet->strata.ground = air->ground / air->thickness;
    planet->space = mean_background(media->scene);
    planet->gain = first->light_gain * first->delta.mean;
    for (size_t i = 0; i < shells.count; i++) {
        ty_medium *medium = shells.items[i];
        if (!is_about(medium, air))
            continue;
        ty_altitude_table_add(&planet->strata, medium, radii, &media->gauss);
        if (ty_medium_needs_ambience(medium))
            medium->radiance_cache = radiance_cache;
    }
    find_suns(arena, media, air);
    radiance_cache->air = planet->air = air;
    return planet;
}

ty_planets ty_air_find(ty_arena *arena, ty_media *media, const ty_solver_thread *scout)
{
    medium_list shells = find_shells(media, scout);
    ty_planets planets = {0};
    for (size_t i = 0; i < shells.count; i++) {
        ty_planet *planet = ty_medium_needs_ambience(shells.items[i])
                                ? make_planet(arena, scout, shells, shells.items[i])
                                : NULL;
        if (planet)
            TY_PUSH(scout->arena, planets) = planet;
    }
    return planets;
}
