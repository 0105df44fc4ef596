#include "render/surface/facets.h"

/* In steradians. Every light makes glints as if it were this large. */
static const float sun_solid_angle = 6.8e-5f;

ty_facet_frame ty_facet_frame_of(ty_vec3 direction, ty_vec3 normal)
{
    double cosine = -ty_dot(direction, normal);
    ty_vec3 level = ty_negate(ty_step(direction, normal, cosine));
    double sine = ty_length(level);
    ty_vec3 ahead = sine > 1e-6 ? ty_scale(level, 1 / sine) : ty_perpendicular(normal);
    return (ty_facet_frame){ahead, ty_cross(normal, ahead), normal, (float)ty_max(cosine, 1e-6),
                            (float)sine};
}

ty_vec3 ty_facet_reflection(const ty_facet_frame *frame, float ahead, float aside)
{
    double twice = 2.0 * (frame->cosine + frame->sine * ahead) /
                   (1 + (double)ahead * ahead + (double)aside * aside);
    ty_vec3 level =
        ty_step(ty_scale(frame->ahead, twice * ahead - frame->sine), frame->aside, twice * aside);
    return ty_unit(ty_step(level, frame->up, ty_max(fabs(twice - frame->cosine), 1e-6)));
}

/* Fresnel's reflectance of a dielectric, for unpolarised light. */
static ty_float8 fresnel(ty_float8 cosine, float ratio)
{
    ty_float8 g =
        ty_float8_sqrt(ty_float8_max(ratio * ratio - 1 + cosine * cosine, ty_float8_all(1e-12f)));
    ty_float8 s = (g - cosine) / (g + cosine);
    ty_float8 p = (cosine * (g + cosine) - 1) / (cosine * (g - cosine) + 1 + 1e-6f);
    return ty_float8_clamp(0.5f * s * s * (1 + p * p), 0, 1);
}

/* Of a standard normal number that is cut off below -limit: the probability of the rest, and the
 * density at the limit. Far into the tail both would underflow, so the limit is clamped. */
typedef struct truncated_normal {
    float limit, probability, density;
} truncated_normal;

static truncated_normal truncated_at(float limit)
{
    if (limit > 5)
        return (truncated_normal){limit, 1, 0};
    limit = ty_maxf(limit, -4);
    return (truncated_normal){limit, 0.5f * erfcf(-limit * (float)sqrt(0.5)),
                              expf(-0.5f * limit * limit) * (float)(1 / sqrt(2 * TY_PI))};
}

/* The mean of max(x, 0) for a normal x. */
static float positive_mean(float mean, float variance)
{
    float deviation = sqrtf(variance) + 1e-12f;
    truncated_normal cut = truncated_at(mean / deviation);
    return deviation * (cut.limit * cut.probability + cut.density);
}

/* A facet is seen in proportion to max(0, cosine + sine * slope). */
ty_moments ty_visible_slopes(const ty_facet_frame *frame, ty_moments all)
{
    float deviation = sqrtf(all.variance);
    truncated_normal cut =
        truncated_at((frame->cosine + frame->sine * all.mean) / (frame->sine * deviation + 1e-12f));
    float area = cut.limit * cut.probability + cut.density, shift = cut.probability / area;
    return (ty_moments){all.mean + deviation * shift,
                        all.variance * ty_maxf(1 + cut.density / area - shift * shift, 0.01f)};
}

/* Quantiles of Tukey's lambda distribution, where it is within 1% of the standard normal one, and
 * their derivatives up to a factor. */
static ty_float8 normal_quantiles(ty_float8 unit, ty_float8 *derivative)
{
    unit = ty_float8_clamp(unit, 1e-4f, 1 - 1e-4f);
    ty_float8 below = ty_float8_pow(unit, 0.14f), above = ty_float8_pow(1 - unit, 0.14f);
    *derivative = below / unit + above / (1 - unit);
    return 4.91f * (below - above);
}

ty_facet_samples ty_facets_sample(const ty_facets *facets, float first_offset, float second_offset)
{
    const ty_float8 strata = {0, 1, 2, 3, 4, 5, 6, 7}, shuffled = {3, 6, 0, 5, 2, 7, 1, 4};
    const ty_facet_frame *frame = &facets->frame;
    ty_slope_covariance own = facets->unresolved;
    ty_moments visible = ty_visible_slopes(frame, (ty_moments){facets->mean[0], own.ahead});
    ty_float8 derivative;
    ty_float8 second = normal_quantiles((shuffled + second_offset) / TY_LANES, &derivative);
    ty_float8 first = normal_quantiles((strata + first_offset) / TY_LANES, &derivative);

    /* Cornish and Fisher's expansion follows the skewness, which reaches that of Rayleigh's
     * distribution at the horizon. The weights make up for what is left. */
    const float rayleigh = 0.63f;
    float narrowing = 1 - visible.variance / own.ahead;
    float skewness = ty_minf(1.94f * narrowing * narrowing, rayleigh);
    derivative *= 1 + skewness / 3 * first;
    first += skewness / 6 * (first * first - 1);

    /* Facets that lean away mirror the most, so the samples reach far into that tail, unless it is
     * hidden. */
    const float widest = 1.15f;
    float width = widest + (1 - widest) * skewness / rayleigh;
    ty_float8 ahead = visible.mean + width * sqrtf(visible.variance) * first;
    ty_float8 offset = ahead - facets->mean[0];
    ty_float8 aside = facets->mean[1] + offset * (own.both / own.ahead) +
                      second * sqrtf(ty_maxf(own.aside - own.both * own.both / own.ahead, 0));
    ty_float8 area = ty_float8_max(frame->cosine + frame->sine * ahead, ty_float8_all(1e-9f));
    ty_float8 weight = area * derivative * ty_float8_exp(-0.5f * offset * offset / own.ahead);
    ty_float8 cosine = area / ty_float8_sqrt(1 + ahead * ahead + aside * aside);
    return (ty_facet_samples){
        {ahead, aside}, weight / ty_float8_sum(weight) * fresnel(cosine, facets->index_ratio)};
}

static float variance_along(ty_slope_covariance covariance, float ahead, float aside)
{
    return covariance.ahead * ahead * ahead + 2 * covariance.both * ahead * aside +
           covariance.aside * aside * aside;
}

/* Of the facets that the eye sees, the part that the light reaches: Smith's height-correlated
 * shadowing. Waves of every length cast shadows. */
static float lit_part(const ty_facets *facets, float ahead, float aside, float up)
{
    const ty_facet_frame *frame = &facets->frame;
    float eye =
        positive_mean(frame->cosine, variance_along(facets->total, frame->sine, 0)) / frame->cosine;
    float light = positive_mean(up, variance_along(facets->total, ahead, aside)) / up;
    return eye / (eye + light - 1);
}

/* Each of a pixel's facets mirrors the sun with a small chance, so the glints have a binomial count
 * (Jakob et al. 2014). This factor is log-normal, with the mean and the variance of that count over
 * its mean. It is greatest when every facet glints. */
static float sparkle(const ty_facets *facets, float chance)
{
    chance = ty_minf(chance, 1);
    float variance = log1pf((1 - chance) / (facets->count * chance));
    return ty_minf(expf(sqrtf(variance) * facets->glint_luck - variance / 2), 1 / chance);
}

float ty_facets_glitter(const ty_facets *facets, ty_vec3 towards)
{
    const ty_facet_frame *frame = &facets->frame;
    float ahead = (float)ty_dot(towards, frame->ahead), up = (float)ty_dot(towards, frame->up);
    float aside = (float)ty_dot(towards, frame->aside);
    if (up <= 0)
        return 0;
    float rise = up + frame->cosine, slope[2] = {(ahead + frame->sine) / rise, aside / rise};
    ty_slope_covariance own = facets->unresolved;
    float determinant = own.ahead * own.aside - own.both * own.both;
    float exponent = variance_along(own, slope[1] - facets->mean[1], facets->mean[0] - slope[0]) /
                     (2 * determinant);
    if (!(exponent < 20))
        return 0;
    float density = expf(-exponent) / sqrtf(determinant) * (float)(1 / (2 * TY_PI));
    float secant_squared = 1 + slope[0] * slope[0] + slope[1] * slope[1];
    float cosine = (frame->cosine + frame->sine * slope[0]) / sqrtf(secant_squared);

    /* The sun's disc is mirrored by this area of slopes. */
    float disc = sun_solid_angle * secant_squared * sqrtf(secant_squared) / (4 * cosine);
    density *= sparkle(facets, density * disc);
    float area = positive_mean(frame->cosine + frame->sine * facets->mean[0],
                               variance_along(own, frame->sine, 0));
    return (float)(TY_PI / 4) * fresnel(ty_float8_all(cosine), facets->index_ratio)[0] * density *
           secant_squared * secant_squared / area * lit_part(facets, ahead, aside, up);
}
