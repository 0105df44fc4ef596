#include "geometry/elevations.h"

#include "base/float8.h"

/* A strip has enough points to be worth a thread, and enough rows to hold most streams whole. */
enum { FEWEST_POINTS = 1 << 14, FEWEST_ROWS = 48 };

ty_elevations ty_elevations_create(ty_arena *arena, ty_pool *pool, size_t columns, size_t rows)
{
    return (ty_elevations){ty_pool_alloc(pool, arena, columns * rows, sizeof(float)), columns,
                           rows};
}

ty_range ty_elevations_range(const ty_elevations *land)
{
    float low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < ty_elevations_size(land); i++) {
        low = ty_minf(land->heights[i], low);
        high = ty_maxf(land->heights[i], high);
    }
    return (ty_range){low, high};
}

size_t ty_strip_count(const ty_elevations *land)
{
    size_t count = ty_fewer(ty_elevations_size(land) / FEWEST_POINTS, land->rows / FEWEST_ROWS);
    return count > 0 ? count : 1;
}

ty_strip ty_strip_of(const ty_elevations *land, size_t number)
{
    size_t count = ty_strip_count(land);
    return (ty_strip){number, number * land->rows / count, (number + 1) * land->rows / count};
}

typedef struct strip_job {
    const ty_elevations *land;
    ty_strip_task *task;
    const void *context;
} strip_job;

static void run_strip(void *context, size_t number, ty_worker *worker)
{
    (void)worker;
    const strip_job *job = context;
    job->task(job->context, ty_strip_of(job->land, number));
}

void ty_strips_run(ty_pool *pool, const ty_elevations *land, ty_strip_task *task,
                   const void *context)
{
    ty_pool_run(pool, ty_strip_count(land), run_strip, &(strip_job){land, task, context});
}

static void add_row(float *restrict sums, const float *restrict more, float factor, size_t count)
{
    TY_VECTORISE
    for (size_t x = 0; x < count; x++)
        sums[x] += factor * more[x];
}

typedef struct addition {
    const ty_elevations *land, *other;
    float factor;
} addition;

static void add_strip(const void *context, ty_strip strip)
{
    const addition *own = context;
    ty_strip inner = ty_strip_interior(own->land, strip);
    for (size_t z = inner.top; z < inner.bottom; z++)
        add_row(ty_elevations_row(own->land, z) + 1, ty_elevations_row(own->other, z) + 1,
                own->factor, own->land->columns - 2);
}

void ty_elevations_add(ty_pool *pool, const ty_elevations *land, const ty_elevations *other,
                       float factor)
{
    ty_strips_run(pool, land, add_strip, &(addition){land, other, factor});
}

/* The old points along one axis that make a new one. */
typedef struct taps {
    size_t first, count;
    float *weights, total;
} taps;

static taps taps_about(ty_arena *arena, double centre, double width, double last)
{
    taps own = {.first = (size_t)ceil(ty_max(centre - 2 * width, 0))};
    own.count = (size_t)ty_min(centre + 2 * width, last) + 1 - own.first;
    own.weights = TY_NEW_ARRAY(arena, float, own.count);
    double total = 0;
    for (size_t i = 0; i < own.count; i++) {
        double t = fabs((double)(own.first + i) - centre) / width;
        own.weights[i] =
            (float)(t < 1 ? 1 + t * t * (1.5 * t - 2.5) : (1 - t) * (2 - t) * (2 - t) / 2);
        total += own.weights[i];
    }
    own.total = (float)total;
    return own;
}

static const taps *taps_for(ty_arena *arena, size_t old_count, size_t count)
{
    taps *all = TY_NEW_ARRAY(arena, taps, count);
    double last = (double)old_count - 1, step = last / (double)(count - 1);
    for (size_t i = 0; i < count; i++)
        all[i] = taps_about(arena, (double)i * step, ty_max(step, 1), last);
    return all;
}

typedef struct resampling {
    const ty_elevations *from, *to;
    const taps *taps;
} resampling;

static void resample_across(const void *context, ty_strip strip)
{
    const resampling *job = context;
    for (size_t z = strip.top; z < strip.bottom; z++)
        for (size_t x = 0; x < job->to->columns; x++) {
            const taps *own = &job->taps[x];
            const float *heights = ty_elevations_row(job->from, z) + own->first;
            float sum = 0;
            for (size_t i = 0; i < own->count; i++)
                sum += own->weights[i] * heights[i];
            ty_elevations_row(job->to, z)[x] = sum / own->total;
        }
}

static void resample_down(const void *context, ty_strip strip)
{
    const resampling *job = context;
    size_t columns = job->to->columns;
    for (size_t z = strip.top; z < strip.bottom; z++) {
        const taps own = job->taps[z];
        float *sums = ty_elevations_row(job->to, z);
        for (size_t i = 0; i < own.count; i++)
            add_row(sums, ty_elevations_row(job->from, own.first + i), own.weights[i], columns);
        TY_VECTORISE
        for (size_t x = 0; x < columns; x++)
            sums[x] /= own.total;
    }
}

ty_elevations ty_elevations_resample(ty_arena *arena, ty_pool *pool, const ty_elevations *land,
                                     size_t columns, size_t rows)
{
    ty_elevations result = ty_elevations_create(arena, pool, columns, rows);
    ty_arena_mark mark = arena->top;
    ty_elevations half = ty_elevations_create(arena, pool, columns, land->rows);
    ty_strips_run(pool, &half, resample_across,
                  &(resampling){land, &half, taps_for(arena, land->columns, columns)});
    ty_strips_run(pool, &result, resample_down,
                  &(resampling){&half, &result, taps_for(arena, land->rows, rows)});
    ty_arena_rewind(arena, mark);
    return result;
}
