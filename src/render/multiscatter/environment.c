#include "render/multiscatter/environment.h"

enum { ROWS = TY_ENVIRONMENT_ROWS, COLUMNS = TY_ENVIRONMENT_COLUMNS, BINS = TY_ENVIRONMENT_BINS };

/* A bin's neighbours each count this much in it, and so does the mean of all bins. */
static const float neighbour_weight = 0.2f;

/* This part of the rays is spread evenly. */
static const double even_rays = 0.4;

ty_outlook ty_outlook_along(ty_walker *walker, const ty_ray *ray)
{
    const float opaque = 6;
    ty_flight *flight = &walker->flight;
    double distance =
        ty_opaque_distance(walker->shared->scene->world, &flight->probe, ray, INFINITY);
    if (isinf(distance))
        return (ty_outlook){INFINITY, 1};
    flight->ray = *ray;
    flight->width = 0;
    ty_flight_begin(flight, distance, TY_HIDDEN_FROM_INDIRECT);
    return (ty_outlook){distance, -expm1f(-ty_flight_depth(flight, distance, opaque))};
}

static int bin_of(ty_vec3 direction)
{
    int row = (int)ty_clamp((direction.y + 1) / 2 * ROWS, 0, ROWS - 1);
    double turn = atan2f((float)direction.z, (float)direction.x) / (2 * TY_PI) + 0.5;
    return row * COLUMNS + (int)ty_clamp(turn * COLUMNS, 0, COLUMNS - 1);
}

/* `across` and `up` run from 0 to 1 within the bin. */
static ty_vec3 direction_in(int bin, double across, double up)
{
    int row = bin / COLUMNS;
    double y = (row + up) * 2 / ROWS - 1, level = sqrt(1 - y * y);
    double angle = 2 * TY_PI * ((bin % COLUMNS + across) / COLUMNS - 0.5);
    return ty_vec(level * cos(angle), y, level * sin(angle));
}

void ty_environment_add(ty_environment *sums, ty_vec3 direction, ty_outlook outlook,
                        ty_rgba radiance)
{
    (isinf(outlook.distance) ? sums->open : sums->blocked)[bin_of(direction)] +=
        ty_rgba_with_transparency(radiance, outlook.opacity);
    sums->arriving[bin_of(direction)] += 1;
}

static void find_means(const ty_rgba sums[BINS], ty_rgba means[BINS])
{
    ty_rgba all = {0};
    for (int bin = 0; bin < BINS; bin++)
        all += sums[bin] / BINS;
    for (int bin = 0; bin < BINS; bin++) {
        ty_rgba sum = sums[bin] + all * neighbour_weight;
        for (int i = 0; i < 9; i++) {
            int row = bin / COLUMNS + i / 3 - 1, column = (bin + i % 3 - 1 + COLUMNS) % COLUMNS;
            if (row >= 0 && row < ROWS)
                sum += sums[row * COLUMNS + column] * neighbour_weight;
        }
        for (int c = 0; c < 3; c++)
            means[bin][c] = sum[3] > 0 ? fmaxf(sum[c] / sum[3], 0) : 0;
    }
}

ty_environment ty_environment_of(const ty_environment *sums, size_t count)
{
    ty_environment total = {0}, means = {0};
    for (size_t i = 0; i < count; i++)
        for (int bin = 0; bin < BINS; bin++) {
            total.open[bin] += sums[i].open[bin];
            total.blocked[bin] += sums[i].blocked[bin];
            total.arriving[bin] += sums[i].arriving[bin];
        }
    find_means(total.open, means.open);
    find_means(total.blocked, means.blocked);
    ty_rgba arriving[BINS];
    for (int bin = 0; bin < BINS; bin++)
        total.open[bin][3] = total.arriving[bin];
    find_means(total.open, arriving);
    for (int bin = 0; bin < BINS; bin++)
        means.arriving[bin] = ty_rgba_norm(ty_rgba_with_transparency(arriving[bin], 0));
    return means;
}

ty_rgba ty_environment_radiance(const ty_environment *environment, ty_vec3 direction,
                                ty_outlook outlook)
{
    return (isinf(outlook.distance) ? environment->open : environment->blocked)[bin_of(direction)] *
           outlook.opacity;
}

/* The bins' probabilities are laid end to end, and sampled at even steps. */
void ty_environment_rays(const ty_environment *environment, ty_environment_ray *rays, size_t count)
{
    const double golden_ratio = 0.6180339887498949;
    double total = 0, target = 0.5;
    for (int bin = 0; bin < BINS; bin++)
        total += environment->arriving[bin];
    size_t made = 0;
    for (int bin = 0; bin < BINS; bin++) {
        double bright = total > 0 ? environment->arriving[bin] / total : 1.0 / BINS;
        double due = ty_lerp(bright, 1.0 / BINS, even_rays) * (double)count;
        for (; target < due && made < count; target += 1, made++)
            rays[made] = (ty_environment_ray){
                direction_in(bin, target / due, fmod((double)made * golden_ratio, 1)),
                (float)(1 / (BINS * due))};
        target -= due;
    }
}
