#include "render/multiscatter/cell_walks.h"

#include "render/multiscatter/tally.h"
#include "render/multiscatter/view_samples.h"
#include "render/walk/walk.h"

/* The walks that the survey spends on the environment, over the whole picture. */
static const double environment_walks = 16384;

/* Rays are traced, and their walks run, this many at a time. */
enum { BATCH_RAYS = 384 };

/* One of a cell's rays. */
typedef struct cell_ray {
    ty_cell *cell;
    size_t number, first_walk, walks;
} cell_ray;

struct ty_cell_tracer {
    ty_view_sampler *sampler;
    size_t count;
    cell_ray rays[BATCH_RAYS];
    ty_view_ray views[BATCH_RAYS];
    ty_walk_batch batch;
};

static ty_cell_tracer *tracer_of(const ty_cell_row *row)
{
    if (!*row->tracer) {
        *row->tracer = TY_NEW(row->walker->stream->tracer->arena, ty_cell_tracer);
        (*row->tracer)->sampler = ty_view_sampler_create(row->walker->stream);
    }
    return *row->tracer;
}

static uint64_t seed_of(const ty_cell *cell, size_t number)
{
    return ty_mix(cell->seed + number);
}

/* A point of the R2 sequence of Roberts (2018), from a start that is the cell's own. It is summed
 * in fixed point, which wraps round by itself. */
static void spread_point(const ty_cell *cell, size_t index, int stream, float unit[2])
{
    const uint32_t steps[] = {3242174889u, 2447445414u};
    uint64_t start = seed_of(cell, SIZE_MAX - (size_t)stream);
    for (int i = 0; i < 2; i++)
        unit[i] =
            (float)(((uint32_t)(start >> 32 * i) + steps[i] * (uint32_t)index) >> 8 | 1) * 0x1p-24f;
}

/* Without anti-aliasing, the picture shows only the centres of its pixels. */
static void add_ray(const ty_radiance_cache *cache, ty_cell_tracer *self, cell_ray ray)
{
    float unit[2];
    spread_point(ray.cell, ray.number, 0, unit);
    double x = (ray.cell->x + (double)unit[0]) / cache->per_column,
           y = (ray.cell->y + (double)unit[1]) / cache->per_row;
    if (cache->walk_scene.streams->scene->options.antialias.method == TY_ANTIALIAS_OFF)
        x = floor(x) + 0.5, y = floor(y) + 0.5;
    self->views[self->count] =
        (ty_view_ray){x, y, .offset = (float)(seed_of(ray.cell, ray.number) >> 41 | 1) * 0x1p-23f};
    self->rays[self->count++] = ray;
}

static int group_number(const ty_radiance_cache *cache, const ty_view_sample *sample)
{
    ty_receiver receiver = sample->medium
                               ? ty_volume_source_of(cache, sample->medium->medium)->receiver
                               : TY_RECEIVER_SURFACE;
    return ty_ratio_group_number(receiver, sample->on->segment.hidden & TY_OBJECT_NO_REFLECTION);
}

static void add_walk(const ty_cell_row *row, const ty_view_sample *sample, ty_cell *cell,
                     size_t number, float gain)
{
    ty_arena *arena = row->walker->stream->tracer->arena;
    ty_walk_batch *batch = &(*row->tracer)->batch;
    const ty_segment *segment = &sample->on->segment;
    ty_walk_start *start = &TY_PUSH(arena, batch->starts);
    *start = (ty_walk_start){{ty_ray_at(&segment->ray, sample->distance), segment->ray.direction},
                             sample->medium,
                             sample->on->inside,
                             segment->lights,
                             (uint32_t)seed_of(cell, number),
                             .footprint = sample->footprint};
    if (sample->medium)
        start->decay =
            ty_forward_decay(&ty_volume_source_of(row->cache, sample->medium->medium)->source.cells,
                             ty_float8_all((float)ty_view_sample_depth(sample)))[0];
    spread_point(cell, number, 1, start->turn);
    TY_PUSH(arena, batch->tallies) = (ty_tally){
        sample->weight * gain, cell, &row->cache->groups[group_number(row->cache, sample)],
        (float)ty_view_sample_depth(sample)};
    (void)TY_PUSH(arena, batch->scores);
    cell->nearness += 1 / ty_view_sample_depth(sample);
    cell->started++;
}

static void begin_batch(ty_cell_tracer *self)
{
    self->batch.starts.count = self->batch.tallies.count = self->batch.scores.count = 0;
    ty_view_samples_find(self->sampler, self->views, self->count);
    for (size_t i = 0; i < self->count; i++)
        self->rays[i].cell->is_bent |= self->views[i].is_bent;
}

static void run_batch(const ty_cell_row *row, ty_cell_tracer *self)
{
    ty_walks_run(row->walker, self->batch.starts.items, self->batch.starts.count,
                 self->batch.scores.items);
    self->count = 0;
}

static void survey_batch(const ty_cell_row *row, ty_cell_tracer *self,
                         ty_depth_moments depths[TY_RATIO_GROUPS], ty_environment *sums)
{
    const size_t unused =
        SIZE_MAX / 4 + 1; /* From here on, no round reaches the numbers of walks. */
    size_t walks =
        (size_t)ty_min(ceil(environment_walks / (row->cache->width * row->cache->height)), 128);
    begin_batch(self);
    for (size_t ray = 0; ray < self->count; ray++)
        for (size_t i = self->views[ray].first; i < self->views[ray].end; i++) {
            const ty_view_sample *own = &self->sampler->samples.items[i];
            double weight = ty_rgba_norm(own->weight),
                   depth = logf((float)ty_clamp(ty_view_sample_depth(own), 1e-30, 1e30));
            ty_depth_moments *moments = &depths[group_number(row->cache, own)];
            *moments = (ty_depth_moments){moments->weight + weight, moments->sum + weight * depth,
                                          moments->squares + weight * depth * depth};
            for (size_t k = 0; k < walks && !own->medium; k++)
                add_walk(row, own, self->rays[ray].cell, unused + k, 1);
        }
    run_batch(row, self);
    ty_tally_environment(row->walker->stream, &self->batch, sums);
}

static void survey(const ty_cell_row *row, ty_depth_moments depths[TY_RATIO_GROUPS],
                   ty_environment *sums)
{
    ty_cell_tracer *self = tracer_of(row);
    for (size_t i = 0; i < row->count; i++) {
        add_ray(row->cache, self, (cell_ray){.cell = &row->cells[i]});
        if (self->count == BATCH_RAYS || i + 1 == row->count)
            survey_batch(row, self, depths, sums);
    }
}

/* The samples' weights are laid end to end, and walks start at even steps. */
static void start_walks(const ty_cell_row *row, const cell_ray *ray, const ty_view_ray *view)
{
    const ty_view_sample *samples = (*row->tracer)->sampler->samples.items;
    float target = (float)(seed_of(ray->cell, ray->number) & 0xffffff) * 0x1p-24f,
          per_weight = (float)ray->walks / view->total;
    size_t number = ray->first_walk;
    ray->cell->shows_any = true;
    for (const ty_view_sample *own = samples + view->first; own < samples + view->end; own++) {
        float norm = ty_rgba_norm(own->weight);
        target -= norm * per_weight;
        while (target < 0) {
            add_walk(row, own, ray->cell, number++, view->total / norm);
            target += 1;
        }
    }
}

static void trace_batch(const ty_cell_row *row, ty_cell_tracer *self)
{
    begin_batch(self);
    for (size_t i = 0; i < self->count; i++)
        if (self->views[i].total > 1e-30f)
            start_walks(row, &self->rays[i], &self->views[i]);
    run_batch(row, self);
    ty_tally_ratios(row->cache, row->walker, &self->batch);
}

static void trace(const ty_cell_row *row, size_t rows)
{
    ty_cell_tracer *self = tracer_of(row);
    size_t width = (size_t)row->cache->width;
    for (ty_cell *top = row->cells; top < row->cells + row->count; top++)
        for (ty_cell *cell = top; cell < top + rows * width; cell += width)
            while (cell->rays == 0 || (double)cell->walks < cell->wanted) {
                size_t walks = cell->rays == 0 ? TY_FIRST_WALKS : TY_WALKS_PER_RAY;
                add_ray(row->cache, self, (cell_ray){cell, cell->rays++, cell->walks, walks});
                cell->walks += walks;
                if (self->count == BATCH_RAYS)
                    trace_batch(row, self);
            }
    trace_batch(row, self);
}

const ty_cell_kernels TY_KERNEL(ty_cell_kernels) = {survey, trace};
