#include "render/multiscatter/radiance_cache.h"

/* The clear sky is read once for a panel that rises by less than the first of these parts of the
 * air's height, and is shorter than the second. */
static const double low_panel = 0.01, short_panel = 0.25;

static const ty_ratio_group *group_of(const ty_radiance_cache *cache, ty_receiver receiver,
                                      const ty_segment *segment)
{
    return &cache->groups[ty_ratio_group_number(receiver,
                                                segment->hidden & TY_OBJECT_NO_REFLECTION)];
}

static void find_ratios(const ty_radiance_source *self, const ty_segment *segment,
                        ty_ray_ratios *ratios)
{
    const ty_volume_source *own = (const ty_volume_source *)self;
    const ty_radiance_cache *cache = own->cache;
    const ty_ratio_group *group = group_of(cache, own->receiver, segment);
    ratios->knots = group->knots;
    for (int part = 0; part < TY_PARTS; part++)
        cache->kernels->at(&group->fields[part], segment->x * cache->per_column,
                           segment->y * cache->per_row, &ratios->parts[part]);
    if (!own->diffuse)
        return;
    ty_depth_profile deep, *diffuse = &ratios->parts[TY_DIFFUSE];
    cache->kernels->at(&group->fields[TY_DEEP], segment->x * cache->per_column,
                       segment->y * cache->per_row, &deep);
    for (int c = 0; c < 3; c++)
        diffuse->knots[c] = ty_float8_max(diffuse->knots[c] + deep.knots[c] - 1, ty_float8_all(0));
}

ty_rgba ty_diffuse_model(const ty_volume_source *own, const ty_ray *ray)
{
    if (own->diffuse)
        return ty_rgba_all(ty_diffuse_grid_to_eye(own->diffuse, ray->origin));
    return own->receiver == TY_RECEIVER_CLEAR_SKY
               ? ty_clear_sky_source(own->cache->walk_scene->clear_sky, ray)
               : ty_rgba_all(0);
}

static bool is_even_over(const ty_volume_source *own, const ty_nodes *nodes)
{
    if (own->receiver != TY_RECEIVER_CLEAR_SKY)
        return false;
    const ty_air_layers *air = &own->cache->walk_scene->clear_sky->volume->air->layers;
    ty_vec3 first = ty_nodes_get(nodes, 0), last = ty_nodes_get(nodes, TY_LANES - 1),
            run = ty_sub(last, first);
    double height = ty_range_width(air->radii),
           rise = ty_dot(run, ty_sub(first, air->centre)) / air->radii.low;
    return fabs(rise) < low_panel * height && ty_magnitude(run) < short_panel * height;
}

static void find_diffuse(const ty_radiance_source *self, const ty_nodes *nodes, unsigned wanted,
                         ty_vec3 direction, ty_float8 model[3])
{
    const ty_volume_source *own = (const ty_volume_source *)self;
    bool is_even = is_even_over(own, nodes);
    ty_rgba value =
        is_even ? ty_diffuse_model(own, &(ty_ray){ty_nodes_get(nodes, TY_LANES / 2), direction})
                : ty_rgba_all(0);
    for (int i = 0; i < TY_LANES; i++) {
        if (!is_even && wanted >> i & 1)
            value = ty_diffuse_model(own, &(ty_ray){ty_nodes_get(nodes, i), direction});
        for (int c = 0; c < 3; c++)
            model[c][i] = value[c];
    }
}

ty_volume_source ty_volume_source_make(const ty_radiance_cache *cache, const ty_volume *volume)
{
    const ty_clear_sky *sky = cache->walk_scene->clear_sky;
    ty_receiver receiver = volume->kind == TY_VOLUME_VOXELS ? TY_RECEIVER_VOXELS
                           : sky && volume == sky->volume   ? TY_RECEIVER_CLEAR_SKY
                                                            : TY_RECEIVER_PLAIN;
    bool has_forward =
        receiver == TY_RECEIVER_VOXELS && volume->medium->medium->delta.peak_fraction > 0;
    return (ty_volume_source){
        {find_ratios, receiver == TY_RECEIVER_PLAIN ? NULL : find_diffuse, has_forward},
        cache,
        .receiver = receiver};
}

ty_rgba ty_surface_ratio(const ty_radiance_cache *cache, const ty_segment *segment, ty_vec3 normal)
{
    const ty_ratio_group *group = group_of(cache, TY_RECEIVER_SURFACE, segment);
    float knot = ty_depth_knot(&group->knots, segment->travelled + segment->length);
    int first = (int)knot;
    ty_rgba sum = {0};
    for (int i = 0; i < TY_NORMALS; i++) {
        float share = ty_normal_share(normal, i);
        if (share == 0)
            continue;
        ty_depth_profile own;
        cache->kernels->at(&group->fields[i], segment->x * cache->per_column,
                           segment->y * cache->per_row, &own);
        for (int c = 0; c < 3; c++)
            sum[c] += share * (float)ty_lerp(own.knots[c][first], own.knots[c][first + 1],
                                             knot - (float)first);
    }
    return sum;
}
