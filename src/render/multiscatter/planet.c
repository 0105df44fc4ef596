#include "render/multiscatter/planet.h"

#include "medium/density_profile.h"
#include "render/scene/sky.h"

enum { SKY_SAMPLES = 64 };

/* The table serves shells whose reduced optical depth is under this. Its few orders of scattering
 * would not carry light through more. */
static const float max_tau = 1.5f;

static bool is_thin(const ty_medium *medium, const ty_solver_thread *thread)
{
    ty_arena_mark mark = thread->arena->top;
    ty_altitude_table *altitudes = TY_NEW(thread->arena, ty_altitude_table);
    altitudes->ground = 1;
    ty_altitude_table_add(altitudes, medium, ty_shell_radii(medium),
                          &thread->march_thread->marcher->media->sampling.gauss);
    ty_atmosphere_ray ray;
    ty_altitude_table_trace(altitudes, 0, 1, &ray);
    ty_arena_rewind(thread->arena, mark);
    return ray.transmittance[1] > expf(-max_tau);
}

static ty_rgba ground_albedo(const ty_atmosphere *atmosphere, const ty_solver_thread *thread)
{
    ty_rgba sum = {0};
    for (const ty_ray *ray = atmosphere->ground.items; ray < TY_END(atmosphere->ground); ray++)
        sum += ty_rgba_with_grey(ty_trace_indirect_hit(thread->tracer, ray).albedo);
    return sum / (float)atmosphere->ground.count;
}

static ty_rgba mean_background(const ty_render_scene *scene)
{
    ty_rng rng = ty_rng_seed(1);
    ty_rgba sum = {0};
    for (int i = 0; i < SKY_SAMPLES; i++)
        sum += ty_rgba_with_grey(ty_sky_color(scene->sky, ty_rng_direction(&rng)));
    return sum / SKY_SAMPLES;
}

/* Lights inside the atmosphere are ignored, since they light too little of it. */
static void find_suns(ty_arena *arena, const ty_marcher *marcher, unsigned light_group,
                      ty_multiscatter_lut *lut)
{
    const ty_light_set *set = &marcher->scene->light_sets[light_group];
    for (size_t i = 0; i < set->count; i++) {
        const ty_media_light *media_light = &marcher->transmittance->media_lights[set->lights[i]];
        const ty_light *light = media_light->light;
        double distance = ty_length(ty_sub(light->source.position, lut->centre));
        if (!media_light->lights_media || distance < lut->ground + lut->thickness)
            continue;
        ty_light_sample to_light = ty_light_sample_at(light, lut->centre);
        float strength = (float)ty_light_strength(light, lut->centre, &to_light);
        TY_PUSH(arena, lut->suns) =
            (ty_lut_sun){light, ty_rgba_of(&light->source.color) * strength};
    }
}

/* `first` is one of the shells that need the table. */
static ty_planet *make_planet(ty_arena *arena, ty_marcher *marcher, const ty_solver_thread *thread,
                              const ty_atmosphere *atmosphere, ty_medium_list shells,
                              const ty_medium *first)
{
    ty_range radii = {atmosphere->radii.low, 0};
    for (size_t i = 0; i < shells.count; i++)
        radii.high = ty_max(radii.high, ty_shell_radii(shells.items[i]).high);
    ty_multiscatter_lut *lut = TY_NEW(arena, ty_multiscatter_lut);
    lut->centre = atmosphere->centre;
    lut->ground = radii.low;
    lut->thickness = ty_range_width(radii);
    find_suns(arena, marcher, first->container->light_group, lut);

    ty_radiance_cache *cache = TY_NEW(arena, ty_radiance_cache);
    cache->source = ty_radiance_cache_source(marcher->scene->options.simd);
    cache->source.is_solved = true;
    ty_planet *planet = TY_NEW(thread->arena, ty_planet);
    cache->lut = planet->lut = lut;
    planet->albedo = ground_albedo(atmosphere, thread);
    planet->altitudes.ground = lut->ground / lut->thickness;
    planet->background = mean_background(marcher->scene);
    planet->gain = first->light_gain * first->delta.phase_mean;
    for (size_t i = 0; i < shells.count; i++) {
        ty_altitude_table_add(&planet->altitudes, shells.items[i], radii,
                              &marcher->media->sampling.gauss);
        if (ty_needs_radiance_cache(marcher, shells.items[i]))
            marcher->radiance_sources[shells.items[i]->number] = &cache->source;
    }
    return planet;
}

ty_planets ty_planets_find(ty_arena *arena, ty_marcher *marcher, const ty_solver_thread *thread)
{
    const ty_atmospheres *atmospheres = &marcher->media->atmospheres;
    ty_planets planets = {0};
    for (const ty_atmosphere *own = atmospheres->items; own < TY_END(*atmospheres); own++) {
        ty_medium_list thin = {0};
        const ty_medium *first = NULL;
        for (size_t i = 0; i < own->shells.count; i++) {
            const ty_medium *shell = own->shells.items[i];
            if (!is_thin(shell, thread))
                continue;
            TY_PUSH(thread->arena, thin) = shell;
            first = !first && ty_needs_radiance_cache(marcher, shell) ? shell : first;
        }
        if (first)
            TY_PUSH(thread->arena, planets) = make_planet(arena, marcher, thread, own, thin, first);
    }
    return planets;
}
