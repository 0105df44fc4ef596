/* Reads the solved clear sky along eight rays at once. */
#ifndef TY_RENDER_SKY_SKY_LOOKUP_H
#define TY_RENDER_SKY_SKY_LOOKUP_H

#include "medium/quadrature.h"
#include "render/sky/clear_sky.h"

/* Where rays start, about the air's centre. */
typedef struct ty_sky_rays {
    ty_vec8 zenith, direction;
    ty_float8 height; /* Above the lowest ground. */
    ty_float8 mu;     /* The cosine of the direction's zenith angle. */
} ty_sky_rays;

TY_INLINE ty_sky_rays ty_sky_rays_of(const ty_air_layers *layers, const ty_nodes *points,
                                     ty_vec8 direction)
{
    double radii[TY_LANES];
    TY_VECTORISE
    for (int i = 0; i < TY_LANES; i++) {
        double x = points->x[i] - layers->centre.x, y = points->y[i] - layers->centre.y,
               z = points->z[i] - layers->centre.z;
        radii[i] = sqrt(x * x + y * y + z * z);
    }
    ty_float8 height = ty_float8_offsets(radii, layers->radii.low);
    ty_vec8 zenith = ty_vec8_scale(ty_nodes_from(points, layers->centre),
                                   1 / (height + (float)layers->radii.low));
    return (ty_sky_rays){zenith, direction, height, ty_vec8_dot(zenith, direction)};
}

/* The cosine of the horizon's zenith angle at their starts. */
TY_INLINE ty_float8 ty_sky_rays_horizon(const ty_air_layers *layers, const ty_sky_rays *rays)
{
    ty_float8 height = ty_float8_max(rays->height, ty_float8_all(0));
    float ground = (float)layers->radii.low;
    return -ty_float8_sqrt(height * (height + 2 * ground)) / (height + ground);
}

/* The rays that stay above the even ground. */
TY_INLINE ty_int32x8 ty_sky_rays_clear_ground(const ty_air_layers *layers, const ty_sky_rays *rays)
{
    return rays->mu >= ty_sky_rays_horizon(layers, rays);
}

/* ty_sky_level() in each lane. */
TY_INLINE ty_float8 ty_sky_levels(const ty_sky_layout *layout, ty_float8 height)
{
    ty_float8 level = {0};
    for (const ty_air_layer *own = layout->layers.items;
         own < layout->layers.items + layout->layers.count; own++)
        level += ty_float8_clamp((height - own->base) * own->per_height, 0, 1);
    return ty_float8_min(level, ty_float8_all((float)layout->layers.count - 1e-4f));
}

/* Adds the table's values for a sun, in the lanes whose bits are set. */
TY_INLINE void ty_sky_table_add(const ty_sky_table *table, const ty_sun *sun,
                                const ty_sky_rays *rays, unsigned lanes, ty_rgba sums[TY_LANES])
{
    const ty_sky_layout *layout = &table->layout;
    const ty_float8 least = ty_float8_all(1e-12f);
    ty_vec8 towards = ty_vec8_vector(sun->direction);
    ty_float8 up = ty_vec8_dot(rays->zenith, towards), mu = rays->mu;
    ty_float8 sine = ty_float8_sqrt(ty_float8_max(1 - mu * mu, least));
    ty_float8 cosine = (ty_vec8_dot(rays->direction, towards) - mu * up) /
                       (sine * ty_float8_sqrt(ty_float8_max(1 - up * up, least)));
    ty_float8 suns = ty_sky_axis_nodes(&layout->suns, up - layout->dusk);
    ty_float8 elevations = ty_sky_axis_nodes(&layout->elevations, mu / (1 + sine));
    ty_float8 azimuths = ty_sky_axis_nodes(&layout->azimuths,
                                           ty_float8_sqrt(ty_float8_clamp((1 - cosine) / 2, 0, 1)));
    ty_float8 levels = ty_sky_levels(layout, rays->height);
    ty_int32x8 sites = ty_float8_split(&levels) * layout->suns.count + ty_float8_split(&suns);
    ty_int32x8 ways =
        ty_float8_split(&elevations) * layout->azimuths.count + ty_float8_split(&azimuths);
    TY_EACH_LANE (i, lanes)
        sums[i] += sun->color *
                   ty_sky_table_at(table, (size_t)sites[i], (size_t)ways[i],
                                   (ty_sky_place){levels[i], suns[i], elevations[i], azimuths[i]});
}

/* Adds the radiance that the rays see, but for the suns' own beams. */
TY_INLINE void ty_clear_sky_add_radiance(const ty_clear_sky *sky, const ty_sky_rays *rays,
                                         unsigned lanes, ty_rgba sums[TY_LANES])
{
    for (const ty_sun *sun = sky->suns.items; sun < TY_END(sky->suns); sun++)
        ty_sky_table_add(&sun->solution.radiance, sun, rays, lanes, sums);
}

/* Adds what the air at their starts scatters of that back along them, for each unit of its
 * scattering. */
TY_INLINE void ty_clear_sky_add_source(const ty_clear_sky *sky, const ty_sky_rays *rays,
                                       unsigned lanes, ty_rgba sums[TY_LANES])
{
    for (const ty_sun *sun = sky->suns.items; sun < TY_END(sky->suns); sun++)
        ty_sky_table_add(&sun->solution.source, sun, rays, lanes, sums);
}

#endif
