#include "render/sky/sky_order.h"

#include <string.h>

#include "base/lanes.h"
#include "base/vec8.h"

/* Light that has crossed more optical depth than this counts as none. Smaller floats are slow. */
static const float opaque = 50;

/* A shell with no more than this share of the scattering is left out, for the same reason. */
static const float negligible = 1e-6f;

/* The pairs of a sun and an azimuth, along one ray. They are padded to whole packets. */
typedef struct gathering {
    const ty_sky_order *order;
    const ty_sky_layout *layout;
    size_t count, packets, row;
    ty_float8 *up, *ahead; /* The sun's direction at the start: upwards, and level along the ray. */
    ty_rgba *sums;

    /* The last order's sources at one step, by sun and azimuth, and their scales by sun. */
    ty_rgba *slice, *roots;
    ty_float8 *suns, *azimuths; /* Each pair's fractional nodes in those. */
} gathering;

TY_INLINE ty_float8 sun_up(const gathering *own, const ty_sky_step *step, size_t packet)
{
    return own->up[packet] * step->cosine + own->ahead[packet] * step->sine;
}

/* For eight zenith cosines of the sun. */
static ty_vec8 sunlight(const ty_air *air, double radius, ty_float8 mu)
{
    float horizon = (float)ty_air_horizon(air, radius);
    float row = ty_air_row(air, radius);
    ty_float8 columns = ty_air_columns(mu, ty_float8_all(horizon));
    ty_int32x8 lit = mu >= horizon;
    ty_rgba depths[TY_LANES] = {0};
    TY_EACH_LANE (lane, ty_mask_bits(lit))
        depths[lane] = ty_air_depth_at(air, row, columns[lane]);
    ty_vec8 light = ty_vec8_of_colors(depths);
    for (int c = 0; c < 3; c++)
        light.at[c] = ty_float8_keep(lit & (light.at[c] < opaque), ty_float8_exp(-light.at[c]));
    return light;
}

/* `phases` are by shell. */
static ty_vec8 first_order(const gathering *own, const ty_sky_ray *ray, size_t packet,
                           const ty_vec8 *phases)
{
    const ty_sky_problem *problem = own->order->problem;
    ty_float8 up = sun_up(own, &ray->ground, packet);
    ty_vec8 sum = ty_vec8_mul(sunlight(problem->air, own->layout->layers.radii.low, up),
                              ty_vec8_color(ray->ground.length * problem->albedo));
    sum = ty_vec8_scale(sum, ty_float8_max(up, ty_float8_all(0)));
    for (const ty_sky_step *step = ray->steps.items; step < TY_END(ray->steps); step++) {
        ty_vec8 scattered = {0};
        for (size_t i = 0; i < own->layout->layers.shell_count; i++)
            scattered = ty_vec8_add(
                scattered,
                ty_vec8_mul(phases[i], ty_vec8_color(ty_shell_scattering(&step->layer->shells[i]) *
                                                     step->length)));
        sum = ty_vec8_add(sum, ty_vec8_mul(scattered, sunlight(problem->air, step->radius,
                                                               sun_up(own, step, packet))));
    }
    return sum;
}

/* The place of a pair's values among those of its level. */
static size_t place_of(const gathering *own, size_t elevation, size_t pair)
{
    return pair / own->row * ty_sky_directions(own->layout) + elevation * own->row +
           pair % own->row;
}

/* Sunlight that the air or the ground has scattered once. `phases` has room for each shell. */
static void gather_sunlight(const gathering *own, const ty_sky_ray *ray, size_t elevation,
                            ty_vec8 *phases)
{
    size_t shells = own->layout->layers.shell_count;
    for (size_t first = 0; first < own->count; first += TY_LANES) {
        for (unsigned lane = 0; lane < TY_LANES && first + lane < own->count; lane++)
            for (size_t i = 0; i < shells; i++)
                ty_vec8_set_color(
                    &phases[i], lane,
                    own->order->sun_phase[place_of(own, elevation, first + lane) * shells + i]);
        ty_vec8 sum = first_order(own, ray, first / TY_LANES, phases);
        for (unsigned lane = 0; lane < TY_LANES; lane++)
            own->sums[first + lane] = ty_vec8_color_at(&sum, lane);
    }
}

/* Interpolates the sources at a step's level and elevation, times what it scatters. */
static void cut_slice(const gathering *own, const ty_sky_step *step)
{
    const ty_sky_table *table = own->order->sources;
    size_t level = (size_t)step->place.level, elevation = (size_t)step->place.elevation;
    float up = step->place.level - (float)level, down = step->place.elevation - (float)elevation;
    size_t suns = (size_t)own->layout->suns.count, directions = ty_sky_directions(own->layout),
           row = own->row;
    ty_float8 scattered = ty_rgba_twice(step->scattered);
    for (size_t sun = 0, site = level * suns; sun < suns; sun++, site++) {
        const ty_rgba *below = table->values + site * directions + elevation * row,
                      *above = below + suns * directions;
        for (size_t next = 0; next < row; next += 2) {
            size_t i = next + 1 < row ? next : row - 2;
            ty_float8 low = ty_sky_blend(below + i, row, down),
                      high = ty_sky_blend(above + i, row, down);
            ty_float8 both = (low + (high - low) * up) * scattered;
            memcpy(own->slice + sun * row + i, &both, sizeof both);
        }
        own->roots[sun] = ty_rgba_lerp(table->roots[site], table->roots[site + suns], up);
    }
}

static void place_suns(const gathering *own, const ty_sky_step *step)
{
    for (size_t i = 0; i < own->packets; i++) {
        ty_float8 up = sun_up(own, step, i),
                  ahead = own->ahead[i] * step->cosine - own->up[i] * step->sine;
        ty_float8 cosine =
            ahead / ty_float8_sqrt(ty_float8_max(1 - up * up, ty_float8_all(1e-12f)));
        own->suns[i] = ty_sky_axis_nodes(&own->layout->suns, up - own->layout->dusk);
        own->azimuths[i] = ty_sky_axis_nodes(
            &own->layout->azimuths, ty_float8_sqrt(ty_float8_clamp((1 - cosine) / 2, 0, 1)));
    }
}

TY_INLINE ty_rgba fourth_power_at(const ty_rgba *roots, float node)
{
    int first = (int)node;
    ty_rgba root = ty_rgba_lerp(roots[first], roots[first + 1], node - (float)first);
    return (root * root) * (root * root);
}

static void add_step(gathering own)
{
    const float *suns = (const float *)own.suns, *azimuths = (const float *)own.azimuths;
    for (size_t i = 0; i < own.count; i++) {
        int sun = (int)suns[i], azimuth = (int)azimuths[i];
        const ty_rgba *first = own.slice + (size_t)sun * own.row + (size_t)azimuth;
        ty_float8 pair = ty_sky_blend(first, own.row, suns[i] - (float)sun);
        own.sums[i] += ty_rgba_pair_lerp(pair, azimuths[i] - (float)azimuth) *
                       fourth_power_at(own.roots, suns[i]);
    }
}

static void gather_last_order(const gathering *own, const ty_sky_ray *ray)
{
    place_suns(own, &ray->ground);
    for (size_t i = 0; i < own->count; i++)
        own->sums[i] = ray->ground.length *
                       fourth_power_at(own->order->ground, own->suns[i / TY_LANES][i % TY_LANES]);
    ty_sky_steps steps = own->order->takes_long_steps ? ray->long_steps : ray->steps;
    for (const ty_sky_step *step = steps.items; step < TY_END(steps); step++) {
        cut_slice(own, step);
        place_suns(own, step);
        add_step(*own);
    }
}

static gathering gathering_for(const ty_sky_order *order, ty_arena *scratch)
{
    const ty_sky_layout *layout = &order->problem->layout;
    size_t row = (size_t)layout->azimuths.count, count = (size_t)layout->suns.count * row,
           packets = ty_parts_for(count, TY_LANES);
    gathering own = {order,
                     layout,
                     count,
                     packets,
                     row,
                     TY_NEW_ARRAY(scratch, ty_float8, packets),
                     TY_NEW_ARRAY(scratch, ty_float8, packets),
                     TY_NEW_ARRAY(scratch, ty_rgba, packets * TY_LANES),
                     TY_NEW_ARRAY(scratch, ty_rgba, count),
                     TY_NEW_ARRAY(scratch, ty_rgba, count / row),
                     TY_NEW_ARRAY(scratch, ty_float8, packets),
                     TY_NEW_ARRAY(scratch, ty_float8, packets)};
    for (size_t i = 0; i < count; i++) {
        float up = ty_sky_sun_cosine(layout, i / row),
              half_sine = ty_sky_axis_value(&layout->azimuths, (float)(i % row));
        own.up[i / TY_LANES][i % TY_LANES] = up;
        own.ahead[i / TY_LANES][i % TY_LANES] =
            sqrtf(1 - up * up) * (1 - 2 * half_sine * half_sine);
    }
    return own;
}

static void gather(const ty_sky_order *order, const ty_sky_ray *rays, ty_rgba *radiance,
                   ty_arena *scratch)
{
    gathering own = gathering_for(order, scratch);
    ty_vec8 *phases = TY_NEW_ARRAY(scratch, ty_vec8, own.layout->layers.shell_count);
    for (size_t elevation = 0; elevation < (size_t)own.layout->elevations.count; elevation++) {
        if (order->sources)
            gather_last_order(&own, &rays[elevation]);
        else
            gather_sunlight(&own, &rays[elevation], elevation, phases);
        for (size_t i = 0; i < own.count; i++)
            radiance[place_of(&own, elevation, i)] = own.sums[i];
    }
}

/* As much of a block of sources as a register holds. */
typedef TY_VECTOR(float, 2 * TY_DOUBLES) block_part;
enum { BLOCK_PARTS = TY_SKY_BLOCK * sizeof(float) / sizeof(block_part), SUNS_AT_ONCE = 4 };

/* A block's matrix at a level, where the shells mix as they do in the layers on both sides. */
static void mix_matrices(const ty_sky_order *order, size_t block, size_t level, size_t channel,
                         block_part *mixed)
{
    const ty_sky_layout *layout = &order->problem->layout;
    const ty_air_layers *layers = &layout->layers;
    const ty_air_layer *below = &layers->items[level > 0 ? level - 1 : 0];
    const ty_air_layer *above = &layers->items[level < (size_t)layers->count ? level : level - 1];
    ty_rgba total =
        ty_layer_scattering(layers, below) + ty_layer_scattering(layers, above) + 1e-30f;
    size_t count = ty_sky_directions(layout) * BLOCK_PARTS;
    memset(mixed, 0, count * sizeof *mixed);
    for (size_t k = 0; k < layers->shell_count; k++) {
        float share =
            ((ty_shell_scattering(&below->shells[k]) + ty_shell_scattering(&above->shells[k])) /
             total)[channel];
        const block_part *own =
            (const block_part *)(order->matrices + ty_sky_matrix_start(layout, block, k, channel));
        for (size_t i = 0; i < count && share > negligible; i++)
            mixed[i] += share * own[i];
    }
}

/* Multiplies a block's matrix by one channel of the radiance of a few suns. */
TY_INLINE void multiply(const block_part *matrix, size_t count,
                        const float *const radiance[SUNS_AT_ONCE],
                        float products[SUNS_AT_ONCE][TY_SKY_BLOCK])
{
    for (size_t part = 0; part < BLOCK_PARTS; part++) {
        block_part sums[SUNS_AT_ONCE] = {0};
        for (size_t i = 0; i < count; i++) {
            TY_UNROLLED
            for (size_t k = 0; k < SUNS_AT_ONCE; k++)
                sums[k] += matrix[i * BLOCK_PARTS + part] * radiance[k][4 * i];
        }
        TY_UNROLLED
        for (size_t k = 0; k < SUNS_AT_ONCE; k++)
            memcpy(&products[k][part * TY_SKY_BLOCK / BLOCK_PARTS], &sums[k], sizeof *sums);
    }
}

/* `radiance` and `source` are a level's. */
static void scatter_channel(const ty_sky_layout *layout, const block_part *matrix, size_t block,
                            size_t channel, const ty_rgba *radiance, ty_rgba *source)
{
    size_t count = ty_sky_directions(layout), suns = (size_t)layout->suns.count,
           first = block * TY_SKY_BLOCK;
    for (size_t sun = 0; sun < suns; sun += SUNS_AT_ONCE) {
        const float *own[SUNS_AT_ONCE];
        float products[SUNS_AT_ONCE][TY_SKY_BLOCK];
        for (size_t k = 0; k < SUNS_AT_ONCE; k++)
            own[k] = (const float *)(radiance + (sun + k < suns ? sun + k : sun) * count) + channel;
        multiply(matrix, count, own, products);
        for (size_t k = 0; k < SUNS_AT_ONCE && sun + k < suns; k++)
            for (size_t i = 0; i < TY_SKY_BLOCK && first + i < count; i++)
                source[(sun + k) * count + first + i][channel] = products[k][i];
    }
}

static void scatter(const ty_sky_order *order, size_t block, const ty_rgba *radiance,
                    ty_rgba *source, ty_arena *scratch)
{
    const ty_sky_layout *layout = &order->problem->layout;
    size_t count = ty_sky_directions(layout), stride = count * (size_t)layout->suns.count;
    block_part *matrix = TY_NEW_ARRAY(scratch, block_part, count * BLOCK_PARTS);
    for (size_t level = 0; level <= (size_t)layout->layers.count; level++)
        for (size_t channel = 0; channel < 3; channel++) {
            mix_matrices(order, block, level, channel, matrix);
            scatter_channel(layout, matrix, block, channel, radiance + level * stride,
                            source + level * stride);
        }
}

const ty_sky_order_kernels TY_KERNEL(ty_sky_order_kernels) = {gather, scatter};
