#include "render/volumes/air.h"

/* Densities are sampled at this many heights, evenly in the square root. */
enum { SAMPLES = 2048 };

/* The layers that walks cross, and those from which the table of optical depths is summed. */
enum { WALK_LAYERS = 20, TABLE_LAYERS = 128 };

typedef struct profile {
    ty_range radii;
    ty_walk_media shells;
    ty_rgba *densities;         /* By sample and shell. */
    double change[SAMPLES + 1]; /* How much the air has changed below each sample, from 0 to 1. */
} profile;

static double radius_of(ty_range radii, double root)
{
    return ty_lerp(radii.low, radii.high, root * root);
}

static void sample_shell(profile *air, size_t number, ty_vec3 centre)
{
    const ty_medium *shell = air->shells.items[number]->medium;
    ty_range filled = ty_shell_radii(shell);
    for (int first = 0; first < SAMPLES; first += TY_LANES) {
        double radii[TY_LANES];
        ty_nodes nodes;
        ty_float8 values[3];
        for (int i = 0; i < TY_LANES; i++) {
            radii[i] = radius_of(air->radii, (first + i + 0.5) / SAMPLES);
            ty_nodes_set(&nodes, i, ty_add(centre, ty_vec(0, radii[i], 0)));
        }
        ty_medium_density(shell, &nodes, values);
        for (int i = 0; i < TY_LANES; i++)
            for (int c = 0; c < 3 && radii[i] > filled.low && radii[i] < filled.high; c++)
                air->densities[(size_t)(first + i) * air->shells.count + number][c] =
                    fmaxf(values[c][i], 0);
    }
}

static float rate_of(const ty_constituent *shell)
{
    return fmaxf(ty_rgba_peak(shell->medium->sigma_t), shell->medium->least_rate) *
           ty_rgba_peak(shell->density);
}

/* Half of the change is that of the rate's cube root, which still counts thin air, and half is that
 * of the height. */
static void measure_change(profile *air)
{
    double last = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        double rate = 0;
        for (size_t k = 0; k < air->shells.count; k++)
            rate += rate_of(
                &(ty_constituent){air->shells.items[k], air->densities[i * air->shells.count + k]});
        air->change[i + 1] = air->change[i] + (i > 0 ? fabs(cbrt(rate) - last) : 0);
        last = cbrt(rate);
    }
    double total = air->change[SAMPLES];
    for (int i = 1; i <= SAMPLES; i++) {
        double height = (double)i / SAMPLES;
        air->change[i] = total > 0 ? (air->change[i] / total + height) / 2 : height;
    }
}

/* The mean of the samples from `first` up to `end`. */
static ty_air_layer layer_of(ty_arena *arena, const profile *air, int first, int end)
{
    ty_constituent *shells = TY_NEW_ARRAY(arena, ty_constituent, air->shells.count);
    ty_air_layer layer = {radius_of(air->radii, (double)first / SAMPLES),
                          radius_of(air->radii, (double)end / SAMPLES), .shells = shells};
    layer.base = (float)(layer.bottom - air->radii.low);
    layer.per_height = (float)(1 / (layer.top - layer.bottom));
    for (size_t k = 0; k < air->shells.count; k++) {
        shells[k].medium = air->shells.items[k];
        for (int i = first; i < end; i++)
            shells[k].density += air->densities[(size_t)i * air->shells.count + k] *
                                 ((float)(2 * i + 1) / (float)(end * end - first * first));
        layer.sigma_t += shells[k].medium->sigma_t * shells[k].density;
        layer.rate += shells[k].medium->least_rate * ty_rgba_peak(shells[k].density);
    }
    layer.rate = fmaxf(layer.rate, ty_rgba_peak(layer.sigma_t));
    return layer;
}

ty_air_layers ty_air_layers_make(ty_arena *arena, const ty_atmosphere *atmosphere,
                                 ty_walk_media shells, int count)
{
    profile air = {atmosphere->radii, shells,
                   .densities = TY_NEW_ARRAY(arena, ty_rgba, SAMPLES * shells.count)};
    for (size_t k = 0; k < shells.count; k++)
        sample_shell(&air, k, atmosphere->centre);
    measure_change(&air);
    TY_LIST(ty_air_layer) layers = {0};
    for (int first = 0, end = 1; first < SAMPLES; first = end++) {
        double goal = (floor(air.change[first] * count) + 1) / count;
        while (end < SAMPLES && air.change[end] < goal)
            end++;
        TY_PUSH(arena, layers) = layer_of(arena, &air, first, end);
    }
    return (ty_air_layers){atmosphere->centre, air.radii, shells.count, layers.items,
                           (int)layers.count};
}

static void find_exit(const ty_air_layers *layers, ty_air_ray *ray)
{
    const ty_air_layer *layer = &layers->items[ray->layer];
    ray->descends = ray->descends && ray->layer > 0 && ray->miss < layer->bottom * layer->bottom;
    double radius = ray->descends ? layer->bottom : layer->top;
    double half_chord = sqrt(ty_max(radius * radius - ray->miss, 0));
    ray->until = ray->closest + (ray->descends ? -half_chord : half_chord);
}

ty_air_ray ty_air_ray_start(const ty_air_layers *layers, const ty_ray *ray, double t)
{
    ty_vec3 offset = ty_sub(layers->centre, ray->origin);
    double closest = ty_dot(offset, ray->direction);
    ty_vec3 aside = ty_step(offset, ray->direction, -closest);
    ty_air_ray own = {closest, ty_dot(aside, aside), .descends = t < closest};
    own.layer = ty_air_layer_at(layers, sqrt(own.miss + (t - closest) * (t - closest)));
    find_exit(layers, &own);
    return own;
}

void ty_air_ray_next(const ty_air_layers *layers, ty_air_ray *ray)
{
    ray->layer += ray->descends ? -1 : 1;
    if (ray->layer < layers->count)
        find_exit(layers, ray);
}

ty_rgba ty_air_depth_along(const ty_air_layers *layers, const ty_ray *ray, ty_range along)
{
    ty_rgba depth = {0};
    double t = along.low;
    for (ty_air_ray own = ty_air_ray_start(layers, ray, t);
         own.layer < layers->count && t < along.high; ty_air_ray_next(layers, &own)) {
        double end = ty_clamp(own.until, t, along.high);
        depth += layers->items[own.layer].sigma_t * (float)(end - t);
        t = end;
    }
    return depth;
}

typedef struct depth_table {
    const ty_air *air;
    ty_air_layers layers; /* Finer than the air's own. */
    ty_rgba *depths;
} depth_table;

static void fill_row(void *context, size_t row, ty_worker *worker)
{
    (void)worker;
    const depth_table *table = context;
    double radius = radius_of(table->layers.radii, (double)row / (TY_AIR_ROWS - 1));
    for (size_t column = 0; column < TY_AIR_COLUMNS; column++) {
        double mu = ty_lerp(ty_air_horizon(table->air, radius), 1,
                            pow((double)column / (TY_AIR_COLUMNS - 1), 2));
        ty_ray ray = {ty_add(table->layers.centre, ty_vec(0, radius, 0)),
                      ty_vec(sqrt(1 - mu * mu), mu, 0)};
        table->depths[row * TY_AIR_COLUMNS + column] =
            ty_air_depth_along(&table->layers, &ray, (ty_range){0, INFINITY});
    }
}

const ty_air *ty_air_make(ty_arena *arena, ty_pool *pool, const ty_atmosphere *atmosphere,
                          ty_walk_media shells)
{
    ty_air *air = TY_NEW(arena, ty_air);
    ty_rgba *depths = TY_NEW_ARRAY(arena, ty_rgba, (size_t)TY_AIR_ROWS * TY_AIR_COLUMNS);
    *air = (ty_air){ty_air_layers_make(arena, atmosphere, shells, WALK_LAYERS), .depths = depths};
    for (const ty_air_layer *own = air->layers.items; own < air->layers.items + air->layers.count;
         own++) {
        air->most_rate = fmaxf(air->most_rate, own->rate);
        air->zenith_depth += own->rate * (float)(own->top - own->bottom);
    }
    depth_table table = {air, ty_air_layers_make(arena, atmosphere, shells, TABLE_LAYERS), depths};
    ty_pool_run(pool, TY_AIR_ROWS, fill_row, &table);
    return air;
}

ty_rgba ty_air_depth_to_space(const ty_air *air, double radius, double mu)
{
    ty_float8 horizon = ty_float8_all((float)ty_air_horizon(air, radius));
    return ty_air_depth_at(air, ty_air_row(air, radius),
                           ty_air_columns(ty_float8_all((float)mu), horizon)[0]);
}
