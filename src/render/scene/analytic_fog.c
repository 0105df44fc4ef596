#include "render/scene/analytic_fog.h"

/* An optical depth that nothing is seen through. */
static const double opaque = 60;

/* The integral of exp(-falloff height) along a stretch of the ray. The exponents are combined,
 * since a long ray down from a great height would give 0 times infinity. */
static double height_column(const ty_analytic_fog *haze, const ty_ray *ray, ty_range along)
{
    double rate = haze->falloff * ray->direction.y, length = ty_range_width(along);
    double exponent = -haze->falloff * (ray->origin.y - haze->level) - rate * along.low;
    if (rate == 0)
        return exp(exponent + log(length));
    return exp(exponent + ty_max(-rate * length, 0)) * -expm1(-fabs(rate) * length) / fabs(rate);
}

static double linear_clearness(const ty_analytic_fog *haze, double distance)
{
    return distance >= haze->far ? 0 : ty_min((haze->far - distance) / (haze->far - haze->near), 1);
}

/* `travelled` is the length of the path before the ray. */
static double column_of(const ty_analytic_fog *haze, const ty_ray *ray, ty_range along,
                        double travelled)
{
    if (haze->kind == TY_ANALYTIC_FOG_LINEAR) {
        double left = linear_clearness(haze, travelled + along.high);
        return left > 0 ? log(linear_clearness(haze, travelled + along.low) / left) : INFINITY;
    }
    along.low = ty_max(along.low, haze->near - travelled);
    return along.low < along.high ? height_column(haze, ray, along) : 0;
}

/* Adds the hazes of the water, or the others, as one mixture behind the veil. */
static void cross(ty_segment_radiance *integral, const ty_scene *graph, const ty_segment *segment,
                  ty_range along, bool wet)
{
    ty_rgb depth = ty_rgb_all(0), color = ty_rgb_all(0);
    for (size_t i = 0; i < graph->analytic_fogs.count && along.low < along.high; i++) {
        const ty_analytic_fog *haze = &graph->analytic_fogs.items[i];
        if ((haze->kind == TY_ANALYTIC_FOG_WATER) != wet)
            continue;
        double column = column_of(haze, &segment->ray, along, segment->travelled);
        for (int c = 0; c < 3; c++) {
            float own = haze->extinction.at[c] > 0
                            ? (float)ty_min(haze->extinction.at[c] * column, opaque)
                            : 0;
            depth.at[c] += own;
            color.at[c] += own * haze->color.at[c];
        }
    }
    for (int c = 0; c < 3; c++) {
        if (!(depth.at[c] > 0))
            continue;
        float stopped = -expm1f(-depth.at[c]) * integral->transmittance.at[c];
        integral->radiance.at[c] += stopped * graph->settings.gain * color.at[c] / depth.at[c];
        integral->transmittance.at[c] -= stopped;
    }
}

ty_segment_radiance ty_analytic_fog_radiance(const ty_scene *graph, const ty_segment *segment,
                                             double distance)
{
    double level = -INFINITY;
    for (size_t i = 0; i < graph->analytic_fogs.count; i++)
        if (graph->analytic_fogs.items[i].kind == TY_ANALYTIC_FOG_WATER)
            level = ty_max(level, graph->analytic_fogs.items[i].level);
    const ty_ray *ray = &segment->ray;
    bool wet = ray->origin.y < level || (ray->origin.y == level && ray->direction.y < 0);
    double crossing = (level - ray->origin.y) / ray->direction.y;
    crossing = crossing > 0 ? ty_min(crossing, distance) : distance;
    ty_segment_radiance integral = {.transmittance = ty_rgb_all(1)};
    cross(&integral, graph, segment, (ty_range){0, crossing}, wet);
    cross(&integral, graph, segment, (ty_range){crossing, distance}, !wet);
    return integral;
}

/* The haze is averaged over the places that divide the light stopped by the media equally. */
ty_rgb ty_analytic_fog_over(const ty_scene *graph, const ty_segment *segment, ty_range along,
                            const ty_segment_radiance *before, const ty_segment_radiance *after)
{
    enum { PLACES = 4 };
    ty_rgb added = ty_rgb_sub(after->radiance, before->radiance), radiance = before->radiance;
    ty_rgb stopped = ty_rgb_sub(before->transmittance, after->transmittance);
    float opacity =
        (float)ty_clamp(ty_rgb_grey(stopped) / ty_rgb_grey(before->transmittance), 1e-3, 0.99999);
    for (int i = 0; i < PLACES; i++) {
        float part = log1pf(-opacity * ((float)i + 0.5f) / PLACES) / log1pf(-opacity);
        ty_segment_radiance haze =
            ty_analytic_fog_radiance(graph, segment, ty_lerp(along.low, along.high, part));
        radiance = ty_rgb_step(
            radiance,
            ty_rgb_add(ty_rgb_mul(added, haze.transmittance), ty_rgb_mul(stopped, haze.radiance)),
            1.f / PLACES);
    }
    return radiance;
}
