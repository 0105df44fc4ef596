#include "render/surface/wave_filter.h"

#include "scene/waves.h"

/* The standard deviation of the Gaussian filter, in pixels. */
static const double filter_width = 0.4;

/* A wave is left out once the filter's standard deviation is this part of its length. Its amplitude
 * would be 1%. */
static const float finest_wave = 0.48f;

/* The water is taken to be flat over the length of its shortest waves, in metres. */
static const double facet_width = 2 * TY_PI / TY_CAPILLARY_WAVENUMBER;

/* How long a glint lasts, in seconds. */
static const double glint_life = 0.15;

/* A pixel on the water, in the waves' own coordinates: along the wind and across it. */
typedef struct footprint {
    double centre[2];
    float axes[2][2]; /* The filter's two standard deviations, as vectors. */
    float narrowest;
} footprint;

typedef struct band_sample {
    ty_float8 sine, cosine; /* Of the phases, times the filter's response. */
    ty_float8 response;
} band_sample;

/* The sine of a number of turns from -1/2 to 1/2, to 1e-3. */
static ty_float8 sine_of_turns(ty_float8 turns)
{
    ty_float8 parabola = turns * (8 - 16 * ty_float8_abs(turns));
    return parabola * (0.775f + 0.225f * ty_float8_abs(parabola));
}

TY_INLINE band_sample sample_band(const ty_wave_band *band, const footprint *pixel)
{
    const double rounder = 0x1.8p52; /* Adding it rounds to a whole number. */
    ty_double8 cycles = TY_WIDEN(band->frequency[0]) * pixel->centre[0] +
                        TY_WIDEN(band->frequency[1]) * pixel->centre[1] + TY_WIDEN(band->phase);
    ty_float8 turns = TY_NARROW(cycles - ((cycles + rounder) - rounder)), squares = {0};
    for (int i = 0; i < 2; i++) {
        ty_float8 part =
            band->frequency[0] * pixel->axes[i][0] + band->frequency[1] * pixel->axes[i][1];
        squares += part * part;
    }
    ty_float8 response =
        ty_float8_exp(ty_float8_min(squares, ty_float8_all(1)) * (float)(-2 * TY_PI * TY_PI));
    return (band_sample){response * sine_of_turns(turns),
                         response * sine_of_turns(0.25f - ty_float8_abs(turns)), response};
}

static bool resolves(const footprint *pixel, const ty_wave_band *band)
{
    return pixel->narrowest < finest_wave * band->wavelength;
}

/* The factor for the slopes' variance. */
static float gust_at(const ty_waves *waves, const footprint *pixel)
{
    ty_float8 sum = {0};
    for (int i = 0; i < TY_GUST_BANDS && resolves(pixel, &waves->gusts[i]); i++)
        sum += waves->gusts[i].slope[0] * sample_band(&waves->gusts[i], pixel).sine;
    return ty_maxf(1 + ty_float8_sum(sum), 0.1f);
}

/* The slope of the resolved waves, and its covariance over the whole sea. */
typedef struct resolved_waves {
    float slope[2];
    ty_slope_covariance covariance;
} resolved_waves;

/* Water moves in circles, as in Gerstner's waves, and carries the shorter waves along. That crowds
 * them at the crests, and hides the regularity of sinusoids. The ray also meets a crest early, by
 * `parallax` for each metre of its height. */
static resolved_waves sum_waves(const ty_waves *waves, footprint pixel, const float parallax[2])
{
    enum { BANDS_PER_MOVE = 4 };
    ty_float8 slope[2] = {0}, shift[2] = {0}, squares[2] = {0}, products = {0};
    for (size_t i = 0; i < waves->band_count && resolves(&pixel, &waves->bands[i]); i++) {
        const ty_wave_band *band = &waves->bands[i];
        band_sample own = sample_band(band, &pixel);
        ty_float8 power = own.response * own.response / 2;
        products += power * band->slope[0] * band->slope[1];
        for (int axis = 0; axis < 2; axis++) {
            slope[axis] += band->slope[axis] * own.sine;
            squares[axis] += power * band->slope[axis] * band->slope[axis];
            shift[axis] += band->slope[axis] * own.sine * (band->wavelength / (float)(2 * TY_PI)) +
                           band->height * own.cosine * parallax[axis];
            if ((i + 1) % BANDS_PER_MOVE == 0) {
                pixel.centre[axis] += ty_float8_sum(shift[axis]);
                shift[axis] = ty_float8_all(0);
            }
        }
    }
    return (resolved_waves){
        {ty_float8_sum(slope[0]), ty_float8_sum(slope[1])},
        {ty_float8_sum(squares[0]), ty_float8_sum(squares[1]), ty_float8_sum(products)}};
}

/* From the wind's axes to the eye's, given the direction of `ahead` in the former. */
static ty_slope_covariance turned(ty_slope_covariance own, const float ahead[2], float gain)
{
    float cc = ahead[0] * ahead[0], ss = ahead[1] * ahead[1], cs = ahead[0] * ahead[1];
    return (ty_slope_covariance){gain * (cc * own.ahead + 2 * cs * own.both + ss * own.aside),
                                 gain * (ss * own.ahead - 2 * cs * own.both + cc * own.aside),
                                 gain * (cs * (own.aside - own.ahead) + (cc - ss) * own.both)};
}

/* Waves hide their own far sides, which a flat surface cannot show. So the resolved slope is moved
 * and narrowed to the distribution that the eye would see. */
static void favour_near_sides(ty_facets *facets, ty_slope_covariance resolved)
{
    float variance = facets->total.ahead, share = resolved.ahead / variance;
    ty_moments seen = ty_visible_slopes(&facets->frame, (ty_moments){0, variance});
    facets->mean[0] *= sqrtf(1 - share + share * seen.variance / variance);
    facets->mean[0] += share * seen.mean;
    facets->mean[1] += resolved.both / variance * seen.mean;
}

static float normal_number(uint64_t key)
{
    ty_rng rng = ty_rng_seed(key);
    float radius = sqrtf(-2 * logf((float)(1 - ty_rng_unit(&rng))));
    return radius * cosf((float)(2 * TY_PI * ty_rng_unit(&rng)));
}

/* All of a pixel's samples share it, and it changes smoothly with time. */
static float glint_luck(const ty_tracer *tracer, double time)
{
    uint64_t key =
        ty_mix(ty_mix((uint64_t)(int64_t)floor(tracer->x)) + (uint64_t)(int64_t)floor(tracer->y));
    double lives = fmod(time / glint_life, 0x1p52) + (double)(key >> 40) * 0x1p-24;
    float part = (float)(lives - floor(lives));
    key += (uint64_t)(int64_t)floor(lives);
    return (normal_number(key) * (1 - part) + normal_number(key + 1) * part) /
           sqrtf(1 - 2 * part * (1 - part));
}

/* Carries a direction from the world into a layer's own space. */
static ty_vec3 direction_within(const ty_layer_stack *stack, const ty_material *layer, ty_vec3 way)
{
    way = stack->frame ? ty_matrix_direction(&stack->frame->inverse, way) : way;
    return layer->transform ? ty_matrix_direction(&layer->transform->inverse, way) : way;
}

static footprint footprint_of(const ty_layer_stack *stack, const ty_material *layer,
                              const ty_facet_frame *frame, double width)
{
    ty_vec3 downwind = layer->finish->waves->downwind;
    ty_vec3 axes[2] = {downwind, ty_cross(ty_vec(0, 1, 0), downwind)};
    ty_vec3 point =
        layer->transform ? ty_matrix_point(&layer->transform->inverse, stack->point) : stack->point;
    ty_vec3 ahead = direction_within(stack, layer, ty_scale(frame->ahead, width / frame->cosine));
    ty_vec3 aside = direction_within(stack, layer, ty_scale(frame->aside, width));
    footprint pixel = {.narrowest = (float)ty_min(ty_length(ahead), ty_length(aside))};
    for (int i = 0; i < 2; i++) {
        pixel.centre[i] = ty_dot(point, axes[i]);
        pixel.axes[0][i] = (float)ty_dot(ahead, axes[i]);
        pixel.axes[1][i] = (float)ty_dot(aside, axes[i]);
    }
    return pixel;
}

static ty_facets filter(const ty_tracer *tracer, const ty_ray_state *state,
                        const ty_surface_interaction *interaction, const ty_layer_stack *stack,
                        const ty_material *layer, ty_vec3 normal)
{
    const ty_waves *waves = layer->finish->waves;
    ty_facets facets = {ty_facet_frame_of(interaction->direction, normal), .count = INFINITY};
    double width = ty_pixel_width_at(tracer, state, interaction->hit);
    footprint pixel = footprint_of(stack, layer, &facets.frame, filter_width * width);
    float length = hypotf(pixel.axes[0][0], pixel.axes[0][1]), ahead[2] = {1, 0}, gust = 1;
    for (int i = 0; i < 2 && length > 0; i++)
        ahead[i] = pixel.axes[0][i] / length;

    resolved_waves resolved = {0};
    if (ty_is_seen_sharply(state)) {
        gust = gust_at(waves, &pixel);
        /* It is limited so that the surface does not fold over. */
        float tangent = facets.frame.sine / (facets.frame.cosine + (float)ty_wave_slope(waves));
        resolved = sum_waves(waves, pixel, (float[]){tangent * ahead[0], tangent * ahead[1]});
        double area = length * pixel.narrowest / (filter_width * filter_width);
        facets.count = (float)ty_max(area / (facet_width * facet_width), 1);
        facets.glint_luck = glint_luck(tracer, waves->time);
    }

    /* In the wind's axes, `aside` turns from `ahead` the other way when it is seen from below. */
    float hand = copysignf(1, ahead[0] * pixel.axes[1][1] - ahead[1] * pixel.axes[1][0]);
    float least = (float)TY_LEAST_SLOPE_VARIANCE, *slope = resolved.slope;
    ty_slope_covariance seen = turned(resolved.covariance, ahead, gust);
    facets.total = turned((ty_slope_covariance){(float)waves->slope_variance[0] + least,
                                                (float)waves->slope_variance[1] + least, 0},
                          ahead, gust);
    seen.both *= hand;
    facets.total.both *= hand;
    facets.unresolved =
        (ty_slope_covariance){facets.total.ahead - seen.ahead, facets.total.aside - seen.aside,
                              facets.total.both - seen.both};
    facets.mean[0] = sqrtf(gust) * (ahead[0] * slope[0] + ahead[1] * slope[1]);
    facets.mean[1] = sqrtf(gust) * (ahead[0] * slope[1] - ahead[1] * slope[0]) * hand;
    favour_near_sides(&facets, seen);
    return facets;
}

const ty_wave_kernels TY_KERNEL(ty_wave_kernels) = {filter};
