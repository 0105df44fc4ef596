#include "render/multiscatter/altitude_table.h"

#include "medium/transmittance_lut.h"

ty_range ty_altitude_table_radii(const ty_medium *medium)
{
    const ty_transmittance_lut *table = medium->profile->table;
    double outer = 1 / ty_length(table->to_ball.row[0]);
    return (ty_range){table->inner * outer, outer};
}

static double radius_at(ty_range radii, int level)
{
    return ty_lerp(radii.low, radii.high, pow((double)level / TY_STRATA, 2));
}

void ty_altitude_table_add(ty_altitude_table *strata, const ty_medium *medium, ty_range radii,
                           const ty_rule *rule)
{
    ty_reduced_coefficients stuff = ty_reduced_coefficients_of(medium);
    for (int level = 0; level < TY_STRATA; level++) {
        ty_range span = {radius_at(radii, level), radius_at(radii, level + 1)};
        ty_range filled = ty_range_overlap(span, ty_altitude_table_radii(medium));
        if (filled.low >= filled.high)
            continue;
        ty_nodes nodes;
        ty_float8 values[3];
        ty_rule_place(rule, &medium->profile->line, filled, &nodes);
        ty_medium_sample(medium, &nodes, values);
        ty_rgb density = ty_rgb_of(ty_rule_mean(rule, values[0]), ty_rule_mean(rule, values[1]),
                                   ty_rule_mean(rule, values[2]));
        double scale = ty_range_width(radii) * ty_range_width(filled) / ty_range_width(span);
        ty_reduced_coefficients_add(&strata->levels[level], &stuff,
                                    ty_rgba_with_grey(density) * (float)scale);
    }
}

typedef struct line {
    const ty_altitude_table *strata;
    double radius, cosine, sine;
} line;

static ty_atmosphere_sample sample_at(const line *path, double t)
{
    double up = path->radius + t * path->cosine, aside = t * path->sine;
    double radius = sqrt(up * up + aside * aside);
    return (ty_atmosphere_sample){(float)sqrt(ty_clamp(radius - path->strata->ground, 0, 0.99999)),
                                  (float)(up / radius), (float)(aside / radius)};
}

static void add_step(const line *path, double from, double to, ty_air_ray *ray)
{
    ty_air_step *step = &ray->steps[ray->count++];
    float length = (float)(to - from);
    step->middle = sample_at(path, (from + to) / 2);
    step->stuff = &path->strata->levels[(int)(step->middle.root * TY_STRATA)];
    step->seen = ray->passed * ty_mean_transmittance(step->stuff->sigma * length) * length;
    ray->passed *= ty_rgba_exp(-step->stuff->sigma * length);
    ray->drift += step->stuff->drift * length;
}

/* Steps are shortest at the start and at the lowest point. */
void ty_altitude_table_follow(const ty_altitude_table *strata, double height, double cosine,
                              ty_air_ray *ray)
{
    line path = {strata, strata->ground + height, cosine, sqrt(1 - cosine * cosine)};
    double closest = -path.radius * cosine, miss = pow(path.radius * path.sine, 2);
    double under = pow(strata->ground, 2) - miss;
    ray->count = 0;
    ray->grounded = cosine < 0 && under > 0;
    ray->passed = (ty_rgba){1, 1, 1, 1};
    ray->drift = ty_rgba_all(0);
    double lowest = ty_max(ray->grounded ? closest - sqrt(under) : closest, 0);
    double exit = closest + sqrt(ty_max(pow(strata->ground + 1, 2) - miss, 0));
    for (int i = 0; i < TY_STRETCH_STEPS && lowest > 0; i++) {
        double a = (double)i / TY_STRETCH_STEPS, b = (i + 1.0) / TY_STRETCH_STEPS;
        add_step(&path, lowest * a * a * (3 - 2 * a), lowest * b * b * (3 - 2 * b), ray);
    }
    for (int i = 0; i < TY_STRETCH_STEPS && !ray->grounded; i++) {
        double a = (double)i / TY_STRETCH_STEPS, b = (i + 1.0) / TY_STRETCH_STEPS;
        add_step(&path, ty_lerp(lowest, exit, a * a), ty_lerp(lowest, exit, b * b), ray);
    }
    ray->end = sample_at(&path, ray->grounded ? lowest : exit);
}
