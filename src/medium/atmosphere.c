#include "medium/atmosphere.h"

#include "base/random.h"
#include "medium/density_profile.h"
#include "medium/profile_fit.h"
#include "medium/transmittance_lut.h"
#include "scene/object.h"

enum { GROUND_RAYS = 64 };

/* A shell is no thicker than this part of its outer radius, or this if it is of even density. */
static const double thickest_shell = 0.5, thickest_even_shell = 0.1;

/* Returns false unless the container is a ball, or a ball with a concentric hole. */
static bool find_ball(const ty_container *container, ty_vec3 *centre, ty_range *radii)
{
    const ty_convex_bound *convex = container->convex;
    ty_sphere_bound outer, inner = {0};
    if (!convex || !ty_convex_sphere(&convex->body, &outer))
        return false;
    *centre = outer.centre;
    bool concentric =
        !convex->hole || (ty_convex_sphere(convex->hole, &inner) &&
                          ty_length(ty_sub(inner.centre, outer.centre)) < 1e-6 * outer.radius);
    *radii = (ty_range){inner.radius, outer.radius};
    return concentric;
}

ty_range ty_shell_radii(const ty_medium *medium)
{
    ty_vec3 centre;
    ty_range radii = {0};
    if (medium->profile)
        return ty_transmittance_lut_radii(medium->profile->table);
    find_ball(medium->container, &centre, &radii);
    return radii;
}

double ty_opaque_distance(const ty_solid *world, ty_probe *probe, const ty_ray *ray, ty_range along)
{
    ty_cast cast = {*ray, along, TY_OBJECT_NO_RADIOSITY | TY_OBJECT_LOOKS_LIKE};
    for (ty_hit hit; ty_solid_nearest(world, probe, &cast, &hit); cast.along.low = hit.distance)
        if (hit.leaf->label.opaque)
            return hit.distance;
    return INFINITY;
}

/* Sets the centre and radii of an atmosphere that is just this medium, if it could be one. */
static bool find_shell(const ty_medium *medium, ty_atmosphere *own)
{
    if (!medium->field) {
        bool is_ball = find_ball(medium->container, &own->centre, &own->radii);
        own->radii.low = ty_max(own->radii.low, (1 - thickest_even_shell) * own->radii.high);
        return is_ball;
    }
    if (!medium->profile || !medium->profile->radial)
        return false;
    for (int i = 0; i < 3; i++)
        if (fabs(ty_length(medium->profile->frame.forward.row[i]) - 1) > 1e-9)
            return false;
    own->centre = medium->profile->line.origin;
    own->radii = ty_shell_radii(medium);
    return ty_range_width(own->radii) < thickest_shell * own->radii.high;
}

const ty_atmosphere *ty_atmosphere_about(const ty_atmospheres *atmospheres, ty_vec3 centre,
                                         double radius)
{
    for (size_t i = 0; i < atmospheres->count; i++)
        if (ty_length(ty_sub(atmospheres->items[i].centre, centre)) < 1e-6 * radius)
            return &atmospheres->items[i];
    return NULL;
}

/* Looks down from the top of the shells, about the eye and as far aside as they are thick. Returns
 * false if there is mostly no ground. */
static bool find_ground(ty_arena *arena, ty_atmosphere *atmosphere,
                        const ty_sampling_context *sampling)
{
    ty_vec3 up = ty_unit(ty_sub(sampling->eye, atmosphere->centre));
    double top = atmosphere->radii.high, spread = ty_range_width(atmosphere->radii) / top;
    double reach = thickest_even_shell * top;
    for (size_t i = 0; i < atmosphere->shells.count; i++)
        reach = atmosphere->shells.items[i]->field ? thickest_shell * top : reach;
    ty_probe probe = {.arena = arena};
    ty_rng rng = ty_rng_seed(1);
    atmosphere->radii.low = INFINITY;
    for (int i = 0; i < GROUND_RAYS; i++) {
        ty_vec3 aside = ty_rng_direction(&rng);
        ty_vec3 zenith = ty_unit(ty_step(up, aside, spread * ty_rng_unit(&rng)));
        ty_ray ray = {ty_step(atmosphere->centre, zenith, top), ty_negate(zenith)};
        double distance = ty_opaque_distance(sampling->world, &probe, &ray, (ty_range){0, reach});
        if (isinf(distance))
            continue;
        atmosphere->radii.low = ty_min(atmosphere->radii.low, top - distance);
        ray.origin = ty_ray_at(&ray, distance * (1 - 1e-6));
        TY_PUSH(arena, atmosphere->ground) = ray;
    }
    return atmosphere->ground.count > GROUND_RAYS / 2;
}

static void combine_tables(ty_arena *arena, ty_pool *pool, ty_atmosphere *atmosphere,
                           const ty_sampling_context *sampling)
{
    ty_medium_list combined = {0};
    int channels = 0;
    for (size_t i = 0; i < atmosphere->shells.count; i++) {
        const ty_medium *shell = atmosphere->shells.items[i];
        if (!shell->attenuates || !shell->profile || !shell->profile->fills ||
            channels + shell->channels > TY_LUT_CHANNELS ||
            (combined.count > 0 && shell->container != combined.items[0]->container))
            continue;
        TY_PUSH(arena, combined) = shell;
        channels += shell->channels;
    }
    if (combined.count > 1)
        atmosphere->table =
            ty_transmittance_lut_combine(arena, pool, combined.items, combined.count, sampling);
    if (!atmosphere->table)
        return;
    atmosphere->in_table = combined;
    ty_density_profiles_share_layers(arena, combined.items, combined.count, sampling);
}

ty_atmospheres ty_atmospheres_find(ty_arena *arena, ty_pool *pool, ty_medium_list media,
                                   const ty_sampling_context *sampling)
{
    ty_atmospheres found = {0};
    for (size_t i = 0; i < media.count; i++) {
        const ty_medium *medium = media.items[i];
        ty_atmosphere own = {0};
        if (!find_shell(medium, &own))
            continue;
        const ty_atmosphere *known = ty_atmosphere_about(&found, own.centre, own.radii.high);
        size_t index = known ? (size_t)(known - found.items) : found.count;
        if (!known)
            TY_PUSH(arena, found) = own;
        found.items[index].radii = ty_range_join(found.items[index].radii, own.radii);
        TY_PUSH(arena, found.items[index].shells) = medium;
    }
    size_t kept = 0;
    for (size_t i = 0; i < found.count; i++)
        if (find_ground(arena, &found.items[i], sampling))
            found.items[kept++] = found.items[i];
    found.count = kept;
    for (size_t i = 0; i < found.count; i++)
        combine_tables(arena, pool, &found.items[i], sampling);
    return found;
}
