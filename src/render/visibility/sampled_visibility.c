#include "render/visibility/sampled_visibility.h"

/* A rough stretch is first parted into gaps of about SPACING times the precision. */
enum { SPACING = 4, LEAST_GAPS = 3, MOST_GAPS = 512, MOST_HALVINGS = 24 };

/* The outermost samples stand this part of a stretch within it, clear of edges at its ends. */
static const double INSET = 0x1p-12;

typedef struct sounding {
    const ty_visibility_sampler *sounder;
    ty_visibility_function *lit;
    double precision;    /* Where the sounding has come to. */
    ty_lit_interval run; /* Of one colour, and still to be applied. */
} sounding;

typedef struct sample {
    double distance;
    ty_rgb passed;
} sample;

static sample take(const sounding *s, double distance)
{
    return (sample){distance, s->sounder->passes(s->sounder->context, distance)};
}

/* Continues the shade as far as `end`. */
static void material(sounding *s, double end, ty_rgb passed)
{
    if (ty_rgb_peak(ty_rgb_sub(passed, s->run.passed)) > 0) {
        ty_visibility_function_dim(s->lit, s->run.along, s->run.passed);
        s->run = (ty_lit_interval){{s->run.along.high, end}, passed};
    }
    s->run.along.high = end;
}

static ty_rgb mean_of(ty_rgb a, ty_rgb b)
{
    return ty_rgb_scale(ty_rgb_add(a, b), 0.5f);
}

static bool is_solid_edge(const sample *near, const sample *far)
{
    return (ty_rgb_peak(near->passed) == 0) != (ty_rgb_peak(far->passed) == 0);
}

/* The trapezium rule, halved until what it may miss is within the precision. `doubt` is how far
 * from straight the shade between the samples may be. */
static void bisect(sounding *s, const sample *near, const sample *far, float doubt, int halvings)
{
    double length = far->distance - near->distance, middle = near->distance + length / 2;
    ty_rgb mean = mean_of(near->passed, far->passed);
    doubt = fminf(doubt, ty_rgb_peak(ty_rgb_sub(near->passed, mean)));
    if (halvings > 0 && doubt * length > s->precision) {
        sample between = take(s, middle);
        doubt = ty_rgb_peak(ty_rgb_sub(between.passed, mean));
        bisect(s, near, &between, doubt, halvings - 1);
        bisect(s, &between, far, doubt, halvings - 1);
    } else if (is_solid_edge(near, far)) {
        material(s, middle, near->passed);
        material(s, far->distance, far->passed);
    } else {
        material(s, far->distance, mean);
    }
}

static void sound_rough(sounding *s, ty_range stretch)
{
    const ty_visibility_sampler *sounder = s->sounder;
    double length = stretch.high - stretch.low, end = stretch.high - INSET * length;
    sample last = take(s, stretch.low + INSET * length);
    material(s, last.distance, last.passed);
    for (int gaps = 2; gaps > 1;) {
        double rest = end - last.distance;
        s->precision =
            sounder->precision * exp(sounder->min_sigma_t * (last.distance - sounder->start));
        double spacing = ty_clamp(SPACING * s->precision, length / MOST_GAPS, length / LEAST_GAPS);
        gaps = length <= s->precision ? 1 : (int)(rest / spacing + 0.5);
        sample next = take(s, gaps > 1 ? last.distance + rest / gaps : end);
        bisect(s, &last, &next, INFINITY, MOST_HALVINGS);
        last = next;
    }
    material(s, stretch.high, last.passed);
}

/* What is dark already may take any colour. */
static void sound_between(sounding *s, const ty_visibility_events *survey, ty_range stretch)
{
    if (ty_visibility_function_is_negligible(s->lit, stretch))
        return;
    ty_range open = ty_visibility_function_within(s->lit, stretch);
    if (ty_visibility_function_is_negligible(s->lit, open))
        return;
    double middle = (stretch.low + stretch.high) / 2;
    if (open.high - open.low > s->sounder->precision &&
        ty_visibility_events_is_rough(survey, middle))
        sound_rough(s, open);
    else
        material(s, stretch.high, take(s, (open.low + open.high) / 2).passed);
}

void ty_visibility_sample(const ty_visibility_sampler *sounder, ty_visibility_events *survey,
                          ty_visibility_function *lit)
{
    ty_range shaded = survey->shaded;
    if (!(shaded.low < shaded.high))
        return;
    ty_visibility_events_sort(survey);
    sounding s = {sounder, lit, sounder->precision, {{shaded.low, shaded.low}, ty_rgb_all(1)}};
    double start = shaded.low;
    for (size_t i = 0; i < survey->cuts.count; i++) {
        double end = survey->cuts.items[i];
        sound_between(&s, survey, (ty_range){start, end});
        start = end;
    }
    sound_between(&s, survey, (ty_range){start, shaded.high});
    ty_visibility_function_dim(lit, s.run.along, s.run.passed);
}
