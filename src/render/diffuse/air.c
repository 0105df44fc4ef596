#include "render/diffuse/air.h"

#include "render/media/profile.h"
#include "render/sky.h"

enum { GROUND_RAYS = 64 };

/* Air is no thicker than this part of its outer radius, */
static const double thickest_shell = 0.5;

/* and no deeper than this to diffusion. A few rounds would not carry light through more. */
static const float deepest_air = 1.5f;

typedef TY_LIST(ty_volume *) volume_list;

static bool is_round(const ty_volume *volume)
{
    if (!volume->profile || !volume->profile->radial)
        return false;
    const ty_vec3 *row = volume->profile->frame.forward.row;
    for (int i = 0; i < 3; i++)
        if (fabs(ty_length(row[i]) - 1) > 1e-9)
            return false;
    ty_range radii = ty_strata_radii(volume);
    return ty_range_width(radii) < thickest_shell * radii.high;
}

static bool is_thin(const ty_volume *volume, const ty_scout *scout)
{
    ty_arena_mark mark = scout->arena->top;
    ty_strata *strata = TY_NEW(scout->arena, ty_strata);
    strata->ground = 1;
    ty_strata_add(strata, volume, ty_strata_radii(volume), &scout->cursor->media->gauss);
    ty_air_ray ray;
    ty_strata_follow(strata, 0, 1, &ray);
    ty_arena_rewind(scout->arena, mark);
    return ray.passed[1] > expf(-deepest_air);
}

static volume_list find_shells(ty_media *media, const ty_scout *scout)
{
    volume_list shells = {0};
    for (size_t i = 0; i < media->vessels.count; i++)
        for (size_t j = 0; j < media->vessels.items[i].volume_count; j++) {
            ty_volume *volume = &media->vessels.items[i].volumes[j];
            if (is_round(volume) && is_thin(volume, scout))
                TY_PUSH(scout->arena, shells) = volume;
        }
    return shells;
}

static bool is_about(const ty_volume *volume, const ty_air *air)
{
    return ty_length(ty_sub(volume->profile->line.origin, air->centre)) <
           1e-6 * ty_strata_radii(volume).high;
}

/* Looks down from the top of the air about the camera, as far aside as the air is thick. Sets the
 * albedo, and lowers the air to the lowest ground. Returns false if there is mostly none. */
static bool find_ground(const ty_scout *scout, ty_vec3 centre, ty_range *radii, ty_planet *planet)
{
    ty_vec3 up = ty_unit(ty_sub(scout->cursor->media->setting.eye, centre));
    double spread = ty_range_width(*radii) / radii->high, lowest = INFINITY;
    ty_rng rng = ty_rng_seed(1);
    int met = 0;
    for (int i = 0; i < GROUND_RAYS; i++) {
        ty_vec3 zenith = ty_unit(ty_step(up, ty_rng_direction(&rng), spread * ty_rng_unit(&rng)));
        ty_ray ray = {ty_step(centre, zenith, radii->high), ty_negate(zenith)};
        double distance = ty_scout_wall(scout, &ray, thickest_shell * radii->high);
        if (isinf(distance))
            continue;
        met++;
        lowest = ty_min(lowest, radii->high - distance);
        ray.origin = ty_ray_at(&ray, distance * (1 - 1e-6));
        planet->albedo += ty_tone_with_grey(ty_trace_glance(scout->tracer, &ray).albedo);
    }
    planet->albedo /= (float)ty_max(met, 1);
    radii->low = lowest;
    return met > GROUND_RAYS / 2;
}

static ty_tone mean_background(const ty_stage *stage)
{
    ty_rng rng = ty_rng_seed(1);
    ty_tone sum = {0};
    for (int i = 0; i < GROUND_RAYS; i++)
        sum += ty_tone_with_grey(ty_sky_color(stage->sky, ty_rng_direction(&rng)));
    return sum / GROUND_RAYS;
}

/* A lamp within the air lights too little of it to matter. */
static void find_suns(ty_arena *arena, const ty_media *media, ty_air *air)
{
    const ty_light_set *set = &media->stage->light_sets[0];
    for (size_t i = 0; i < set->count; i++) {
        const ty_fixture *fixture = &media->fixtures[set->lamps[i]];
        const ty_lamp *lamp = fixture->lamp;
        double distance = ty_length(ty_sub(lamp->light.position, air->centre));
        if (!fixture->lights_media || distance < air->ground + air->thickness)
            continue;
        ty_beam beam = ty_lamp_beam(lamp, air->centre);
        float strength = (float)ty_lamp_strength(lamp, air->centre, &beam);
        TY_PUSH(arena, air->suns) = (ty_air_sun){lamp, ty_tone_of(&lamp->light.color) * strength};
    }
}

/* The planet whose air holds `first`, or NULL if it has no ground. */
static ty_planet *make_planet(ty_arena *arena, const ty_scout *scout, volume_list shells,
                              const ty_volume *first)
{
    const ty_media *media = scout->cursor->media;
    ty_air *air = TY_NEW(arena, ty_air);
    air->centre = first->profile->line.origin;
    ty_range radii = ty_strata_radii(first);
    for (size_t i = 0; i < shells.count; i++)
        if (is_about(shells.items[i], air))
            radii = ty_range_join(radii, ty_strata_radii(shells.items[i]));
    ty_planet *planet = TY_NEW(scout->arena, ty_planet);
    if (!find_ground(scout, air->centre, &radii, planet))
        return NULL;

    ty_ambience *ambience = TY_NEW(arena, ty_ambience);
    air->ground = radii.low;
    air->thickness = ty_range_width(radii);
    planet->strata.ground = air->ground / air->thickness;
    planet->space = mean_background(media->stage);
    planet->gain = first->lamp_gain * first->lobes.mean;
    for (size_t i = 0; i < shells.count; i++) {
        ty_volume *volume = shells.items[i];
        if (!is_about(volume, air))
            continue;
        ty_strata_add(&planet->strata, volume, radii, &media->gauss);
        if (ty_volume_needs_ambience(volume))
            volume->ambience = ambience;
    }
    find_suns(arena, media, air);
    ambience->air = planet->air = air;
    return planet;
}

ty_planets ty_air_find(ty_arena *arena, ty_media *media, const ty_scout *scout)
{
    volume_list shells = find_shells(media, scout);
    ty_planets planets = {0};
    for (size_t i = 0; i < shells.count; i++) {
        ty_planet *planet = ty_volume_needs_ambience(shells.items[i])
                                ? make_planet(arena, scout, shells, shells.items[i])
                                : NULL;
        if (planet)
            TY_PUSH(scout->arena, planets) = planet;
    }
    return planets;
}
