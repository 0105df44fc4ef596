#include "render/froxel/column.h"

#include "render/froxel/crowd.h"

/* The least depth of a froxel, in widths of a column: in noise, in the crowd, and under shadows. */
static const double finest_noise = 1, finest_crowd = 2.5, finest_shade = 2;

/* A crowded volume looks small if its grain is less than this many columns. */
static const double plain_grain = 2;

/* Under a shadow, a slab may take in this many of its features, or scatter this many tolerances. */
static const double shaded_features = 1, shaded_light = 12;

/* A slab is resampled again if less than this part of it fits. */
static const double good_fit = 0.7;

/* Slabs that are hardly seen grow to this many times their length. Past `patience` of them all
 * grow, so that every column ends. */
static const double most_lengthening = 3, patience = 150;

/* A column says nothing of surfaces that are this part of its length farther. */
static const double most_slack = 0.2;

/* A column that lights a surface counts as this wide, in radians. */
static const double indirect_width = 0.02;

enum { MOST_FITTINGS = 12 };

typedef struct slicer {
    ty_march march;
    const ty_froxel_kernels *kernels;
    ty_passages ahead; /* Those that have not ended, in the order in which they start. */
    size_t reached;    /* How many of them the slab in hand has looked at. */
    double t, end;
    double stride;      /* The length that the last slab suggests. */
    double lengthening; /* Of the slab in hand. */
    double rate, reach; /* Of the last slab; the rate may hold this far beyond its end. */
    size_t slabs;
    float gleam;
    bool has_lightings;
} slicer;

/* Eight froxels that are so many times as deep as they are wide. */
static double least_length(const slicer *s, double t, double shape)
{
    const ty_media *media = s->march.cursor->media;
    const ty_view *view = &media->stage->view;
    if (s->march.sight != TY_SIGHT_DIRECT)
        return TY_OCTET * shape * indirect_width * t;
    double pixel = s->march.segment->path == 1
                       ? view->pixel_width + view->pixel_spread * t
                       : ty_view_pixel_size(view, ty_ray_at(&s->march.segment->ray, t));
    return TY_OCTET * shape * media->froxel_width * pixel;
}

/* Where a slab must end for the sake of a passage that has begun, and is not crowded. */
static double heed(slicer *s, ty_passage *passage)
{
    const ty_media *media = s->march.cursor->media;
    ty_passage_advance(passage, s->march.cursor, s->march.segment, s->t, media->setting.tolerance);
    double stop =
        passage->ends_panel ? ty_min(passage->along.high, passage->until) : passage->along.high;
    if (passage->empty)
        return stop;
    double length = passage->panel;
    if (passage->volume->noisy && isfinite(length)) {
        length = ty_max(passage->volume->steps, least_length(s, s->t, finest_noise));
        s->march.rule = &media->even;
    }
    return ty_min(stop, s->t + length * s->lengthening);
}

/* Chooses the next slab's passages and rule, and returns where it ends. The walls of crowded
 * vessels may lie inside a slab; any other ends it. */
static double choose_passages(slicer *s)
{
    const ty_media *media = s->march.cursor->media;
    ty_passages *active = &s->march.active;
    double stop = s->end, covered = s->t, least = least_length(s, s->t, finest_crowd);
    active->count = 0;
    s->march.rule = &media->gauss;
    for (s->reached = 0; s->reached < s->ahead.count; s->reached++) {
        ty_passage *passage = s->ahead.items[s->reached];
        double start = passage->along.low;
        if (passage->volume->vessel->crowded && (start <= s->t || active->count > 0))
            stop = ty_min(
                stop, ty_max(s->t + ty_max(passage->volume->steps, least) * s->lengthening, start));
        else
            stop = ty_min(stop, start > s->t ? start : heed(s, passage));
        if (start >= stop)
            break;
        if (passage->empty)
            continue;
        if (passage->volume->vessel->crowded)
            s->march.rule = &media->even;
        covered = ty_max(covered, passage->along.high);
        active->items[active->count++] = passage;
    }
    return active->count > 0 ? ty_min(stop, covered) : stop;
}

static void drop_ended(slicer *s)
{
    size_t first = s->reached;
    for (size_t i = s->reached; i-- > 0;)
        if (s->ahead.items[i]->along.high > s->t)
            s->ahead.items[--first] = s->ahead.items[i];
    s->ahead.items += first;
    s->ahead.count -= first;
}

static void find_lightings(slicer *s)
{
    double end = s->t, strength = 0;
    for (size_t i = 0; i < s->ahead.count; i++) {
        const ty_passage *passage = s->ahead.items[i];
        if (passage->volume->scatters && passage->along.low < s->end) {
            end = ty_max(end, ty_min(passage->along.high, s->end));
            strength = ty_max(strength, ty_rgb_peak(passage->volume->source));
        }
    }
    ty_march_find_lightings(&s->march, (ty_range){s->t, end}, strength, s->gleam, s->march.budget);
    s->has_lightings = true;
}

/* Slabs crowd about lamps, and end with their cones unless the cells are short anyway. */
static double heed_lamps(slicer *s, double stop)
{
    for (size_t i = 0; i < s->march.active.count && !s->has_lightings; i++)
        if (s->march.active.items[i]->volume->scatters)
            find_lightings(s);
    for (size_t i = 0; i < s->march.lightings.count; i++) {
        const ty_lighting *lighting = &s->march.lightings.items[i];
        if (s->t >= lighting->lit.high)
            continue;
        if (s->t >= lighting->lit.low)
            stop = ty_min(stop, s->t + ty_lighting_panel(lighting, s->t));
        if (!s->march.rule->even || lighting->fixture->cone)
            stop = ty_min(stop, s->t < lighting->lit.low ? lighting->lit.low : lighting->lit.high);
    }
    return stop;
}

/* The length of a slab that follows the shadows of media closely enough for the light it scatters.
 */
static double shaded_length(const slicer *s, const ty_cells *cells)
{
    double length = INFINITY,
           faint = shaded_light * s->march.budget * ty_range_width(cells->along) / cells->scattered;
    for (size_t i = 0; i < s->march.lightings.count; i++) {
        const ty_lighting *lighting = &s->march.lightings.items[i];
        for (size_t j = 0; j < lighting->blockers->list.count; j++) {
            const ty_blocker *blocker = &lighting->blockers->list.items[j];
            ty_range shaded = ty_range_overlap(blocker->along, lighting->lit);
            if (shaded.high > s->t)
                length = ty_min(
                    length, ty_max(ty_max(shaded.low - s->t, shaded_features * blocker->feature),
                                   faint / blocker->vessel->opacity));
        }
    }
    return ty_max(length, least_length(s, s->t, finest_shade));
}

/* Resamples the slab, and again while the media prove too thick, uneven or shaded for its length.
 */
static void fit_cells(slicer *s, ty_cells *cells, double stop)
{
    double shortest = 1e-9 * (s->t + ty_magnitude(s->march.segment->ray.origin));
    for (int fitting = 1;; fitting++) {
        cells->along = (ty_range){s->t, ty_min(stop, s->t + ty_max(s->stride, shortest))};
        s->kernels->resample(&s->march, cells);
        double length = ty_range_width(cells->along);
        double fitted = cells->fit < 0.999f ? cells->fit * length : 4 * ty_max(length, s->stride);
        if (!s->march.rule->even)
            fitted = ty_min(fitted, shaded_length(s, cells));
        s->stride = fitted * s->lengthening;
        if (!(s->stride < good_fit * length) || fitting == MOST_FITTINGS)
            return;
        s->march.cursor->counts.rejected++;
    }
}

static double least_lengthening(const ty_march *march)
{
    return march->sight == TY_SIGHT_DIRECT ? 1 : most_lengthening;
}

static void add_slab(slicer *s, ty_column *column, double stop)
{
    ty_cells cells;
    fit_cells(s, &cells, heed_lamps(s, stop));
    ty_march before = s->march;
    s->kernels->gather(&s->march, &cells, &TY_PUSH(&s->march.cursor->worker->lasting, *column));
    if (!isfinite(ty_rgb_grey(s->march.veil.glow) + ty_rgb_grey(s->march.veil.transmittance))) {
        s->march = before;
        column->count--;
    }
    s->t = cells.along.high;
    s->rate = cells.rate;
    s->reach = s->march.rule->even ? ty_range_width(cells.along) / TY_OCTET : most_slack * s->t;
    double late = (double)++s->slabs / patience;
    s->lengthening =
        ty_min(1 / sqrtf(sqrtf(ty_rgb_peak(s->march.veil.transmittance))), most_lengthening);
    s->lengthening =
        ty_max(s->lengthening, least_lengthening(&s->march)) * (1 + late * late * late);
}

static ty_veil veil_before(const ty_column *column, size_t slab, int cell)
{
    if (cell > 0)
        return ty_slab_veil(&column->items[slab], cell - 1);
    return slab > 0 ? ty_slab_veil(&column->items[slab - 1], TY_OCTET - 1)
                    : (ty_veil){.transmittance = ty_rgb_all(1)};
}

/* The distance from which the rest of a column changes its veil by less than `limit`. */
static double settled_from(const ty_column *column, const ty_veil *last, float limit)
{
    for (size_t i = column->count; i-- > 0;) {
        const ty_slab *slab = &column->items[i];
        float place = 1, known = 0;
        for (int cell = TY_OCTET - 1; cell >= 0; cell--) {
            ty_veil before = veil_before(column, i, cell);
            float change = ty_veil_change(&before, last), width = slab->rule->weights[cell];
            if (change > limit)
                return ty_lerp(slab->along.low, slab->along.high,
                               place - width * (limit - known) / (change - known));
            place -= width;
            known = change;
        }
    }
    return 0;
}

/* The lengths of segment for which the veil holds. Of what lies beyond the end, little is known. */
static ty_range find_lengths(const slicer *s, const ty_column *column)
{
    ty_range lengths = {settled_from(column, &s->march.veil, s->march.budget), INFINITY};
    double last = column->count > 0 ? column->items[column->count - 1].along.high : 0;
    double slack = ty_min(s->march.budget / (s->rate * ty_rgb_peak(s->march.veil.transmittance)),
                          ty_min(last - lengths.low, s->reach));
    for (size_t i = 0; i < s->ahead.count && s->ahead.items[i]->along.low < lengths.high; i++) {
        const ty_passage *passage = s->ahead.items[i];
        lengths.high =
            ty_min(lengths.high,
                   passage->empty ? passage->until : ty_max(passage->along.low, last + slack));
    }
    return lengths;
}

static ty_range slice(slicer *s, ty_column *column)
{
    while (s->t < s->end && s->ahead.count > 0) {
        double stop = choose_passages(s);
        if (s->march.active.count > 0)
            add_slab(s, column, stop);
        else
            s->t = stop;
        if (ty_veil_is_opaque(&s->march.veil, s->gleam, s->march.budget)) {
            s->march.veil.transmittance = ty_rgb_all(0);
            return (ty_range){s->t, INFINITY};
        }
        drop_ended(s);
    }
    s->march.veil = veil_before(column, column->count, 0);
    return find_lengths(s, column);
}

/* The walls of a plain volume are followed pixel by pixel, unless it looks small among many. */
static bool is_intricate(const slicer *s, const ty_passage *passage)
{
    const ty_volume *volume = passage->volume;
    if (volume->vessel->crowded && !volume->noisy)
        return volume->steps < least_length(s, passage->along.low, plain_grain);
    return volume->field && !volume->profile;
}

ty_gathered ty_column_build(ty_column *column, ty_media_cursor *cursor, const ty_segment *segment)
{
    const ty_media *media = cursor->media;
    ty_arena_mark mark = cursor->scratch->top;
    bool direct = segment->sight == TY_SIGHT_DIRECT;
    slicer s = {
        .march = {.cursor = cursor,
                  .segment = segment,
                  .sight = segment->sight,
                  .veil.transmittance = ty_rgb_all(1),
                  .budget = (float)media->setting.tolerance * (direct ? 1 : TY_INDIRECT_SLACK)},
        .kernels = TY_PICK_KERNELS(ty_froxel_kernels, media->stage->options.simd),
        .ahead = ty_passages_find(cursor, segment, media->setting.horizon),
        .end = ty_min(segment->length, media->setting.horizon),
        .stride = INFINITY,
        .gleam = media->stage->glare,
    };
    bool intricate = false;
    for (size_t i = 0; i < s.ahead.count; i++) {
        const ty_volume *volume = s.ahead.items[i]->volume;
        s.gleam = fmaxf(s.gleam, ty_volume_glare(volume));
        intricate |= is_intricate(&s, s.ahead.items[i]);
    }
    s.march.active.items = TY_NEW_ARRAY(cursor->scratch, ty_passage *, s.ahead.count);
    column->count = 0;
    s.lengthening = least_lengthening(&s.march);
    cursor->blur = direct ? 1 : TY_INDIRECT_BLUR;
    ty_range lengths = slice(&s, column);
    cursor->blur = 1;
    ty_arena_rewind(cursor->scratch, mark);
    cursor->counts.gathered += s.slabs > 0;
    cursor->counts.panels += s.slabs;
    return (ty_gathered){s.march.veil, lengths, intricate || s.march.lightings.intricate};
}

static ty_reading read_cell(ty_veil near, ty_veil far, float part)
{
    ty_rgb added = ty_rgb_sub(far.glow, near.glow),
           taken = ty_rgb_sub(far.transmittance, near.transmittance);
    return (ty_reading){
        {ty_rgb_step(near.glow, added, part), ty_rgb_step(near.transmittance, taken, part)},
        part * (1 - part) * ty_veil_change(&near, &far)};
}

ty_reading ty_column_read(const ty_column *column, double distance)
{
    size_t i = 0;
    for (; i < column->count && column->items[i].along.low < distance; i++) {
        const ty_slab *slab = &column->items[i];
        float left = (float)((distance - slab->along.low) / ty_range_width(slab->along));
        for (int cell = 0; cell < TY_OCTET && left < 1; cell++) {
            float width = slab->rule->weights[cell];
            if (left < width)
                return read_cell(veil_before(column, i, cell), ty_slab_veil(slab, cell),
                                 left / width);
            left -= width;
        }
    }
    return (ty_reading){veil_before(column, i, 0), 0};
}

float ty_veil_change(const ty_veil *a, const ty_veil *b)
{
    ty_octet glow = {a->glow.r, a->glow.g, a->glow.b}, other = {b->glow.r, b->glow.g, b->glow.b};
    ty_octet change = ty_octet_abs(other - glow) * ty_sensitivity((glow + other) / 2);
    double dimming = ty_rgb_peak(ty_rgb_sub(a->transmittance, b->transmittance));
    return (float)ty_max(ty_max(change[0], change[1]), ty_max(change[2], dimming / 2));
}
