#include "render/shadow/sounding.h"

/* A rough stretch is first parted into gaps of about SPACING times the precision. */
enum { SPACING = 8, LEAST_GAPS = 3, MOST_GAPS = 512, MOST_HALVINGS = 24 };

/* Two samples that differ by less have no edge between them. */
static const float EDGE_CONTRAST = 1.0f / 16;

/* The outermost samples stand this part of a stretch within it, clear of edges at its ends. */
static const double INSET = 0x1p-12;

typedef struct sounding {
    const ty_sounder *sounder;
    ty_lit *lit;
    ty_shaft run; /* Of one colour, and still to be applied. */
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
static void paint(sounding *s, double end, ty_rgb passed)
{
    if (ty_rgb_peak(ty_rgb_sub(passed, s->run.passed)) > 0) {
        ty_lit_dim(s->lit, s->run.along, s->run.passed);
        s->run = (ty_shaft){{s->run.along.high, end}, passed};
    }
    s->run.along.high = end;
}

static void bisect(sounding *s, sample near, sample far, int halvings)
{
    double middle = (near.distance + far.distance) / 2;
    bool edge = ty_rgb_peak(ty_rgb_sub(near.passed, far.passed)) > EDGE_CONTRAST;
    if (!edge || halvings == 0 || far.distance - near.distance <= s->sounder->precision) {
        paint(s, middle, near.passed);
        return;
    }
    sample between = take(s, middle);
    bisect(s, near, between, halvings - 1);
    bisect(s, between, far, halvings - 1);
}

static void sound_rough(sounding *s, ty_range stretch)
{
    double length = stretch.high - stretch.low;
    int gaps = (int)ty_clamp(length / (SPACING * s->sounder->precision), LEAST_GAPS, MOST_GAPS);
    if (length <= s->sounder->precision)
        gaps = 1;
    sample last = take(s, stretch.low + INSET * length);
    for (int i = 1; i <= gaps; i++) {
        sample next = take(s, stretch.low + ty_min((double)i / gaps, 1 - INSET) * length);
        bisect(s, last, next, MOST_HALVINGS);
        last = next;
    }
    paint(s, stretch.high, last.passed);
}

/* What is dark already may take any colour. */
static void sound_between(sounding *s, const ty_survey *survey, ty_range stretch)
{
    if (ty_lit_is_negligible(s->lit, stretch))
        return;
    ty_range open = ty_lit_within(s->lit, stretch);
    if (ty_lit_is_negligible(s->lit, open))
        return;
    double middle = (stretch.low + stretch.high) / 2;
    if (ty_survey_is_rough(survey, middle))
        sound_rough(s, open);
    else
        paint(s, stretch.high, take(s, middle).passed);
}

void ty_sound(const ty_sounder *sounder, ty_survey *survey, ty_lit *lit)
{
    ty_range shaded = survey->shaded;
    if (!(shaded.low < shaded.high))
        return;
    ty_survey_sort(survey);
    sounding s = {sounder, lit, {{shaded.low, shaded.low}, ty_rgb_all(1)}};
    double start = shaded.low;
    for (size_t i = 0; i < survey->cuts.count; i++) {
        double end = survey->cuts.items[i];
        sound_between(&s, survey, (ty_range){start, end});
        start = end;
    }
    sound_between(&s, survey, (ty_range){start, shaded.high});
    ty_lit_dim(lit, s.run.along, s.run.passed);
}
