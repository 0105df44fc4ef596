#include "render/march/froxel_column.h"

#include "render/transmittance/aggregate.h"

/* The least depth of a froxel, in widths of a column: in noise, in the crowd, and under shadows. */
static const double finest_noise = 1, finest_crowd = 2.5, finest_shade = 2;

/* A crowded medium looks small if its grain is less than this many columns. */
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
    ty_medium_iterators ahead; /* Those that have not ended, in the order in which they start. */
    size_t reached;            /* How many of them the slab in hand has looked at. */
    double t, end;
    double stride;      /* The length that the last slab suggests. */
    double lengthening; /* Of the slab in hand. */
    double rate, reach; /* Of the last slab; the rate may hold this far beyond its end. */
    size_t slabs;
    float max_radiance;
    bool has_lightings;
} slicer;

/* Eight froxels that are so many times as deep as they are wide. */
static double least_length(const slicer *s, double t, double shape)
{
    const ty_media *media = s->march.cursor->media;
    const ty_camera *camera = &media->scene->camera;
    if (s->march.sight != TY_RAY_CAMERA)
        return TY_LANES * shape * indirect_width * t;
    double pixel = s->march.segment->path == 1
                       ? camera->pixel_width + camera->pixel_spread * t
                       : ty_camera_pixel_size(camera, ty_ray_at(&s->march.segment->ray, t));
    return TY_LANES * shape * media->froxel_width * pixel;
}

/* Where a slab must end for the sake of a passage that has begun, and is not crowded. */
static double heed(slicer *s, ty_medium_iterator *iterator)
{
    const ty_media *media = s->march.cursor->media;
    ty_medium_iterator_advance(iterator, s->march.cursor, s->march.segment, s->t,
                               media->sampling.tolerance);
    double stop =
        iterator->ends_panel ? ty_min(iterator->along.high, iterator->until) : iterator->along.high;
    if (iterator->empty)
        return stop;
    double length = iterator->panel;
    if (iterator->medium->noisy && isfinite(length)) {
        length = ty_max(iterator->medium->steps, least_length(s, s->t, finest_noise));
        s->march.rule = &media->even;
    }
    return ty_min(stop, s->t + length * s->lengthening);
}

/* Chooses the next slab's passages and rule, and returns where it ends. The walls of crowded
 * containers may lie inside a slab; any other ends it. */
static double choose_iterators(slicer *s)
{
    const ty_media *media = s->march.cursor->media;
    ty_medium_iterators *active = &s->march.active;
    double stop = s->end, covered = s->t, least = least_length(s, s->t, finest_crowd);
    active->count = 0;
    s->march.rule = &media->gauss;
    for (s->reached = 0; s->reached < s->ahead.count; s->reached++) {
        ty_medium_iterator *iterator = s->ahead.items[s->reached];
        double start = iterator->along.low;
        if (iterator->medium->container->aggregated && (start <= s->t || active->count > 0))
            stop =
                ty_min(stop, ty_max(s->t + ty_max(iterator->medium->steps, least) * s->lengthening,
                                    start));
        else
            stop = ty_min(stop, start > s->t ? start : heed(s, iterator));
        if (start >= stop)
            break;
        if (iterator->empty)
            continue;
        if (iterator->medium->container->aggregated)
            s->march.rule = &media->even;
        covered = ty_max(covered, iterator->along.high);
        active->items[active->count++] = iterator;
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
        const ty_medium_iterator *iterator = s->ahead.items[i];
        if (iterator->medium->scatters && iterator->along.low < s->end) {
            end = ty_max(end, ty_min(iterator->along.high, s->end));
            strength = ty_max(strength, ty_rgb_peak(iterator->medium->source));
        }
    }
    ty_march_find_lightings(&s->march, (ty_range){s->t, end}, strength, s->max_radiance,
                            s->march.budget);
    s->has_lightings = true;
}

/* Slabs crowd about lights, and end with their cones unless the cells are short anyway. */
static double heed_lights(slicer *s, double stop)
{
    for (size_t i = 0; i < s->march.active.count && !s->has_lightings; i++)
        if (s->march.active.items[i]->medium->scatters)
            find_lightings(s);
    for (size_t i = 0; i < s->march.light_segments.count; i++) {
        const ty_light_segment *lighting = &s->march.light_segments.items[i];
        if (s->t >= lighting->lit.high)
            continue;
        if (s->t >= lighting->lit.low)
            stop = ty_min(stop, s->t + ty_light_segment_panel(lighting, s->t));
        if (!s->march.rule->even || lighting->media_light->cone)
            stop = ty_min(stop, s->t < lighting->lit.low ? lighting->lit.low : lighting->lit.high);
    }
    return stop;
}

/* The length of a slab that follows the shadows of media closely enough for the light it scatters.
 */
static double shaded_length(const slicer *s, const ty_froxel_cells *cells)
{
    double length = INFINITY,
           faint = shaded_light * s->march.budget * ty_range_width(cells->along) / cells->scattered;
    for (size_t i = 0; i < s->march.light_segments.count; i++) {
        const ty_light_segment *lighting = &s->march.light_segments.items[i];
        for (size_t j = 0; j < lighting->occluders->list.count; j++) {
            const ty_occluding_medium *occluder = &lighting->occluders->list.items[j];
            ty_range shaded = ty_range_overlap(occluder->along, lighting->lit);
            if (shaded.high > s->t)
                length = ty_min(
                    length, ty_max(ty_max(shaded.low - s->t, shaded_features * occluder->feature),
                                   faint / occluder->container->opacity));
        }
    }
    return ty_max(length, least_length(s, s->t, finest_shade));
}

/* Resamples the slab, and again while the media prove too thick, uneven or shaded for its length.
 */
static void fit_cells(slicer *s, ty_froxel_cells *cells, double stop)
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
    return march->sight == TY_RAY_CAMERA ? 1 : most_lengthening;
}

static void add_slab(slicer *s, ty_froxel_column *column, double stop)
{
    ty_froxel_cells cells;
    fit_cells(s, &cells, heed_lights(s, stop));
    ty_march before = s->march;
    s->kernels->gather(&s->march, &cells, &TY_PUSH(&s->march.cursor->worker->persistent, *column));
    if (!isfinite(ty_rgb_grey(s->march.integral.radiance) +
                  ty_rgb_grey(s->march.integral.transmittance))) {
        s->march = before;
        column->count--;
    }
    s->t = cells.along.high;
    s->rate = cells.rate;
    s->reach = s->march.rule->even ? ty_range_width(cells.along) / TY_LANES : most_slack * s->t;
    double late = (double)++s->slabs / patience;
    s->lengthening =
        ty_min(1 / sqrtf(sqrtf(ty_rgb_peak(s->march.integral.transmittance))), most_lengthening);
    s->lengthening =
        ty_max(s->lengthening, least_lengthening(&s->march)) * (1 + late * late * late);
}

static ty_segment_radiance integral_before(const ty_froxel_column *column, size_t slab, int cell)
{
    if (cell > 0)
        return ty_froxel_batch_integral(&column->items[slab], cell - 1);
    return slab > 0 ? ty_froxel_batch_integral(&column->items[slab - 1], TY_LANES - 1)
                    : (ty_segment_radiance){.transmittance = ty_rgb_all(1)};
}

/* The distance from which the rest of a column changes its veil by less than `limit`. */
static double settled_from(const ty_froxel_column *column, const ty_segment_radiance *last,
                           float limit)
{
    for (size_t i = column->count; i-- > 0;) {
        const ty_froxel_batch *slab = &column->items[i];
        float place = 1, known = 0;
        for (int cell = TY_LANES - 1; cell >= 0; cell--) {
            ty_segment_radiance before = integral_before(column, i, cell);
            float change = ty_segment_radiance_change(&before, last),
                  width = slab->rule->weights[cell];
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
static ty_range find_lengths(const slicer *s, const ty_froxel_column *column)
{
    ty_range lengths = {settled_from(column, &s->march.integral, s->march.budget), INFINITY};
    double last = column->count > 0 ? column->items[column->count - 1].along.high : 0;
    double slack =
        ty_min(s->march.budget / (s->rate * ty_rgb_peak(s->march.integral.transmittance)),
               ty_min(last - lengths.low, s->reach));
    for (size_t i = 0; i < s->ahead.count && s->ahead.items[i]->along.low < lengths.high; i++) {
        const ty_medium_iterator *iterator = s->ahead.items[i];
        lengths.high =
            ty_min(lengths.high,
                   iterator->empty ? iterator->until : ty_max(iterator->along.low, last + slack));
    }
    return lengths;
}

static ty_range slice(slicer *s, ty_froxel_column *column)
{
    while (s->t < s->end && s->ahead.count > 0) {
        double stop = choose_iterators(s);
        if (s->march.active.count > 0)
            add_slab(s, column, stop);
        else
            s->t = stop;
        if (ty_segment_radiance_is_opaque(&s->march.integral, s->max_radiance, s->march.budget)) {
            s->march.integral.transmittance = ty_rgb_all(0);
            return (ty_range){s->t, INFINITY};
        }
        drop_ended(s);
    }
    s->march.integral = integral_before(column, column->count, 0);
    return find_lengths(s, column);
}

/* The walls of a plain medium are followed pixel by pixel, unless it looks small among many. */
static bool is_intricate(const slicer *s, const ty_medium_iterator *iterator)
{
    const ty_medium *medium = iterator->medium;
    if (medium->container->aggregated && !medium->noisy)
        return medium->steps < least_length(s, iterator->along.low, plain_grain);
    return medium->field && !medium->profile;
}

ty_gathered ty_froxel_column_build(ty_froxel_column *column, ty_media_cursor *cursor,
                                   const ty_segment *segment)
{
    const ty_media *media = cursor->media;
    ty_arena_mark mark = cursor->scratch->top;
    bool direct = segment->sight == TY_RAY_CAMERA;
    slicer s = {
        .march = {.cursor = cursor,
                  .segment = segment,
                  .sight = segment->sight,
                  .integral.transmittance = ty_rgb_all(1),
                  .budget = (float)media->sampling.tolerance * (direct ? 1 : TY_INDIRECT_SLACK)},
        .kernels = TY_PICK_KERNELS(ty_froxel_kernels, media->scene->options.simd),
        .ahead = ty_medium_iterators_find(cursor, segment, media->sampling.horizon),
        .end = ty_min(segment->length, media->sampling.horizon),
        .stride = INFINITY,
        .max_radiance = media->scene->max_radiance,
    };
    bool high_frequency = false;
    for (size_t i = 0; i < s.ahead.count; i++) {
        const ty_medium *medium = s.ahead.items[i]->medium;
        s.max_radiance = fmaxf(s.max_radiance, ty_medium_max_radiance(medium));
        high_frequency |= is_intricate(&s, s.ahead.items[i]);
    }
    s.march.active.items = TY_NEW_ARRAY(cursor->scratch, ty_medium_iterator *, s.ahead.count);
    column->count = 0;
    s.lengthening = least_lengthening(&s.march);
    cursor->blur = direct ? 1 : TY_INDIRECT_BLUR;
    ty_range lengths = slice(&s, column);
    cursor->blur = 1;
    ty_arena_rewind(cursor->scratch, mark);
    cursor->counts.gathered += s.slabs > 0;
    cursor->counts.panels += s.slabs;
    return (ty_gathered){s.march.integral, lengths,
                         high_frequency || s.march.light_segments.high_frequency};
}

static ty_froxel_reading read_cell(ty_segment_radiance near, ty_segment_radiance far, float part)
{
    ty_rgb added = ty_rgb_sub(far.radiance, near.radiance),
           taken = ty_rgb_sub(far.transmittance, near.transmittance);
    return (ty_froxel_reading){
        {ty_rgb_step(near.radiance, added, part), ty_rgb_step(near.transmittance, taken, part)},
        part * (1 - part) * ty_segment_radiance_change(&near, &far)};
}

ty_froxel_reading ty_froxel_column_read(const ty_froxel_column *column, double distance)
{
    size_t i = 0;
    for (; i < column->count && column->items[i].along.low < distance; i++) {
        const ty_froxel_batch *slab = &column->items[i];
        float left = (float)((distance - slab->along.low) / ty_range_width(slab->along));
        for (int cell = 0; cell < TY_LANES && left < 1; cell++) {
            float width = slab->rule->weights[cell];
            if (left < width)
                return read_cell(integral_before(column, i, cell),
                                 ty_froxel_batch_integral(slab, cell), left / width);
            left -= width;
        }
    }
    return (ty_froxel_reading){integral_before(column, i, 0), 0};
}

float ty_segment_radiance_change(const ty_segment_radiance *a, const ty_segment_radiance *b)
{
    ty_float8 radiance = {a->radiance.r, a->radiance.g, a->radiance.b},
              other = {b->radiance.r, b->radiance.g, b->radiance.b};
    ty_float8 change = ty_float8_abs(other - radiance) * ty_sensitivity((radiance + other) / 2);
    double tau = ty_rgb_peak(ty_rgb_sub(a->transmittance, b->transmittance));
    return (float)ty_max(ty_max(change[0], change[1]), ty_max(change[2], tau / 2));
}
