#include "render/visibility/sampled_visibility.h"

/* An unknown interval is first sampled at gaps of about SPACING times the precision. */
enum { SPACING = 4, LEAST_GAPS = 3, MOST_GAPS = 512, MOST_HALVINGS = 24 };

/* The outermost samples are inset by this fraction of the interval, clear of any edges at its
 * ends. */
static const double INSET = 0x1p-12;

typedef struct sampling {
    const ty_visibility_sampler *sampler;
    ty_visibility_function *lit;
    double precision;    /* At the distance reached so far. */
    ty_lit_interval run; /* The current run of one transmittance, not yet applied. */
} sampling;

typedef struct sample {
    double distance;
    ty_rgb transmittance;
} sample;

static sample take(const sampling *s, double distance)
{
    return (sample){distance, s->sampler->transmittance(s->sampler->context, distance)};
}

/* Extends the run as far as `end`, or starts a new one if the transmittance changes. */
static void extend_run(sampling *s, double end, ty_rgb transmittance)
{
    if (ty_rgb_peak(ty_rgb_sub(transmittance, s->run.transmittance)) > 0) {
        ty_visibility_attenuate(s->lit, s->run.along, s->run.transmittance);
        s->run = (ty_lit_interval){{s->run.along.high, end}, transmittance};
    }
    s->run.along.high = end;
}

static ty_rgb mean_of(ty_rgb a, ty_rgb b)
{
    return ty_rgb_scale(ty_rgb_add(a, b), 0.5f);
}

static bool is_solid_edge(const sample *near, const sample *far)
{
    return (ty_rgb_peak(near->transmittance) == 0) != (ty_rgb_peak(far->transmittance) == 0);
}

/* The adaptive trapezium rule, which bisects until the error is within the precision. `error`
 * estimates how far from linear the visibility is between the samples. */
static void bisect(sampling *s, const sample *near, const sample *far, float error, int halvings)
{
    double length = far->distance - near->distance, middle = near->distance + length / 2;
    ty_rgb mean = mean_of(near->transmittance, far->transmittance);
    error = ty_minf(error, ty_rgb_peak(ty_rgb_sub(near->transmittance, mean)));
    if (halvings > 0 && error * length > s->precision) {
        sample between = take(s, middle);
        error = ty_rgb_peak(ty_rgb_sub(between.transmittance, mean));
        bisect(s, near, &between, error, halvings - 1);
        bisect(s, &between, far, error, halvings - 1);
    } else if (is_solid_edge(near, far)) {
        extend_run(s, middle, near->transmittance);
        extend_run(s, far->distance, far->transmittance);
    } else {
        extend_run(s, far->distance, mean);
    }
}

static void sample_unknown(sampling *s, ty_range range)
{
    const ty_visibility_sampler *sampler = s->sampler;
    double length = range.high - range.low, end = range.high - INSET * length;
    sample last = take(s, range.low + INSET * length);
    extend_run(s, last.distance, last.transmittance);
    for (int gaps = 2; gaps > 1;) {
        double rest = end - last.distance;
        s->precision =
            sampler->precision * exp(sampler->min_sigma_t * (last.distance - sampler->start));
        double spacing = ty_clamp(SPACING * s->precision, length / MOST_GAPS, length / LEAST_GAPS);
        gaps = length <= s->precision ? 1 : (int)(rest / spacing + 0.5);
        sample next = take(s, gaps > 1 ? last.distance + rest / gaps : end);
        bisect(s, &last, &next, INFINITY, MOST_HALVINGS);
        last = next;
    }
    extend_run(s, range.high, last.transmittance);
}

/* Parts that are fully shadowed already are not sampled. */
static void sample_between(sampling *s, const ty_visibility_events *events, ty_range range)
{
    if (ty_visibility_is_negligible(s->lit, range))
        return;
    ty_range open = ty_visibility_lit_range(s->lit, range);
    if (ty_visibility_is_negligible(s->lit, open))
        return;
    double middle = (range.low + range.high) / 2;
    if (open.high - open.low > s->sampler->precision &&
        ty_visibility_events_is_unknown(events, middle))
        sample_unknown(s, open);
    else
        extend_run(s, range.high, take(s, (open.low + open.high) / 2).transmittance);
}

void ty_visibility_sample(const ty_visibility_sampler *sampler, ty_visibility_events *events,
                          ty_visibility_function *lit)
{
    ty_range shaded = events->shaded;
    if (!(shaded.low < shaded.high))
        return;
    ty_visibility_events_sort(events);
    sampling s = {sampler, lit, sampler->precision, {{shaded.low, shaded.low}, ty_rgb_all(1)}};
    double start = shaded.low;
    for (size_t i = 0; i < events->distances.count; i++) {
        double end = events->distances.items[i];
        sample_between(&s, events, (ty_range){start, end});
        start = end;
    }
    sample_between(&s, events, (ty_range){start, shaded.high});
    ty_visibility_attenuate(lit, s.run.along, s.run.transmittance);
}
