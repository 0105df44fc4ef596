#include "render/multiscatter/environment.h"

enum { ROWS = TY_ENVIRONMENT_ROWS, COLUMNS = TY_ENVIRONMENT_COLUMNS, BINS = TY_ENVIRONMENT_BINS };

/* A bin's neighbours each count this much in it, and so does the mean of all bins. */
static const float neighbour_weight = 0.2f;

/* This part of the rays is spread evenly. */
static const double even_rays = 0.4;

/* The angle about y, from x towards z, at which a column begins. */
static double column_angle(int column)
{
    double quadrants = column * 4.0 / COLUMNS,
           part = quadrants <= 2 ? quadrants - 1 : 3 - quadrants;
    double angle = atan2(part, 1 - fabs(part));
    return quadrants <= 2 ? angle : TY_PI - angle;
}

/* The part of the sphere that a bin covers. */
static double area_of(int bin)
{
    return (column_angle(bin % COLUMNS + 1) - column_angle(bin % COLUMNS)) / (2 * TY_PI * ROWS);
}

/* `across` and `up` run from 0 to 1 within the bin. */
static ty_vec3 direction_in(int bin, double across, double up)
{
    int row = bin / COLUMNS;
    double y = (row + up) * 2 / ROWS - 1, level = sqrt(1 - y * y);
    double angle = ty_lerp(column_angle(bin % COLUMNS), column_angle(bin % COLUMNS + 1), across);
    return ty_vec(level * cos(angle), y, level * sin(angle));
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
            means[bin][c] = sum[3] > 0 ? ty_maxf(sum[c] / sum[3], 0) : 0;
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

/* The bins' probabilities are laid end to end, and sampled at even steps. */
void ty_environment_rays(const ty_environment *environment, ty_environment_ray *rays, size_t count)
{

    double total = 0, target = 0.5;
    for (int bin = 0; bin < BINS; bin++)
        total += environment->arriving[bin] * area_of(bin);
    size_t made = 0;
    for (int bin = 0; bin < BINS; bin++) {
        double bright = total > 0 ? environment->arriving[bin] / total : 1;
        double density = ty_lerp(bright, 1, even_rays) * (double)count,
               due = density * area_of(bin);
        for (; target < due && made < count; target += 1, made++)
            rays[made] = (ty_environment_ray){
                direction_in(bin, target / due, fmod((double)made * TY_GOLDEN_RATIO, 1)),
                (float)(1 / density), bin};
        target -= due;
    }
}
