#include "render/multiscatter/radiance_cache.h"

#include "render/sky/sky_lookup.h"

/* The clear sky is interpolated along a part of a ray that rises by no more than the first of these
 * parts of the air's height, and is no longer than the second. */
static const double most_rise = 0.02, most_length = 0.25;

/* A normal whose part along a direction is less than this has no share in it worth reading. */
static const float least_facing = 0.01f;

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

static void read_diffuse_grid(const ty_radiance_source *self, const ty_radiance_query *query,
                              ty_ray_ratios *ratios, ty_float8 model[3])
{
    (void)ratios;
    model[0] = model[1] = model[2] = ty_diffuse_grid_read(
        ((const ty_volume_source *)self)->diffuse, TY_DIFFUSE_TO_EYE, query->nodes, query->wanted);
}

static void add_sky_sources(const ty_clear_sky *sky, const ty_nodes *points, ty_vec3 direction,
                            unsigned lanes, ty_rgba sums[TY_LANES])
{
    ty_sky_rays rays = ty_sky_rays_of(&sky->volume->air->layers, points, ty_vec8_vector(direction));
    ty_clear_sky_add_source(sky, &rays, lanes, sums);
}

/* Finds the ends of a part of the ray that begins with the panel. Returns false if the panel is too
 * long for that. */
static bool look_ahead(const ty_clear_sky *sky, const ty_radiance_query *query,
                       ty_ray_ratios *ratios)
{
    const ty_air_layers *layers = &sky->volume->air->layers;
    ty_vec3 start = ty_ray_at(query->ray, query->along.low);
    double rise = fabs(ty_dot(ty_unit(ty_sub(start, layers->centre)), query->ray->direction));
    double length = ty_range_width(layers->radii) * ty_min(most_rise / rise, most_length);
    if (length < ty_range_width(query->along))
        return false;
    length = ty_min(length, query->end - query->along.low);
    ty_nodes ends = *query->nodes;
    ty_nodes_set(&ends, 0, start);
    ty_nodes_set(&ends, 1, ty_step(start, query->ray->direction, length));
    ty_rgba values[TY_LANES] = {0};
    add_sky_sources(sky, &ends, query->ray->direction, 3, values);
    ratios->known = (ty_range){query->along.low, query->along.low + length};
    ratios->ends[0] = values[0], ratios->ends[1] = values[1];
    return true;
}

static void read_clear_sky(const ty_radiance_source *self, const ty_radiance_query *query,
                           ty_ray_ratios *ratios, ty_float8 model[3])
{
    const ty_clear_sky *sky =
        ((const ty_volume_source *)self)->cache->walk_scene.streams->clear_sky;
    if (query->along.high <= ratios->known.high || look_ahead(sky, query, ratios)) {
        double scale = 1 / ty_range_width(ratios->known);
        ty_float8 parts = (float)((query->along.low - ratios->known.low) * scale) +
                          query->rule->places * (float)(ty_range_width(query->along) * scale);
        for (int c = 0; c < 3; c++)
            model[c] = ratios->ends[0][c] + (ratios->ends[1][c] - ratios->ends[0][c]) * parts;
        return;
    }
    ty_rgba values[TY_LANES] = {0};
    add_sky_sources(sky, query->nodes, query->ray->direction, query->wanted, values);
    ty_vec8 all = ty_vec8_of_colors(values);
    for (int c = 0; c < 3; c++)
        model[c] = all.at[c];
}

/* A cell is two voxels wide. */
static ty_cell_widths cell_widths_of(const ty_radiance_cache *cache, const ty_volume *volume)
{
    const ty_voxel_grid *grid = volume->grid;
    float per_length =
        2 * volume->mean_density * ty_rgba_grey(ty_walk_medium_transport(volume->medium));
    double spread = cache->walk_scene.streams->scene->camera.pixel_spread;
    return (ty_cell_widths){per_length * (float)(grid->pixels * spread),
                            per_length * grid->levels.items[0].width,
                            per_length * grid->whole_width};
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
                               has_forward,
                               volume->grid ? cell_widths_of(cache, volume) : (ty_cell_widths){0}},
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
        if (share <= least_facing * least_facing)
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

/* The ratios along a row of pixels, each of which lies between two columns of cells. */
TY_INLINE ty_vec8 row_ratios(const ty_radiance_cache *cache, const ty_ratio_field *field, int x,
                             double y, ty_float8 knots)
{
    ty_float8 places =
        ((ty_float8){0, 1, 2, 3, 4, 5, 6, 7} + ((float)x + 0.5f)) * (float)cache->per_column - 0.5f;
    places = ty_float8_clamp(places, 0, (float)cache->width - 1);
    ty_vec8 sum = {0};
    for (int column = (int)places[0]; (float)column < places[TY_LANES - 1] + 1; column++) {
        ty_depth_profile profile;
        ty_vec8 own;
        cache->kernels->at(field, column + 0.5, y * cache->per_row, &profile);
        ty_depth_profile_at(&profile, knots, own.at);
        sum = ty_vec8_step(
            sum, own, ty_float8_max(1 - ty_float8_abs(places - (float)column), ty_float8_all(0)));
    }
    return sum;
}

static void add_to_block(const ty_radiance_cache *cache, const ty_pixel_block *block,
                         ty_block_mask pixels, const ty_block_colors *model, ty_block_colors *sums)
{
    const ty_ratio_group *group = &cache->groups[ty_ratio_group_number(TY_RECEIVER_SURFACE, false)];
    TY_EACH_ROW (row, pixels) {
        ty_int32x8 lanes = ty_mask_of(ty_block_row(pixels, row));
        ty_float8 knots = ty_depth_knots_at(&group->knots, block->lengths[row]);
        ty_vec8 ratio = {0};
        for (int i = 0; i < TY_NORMALS; i++) {
            ty_float8 part = block->normals[row].at[i / 2] * (i % 2 ? -1.f : 1.f);
            ty_float8 share = ty_float8_keep(lanes & (part > least_facing), part * part);
            if (ty_float8_nonzero(share))
                ratio = ty_vec8_step(
                    ratio,
                    row_ratios(cache, &group->fields[i], block->x, block->y + 0.5 + row, knots),
                    share);
        }
        sums->rows[row] =
            ty_vec8_add(sums->rows[row], ty_vec8_keep(lanes, ty_vec8_mul(ratio, model->rows[row])));
    }
}

const ty_radiance_cache_kernels TY_KERNEL(ty_radiance_cache_kernels) = {source_for, surface_ratio,
                                                                        add_to_block};
