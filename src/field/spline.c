#include "field/spline.h"

#include <stdlib.h>

#include "field/bounds.h"

/* A key, and where it was written. */
typedef struct indexed_key {
    double key;
    size_t index;
} indexed_key;

static int by_key(const void *first, const void *second)
{
    const indexed_key *a = first, *b = second;
    return a->key != b->key ? (a->key < b->key ? -1 : 1) : (a->index < b->index ? -1 : 1);
}

/* Returns how many distinct keys there are. */
static size_t sort_entries(ty_arena *arena, const ty_spline_entry *entries, size_t count,
                           ty_spline_entry *sorted)
{
    ty_arena_mark mark = arena->top;
    indexed_key *order = TY_NEW_ARRAY(arena, indexed_key, count);
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(entries[i].key))
            ty_fail(arena->errors, TY_NOWHERE, "a spline's keys must be finite numbers");
        order[i] = (indexed_key){entries[i].key, i};
    }
    qsort(order, count, sizeof *order, by_key);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (i + 1 == count || order[i + 1].key != order[i].key)
            sorted[kept++] = entries[order[i].index];
    ty_arena_rewind(arena, mark);
    return kept;
}

static double width_at(const ty_spline *spline, size_t i)
{
    return spline->entries[i + 1].key - spline->entries[i].key;
}

static double secant(const ty_spline *spline, int component, size_t i)
{
    const ty_spline_entry *entry = &spline->entries[i];
    return (entry[1].value[component] - entry[0].value[component]) / width_at(spline, i);
}

/* Solves the natural spline's tridiagonal system. The keys of `bends` hold its eliminated rows. */
static void find_bends(const ty_spline *spline, ty_spline_entry *bends)
{
    for (size_t i = 1; i + 1 < spline->count; i++) {
        double before = width_at(spline, i - 1), after = width_at(spline, i);
        double pivot = 2 * (before + after) - before * bends[i - 1].key;
        bends[i].key = after / pivot;
        for (int j = 0; j < TY_SPLINE_WIDTH; j++) {
            double turn = 6 * (secant(spline, j, i) - secant(spline, j, i - 1));
            bends[i].value[j] = (turn - before * bends[i - 1].value[j]) / pivot;
        }
    }
    for (size_t i = spline->count - 1; i-- > 1;)
        for (int j = 0; j < TY_SPLINE_WIDTH; j++)
            bends[i].value[j] -= bends[i].key * bends[i + 1].value[j];
}

const ty_spline *ty_spline_create(ty_arena *arena, ty_spline_kind kind, int width,
                                  const ty_spline_entry *entries, size_t count)
{
    if (count == 0)
        ty_fail(arena->errors, TY_NOWHERE, "a spline needs at least one entry");
    ty_spline_entry *sorted = TY_NEW_ARRAY(arena, ty_spline_entry, count);
    count = sort_entries(arena, entries, count, sorted);
    ty_spline_entry *bends = TY_NEW_ARRAY(arena, ty_spline_entry, count);
    ty_spline spline = {kind, width, count, sorted, bends};
    find_bends(&spline, bends);
    return TY_CLONE(arena, &spline);
}

/* Two entries give a straight line, whatever the kind. */
static ty_spline_kind usable_kind(const ty_spline *spline, ty_spline_kind kind)
{
    return spline->count < 3 ? TY_SPLINE_LINEAR : kind;
}

/* How far the slopes at the two ends of an interval are from its secant. */
static void find_turns(const ty_spline *spline, ty_spline_kind kind, int component, size_t i,
                       double turns[2])
{
    double slope = secant(spline, component, i), width = width_at(spline, i);
    size_t first = i > 0 ? i - 1 : 0;
    switch (kind) {
    case TY_SPLINE_LINEAR: break;
    case TY_SPLINE_QUADRATIC:
        turns[1] = width *
                   (secant(spline, component, first + 1) - secant(spline, component, first)) /
                   (width_at(spline, first) + width_at(spline, first + 1));
        turns[0] = -turns[1];
        break;
    case TY_SPLINE_CUBIC:
        turns[0] = (secant(spline, component, first) - slope) / 2;
        turns[1] = (secant(spline, component, i + 1) - slope) / 2;
        break;
    case TY_SPLINE_NATURAL: {
        double near = spline->bends[i].value[component],
               far = spline->bends[i + 1].value[component];
        turns[0] = -width * (2 * near + far) / 6;
        turns[1] = width * (near + 2 * far) / 6;
        break;
    }
    }
}

/* The key is a fraction `u` of the way through interval i. */
static double value_in(const ty_spline *spline, ty_spline_kind kind, int component, size_t i,
                       double u)
{
    double turns[2] = {0};
    find_turns(spline, kind, component, i, turns);
    const ty_spline_entry *entry = &spline->entries[i];
    return ty_lerp(entry[0].value[component], entry[1].value[component], u) +
           width_at(spline, i) * u * (1 - u) * (turns[0] * (1 - u) - turns[1] * u);
}

/* The last entry whose key is not above t, of those that the kind passes through. */
static size_t entry_before(const ty_spline *spline, ty_spline_kind kind, double t)
{
    size_t margin = kind == TY_SPLINE_CUBIC, first = margin;
    for (size_t left = spline->count - 2 * margin; left > 1; left -= left / 2)
        first += spline->entries[first + left / 2].key <= t ? left / 2 : 0;
    return first;
}

double ty_spline_value(const ty_spline *spline, ty_spline_kind kind, int component, double t)
{
    kind = usable_kind(spline, kind);
    size_t i = entry_before(spline, kind, t);
    const ty_spline_entry *entry = &spline->entries[i];
    if (!(t > entry->key) || i == entry_before(spline, kind, INFINITY))
        return entry->value[component];
    return value_in(spline, kind, component, i, (t - entry->key) / width_at(spline, i));
}

/* A curve leaves its chord by at most an eighth of its second derivative times the step squared. */
static double sag(const ty_spline *spline, ty_spline_kind kind, int component, size_t i, ty_range t)
{
    double turns[2] = {0}, width = width_at(spline, i);
    find_turns(spline, kind, component, i, turns);
    double step =
        ty_min(t.high, spline->entries[i + 1].key) - ty_max(t.low, spline->entries[i].key);
    return step > 0 ? (fabs(turns[0]) + fabs(turns[1])) * step * step / (2 * width) : 0;
}

ty_range ty_spline_bound(const ty_spline *spline, int component, ty_range t)
{
    ty_spline_kind kind = usable_kind(spline, spline->kind);
    ty_range range =
        ty_range_join(ty_range_around(ty_spline_value(spline, kind, component, t.low), 0),
                      ty_range_around(ty_spline_value(spline, kind, component, t.high), 0));
    size_t first = entry_before(spline, kind, t.low), last = entry_before(spline, kind, t.high);
    size_t end = entry_before(spline, kind, INFINITY);
    double slack = 0;
    for (size_t i = first; i <= last; i++) {
        if (i > first)
            range = ty_range_join(range, ty_range_around(spline->entries[i].value[component], 0));
        if (i < end)
            slack = ty_max(slack, sag(spline, kind, component, i, t));
    }
    return (ty_range){range.low - slack - TY_BOUND_ROUNDING * fabs(range.low),
                      range.high + slack + TY_BOUND_ROUNDING * fabs(range.high)};
}
