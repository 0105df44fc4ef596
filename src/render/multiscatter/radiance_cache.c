#include "render/multiscatter/radiance_cache.h"

#include "render/sky/sky_lookup.h"

/* The clear sky is read once for a panel that rises by less than the first of these parts of the
 * air's height, and is shorter than the second. */
static const float low_panel = 0.01f, short_panel = 0.25f;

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

static void read_diffuse_grid(const ty_radiance_source *self, const ty_nodes *nodes,
                              unsigned wanted, ty_vec3 direction, ty_float8 model[3])
{
    (void)direction;
    model[0] = model[1] = model[2] = ty_diffuse_grid_read(((const ty_volume_source *)self)->diffuse,
                                                          TY_DIFFUSE_TO_EYE, nodes, wanted);
}

static void read_clear_sky(const ty_radiance_source *self, const ty_nodes *nodes, unsigned wanted,
                           ty_vec3 direction, ty_float8 model[3])
{
    const ty_clear_sky *sky =
        ((const ty_volume_source *)self)->cache->walk_scene.streams->clear_sky;
    const ty_air_layers *layers = &sky->volume->air->layers;
    ty_sky_rays rays = ty_sky_rays_of(layers, nodes, ty_vec8_vector(direction));
    float height = (float)ty_range_width(layers->radii);
    bool is_even = fabsf(rays.height[TY_LANES - 1] - rays.height[0]) < low_panel * height &&
                   ty_magnitude(ty_sub(ty_nodes_get(nodes, TY_LANES - 1), ty_nodes_get(nodes, 0))) <
                       short_panel * height;
    ty_rgba values[TY_LANES] = {0};
    ty_clear_sky_add_source(sky, &rays, is_even ? 1u << TY_LANES / 2 : wanted, values);
    for (int c = 0; c < 3; c++) {
        model[c] = ty_float8_all(values[TY_LANES / 2][c]);
        for (int i = 0; i < TY_LANES && !is_even; i++)
            model[c][i] = values[i][c];
    }
}

static ty_volume_source source_for(const ty_radiance_cache *cache, const ty_volume *volume)
{
    const ty_clear_sky *sky = cache->walk_scene.streams->clear_sky;

    ty_receiver receiver = volume->kind == TY_VOLUME_VOXELS ? TY_RECEIVER_VOXELS
                           : sky && volume == sky->volume   ? TY_RECEIVER_CLEAR_SKY
                                                            : TY_RECEIVER_PLAIN;
    bool has_forward =
        receiver == TY_RECEIVER_VOXELS && volume->medium->medium->delta.peak_fraction > 0;
    return (ty_volume_source){{find_ratios,
                               receiver == TY_RECEIVER_PLAIN ? NULL
                               : volume->grid                ? read_diffuse_grid
                                                             : read_clear_sky,
                               has_forward},
                              cache,
                              .receiver = receiver};
}

static ty_rgba surface_ratio(const ty_radiance_cache *cache, const ty_segment *segment,
                             ty_vec3 normal)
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

const ty_radiance_cache_kernels TY_KERNEL(ty_radiance_cache_kernels) = {source_for, surface_ratio};
