#include "render/multiscatter/altitude_table.h"

#include "medium/density_profile.h"

static double radius_at(ty_range radii, int level)
{
    return ty_lerp(radii.low, radii.high, pow((double)level / TY_ALTITUDE_LEVELS, 2));
}

void ty_altitude_table_add(ty_altitude_table *altitudes, const ty_medium *medium, ty_range radii,
                           const ty_rule *rule)
{
    ty_reduced_coefficients reduced = ty_reduced_coefficients_of(medium);
    for (int level = 0; level < TY_ALTITUDE_LEVELS; level++) {
        ty_range span = {radius_at(radii, level), radius_at(radii, level + 1)};
        ty_range filled = ty_range_overlap(span, ty_shell_radii(medium));
        if (filled.low >= filled.high)
            continue;
        ty_nodes nodes;
        ty_float8 values[3];
        ty_rule_place(rule, &medium->profile->line, filled, &nodes);
        ty_medium_density(medium, &nodes, values);
        ty_rgb density = ty_rgb_of(ty_rule_mean(rule, values[0]), ty_rule_mean(rule, values[1]),
                                   ty_rule_mean(rule, values[2]));
        double scale = ty_range_width(radii) * ty_range_width(filled) / ty_range_width(span);
        ty_reduced_coefficients_add(&altitudes->levels[level], &reduced,
                                    ty_rgba_with_grey(density) * (float)scale);
    }
}

typedef struct line {
    const ty_altitude_table *altitudes;
    double radius, cosine, sine;
} line;

static ty_atmosphere_sample sample_at(const line *path, double t)
{
    double up = path->radius + t * path->cosine, across = t * path->sine;
    double radius = sqrt(up * up + across * across);
    return (ty_atmosphere_sample){
        (float)sqrt(ty_clamp(radius - path->altitudes->ground, 0, 0.99999)), (float)(up / radius),
        (float)(across / radius)};
}

static void add_step(const line *path, double from, double to, ty_atmosphere_ray *ray)
{
    ty_atmosphere_step *step = &ray->steps[ray->count++];
    float length = (float)(to - from);
    step->middle = sample_at(path, (from + to) / 2);
    step->reduced = &path->altitudes->levels[(int)(step->middle.sqrt_height * TY_ALTITUDE_LEVELS)];
    step->transmittance_integral =
        ray->transmittance * ty_mean_transmittance(step->reduced->sigma_t * length) * length;
    ray->transmittance *= ty_rgba_exp(-step->reduced->sigma_t * length);
    ray->tau_forward += step->reduced->sigma_forward * length;
}

/* Steps are shortest at the start and at the lowest point. */
void ty_altitude_table_trace(const ty_altitude_table *altitudes, double height, double cosine,
                             ty_atmosphere_ray *ray)
{
    line path = {altitudes, altitudes->ground + height, cosine, sqrt(1 - cosine * cosine)};
    double closest = -path.radius * cosine, closest_radius2 = pow(path.radius * path.sine, 2);
    double discriminant = pow(altitudes->ground, 2) - closest_radius2;
    ray->count = 0;
    ray->hits_ground = cosine < 0 && discriminant > 0;
    ray->transmittance = (ty_rgba){1, 1, 1, 1};
    ray->tau_forward = ty_rgba_all(0);
    double lowest = ty_max(ray->hits_ground ? closest - sqrt(discriminant) : closest, 0);
    double exit = closest + sqrt(ty_max(pow(altitudes->ground + 1, 2) - closest_radius2, 0));
    for (int i = 0; i < TY_ATMOSPHERE_STEPS && lowest > 0; i++) {
        double a = (double)i / TY_ATMOSPHERE_STEPS, b = (i + 1.0) / TY_ATMOSPHERE_STEPS;
        add_step(&path, lowest * a * a * (3 - 2 * a), lowest * b * b * (3 - 2 * b), ray);
    }
    for (int i = 0; i < TY_ATMOSPHERE_STEPS && !ray->hits_ground; i++) {
        double a = (double)i / TY_ATMOSPHERE_STEPS, b = (i + 1.0) / TY_ATMOSPHERE_STEPS;
        add_step(&path, ty_lerp(lowest, exit, a * a), ty_lerp(lowest, exit, b * b), ray);
    }
    ray->end = sample_at(&path, ray->hits_ground ? lowest : exit);
}
