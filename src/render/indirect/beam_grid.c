#include "render/indirect/beam_grid.h"

#include "base/random.h"

enum { MOST_GRIDS = 7, SLABS = 8, MOST_SIDE = 2048 };

/* Of all the grids: so many cells for each pixel of the picture, within these limits. */
static const double cells_a_pixel = 12, fewest_cells = 4e5, most_cells = 6e6;

/* Red, green and blue; and from lane 4 on, grey times the direction. */
typedef ty_float8 cell;

typedef struct grid {
    ty_box box;
    double size; /* Of a cell. The first has its centre one cell outside the box. */
    int sides[3];
    cell *cells;
} grid;

struct ty_beam_grid {
    grid grids[MOST_GRIDS]; /* From the smallest on. */
    int count;
    const ty_photon_beam *streaks;
    size_t streak_count;
};

/* The cell below a point along each axis, and the shares of those above it. */
static cell *locate(const grid *g, ty_vec3 point, int whole[3], float parts[3])
{
    for (int i = 0; i < 3; i++) {
        double at =
            ty_clamp((point.at[i] - g->box.low.at[i]) / g->size + 1, 0, g->sides[i] - 1.001);
        whole[i] = (int)at;
        parts[i] = (float)(at - whole[i]);
    }
    return g->cells +
           ((size_t)whole[2] * (size_t)g->sides[1] + (size_t)whole[1]) * (size_t)g->sides[0] +
           (size_t)whole[0];
}

/* Only the layers of cells from `first` up to `end` are touched. */
static void deposit(const grid *g, ty_vec3 point, const cell *light, int first, int end)
{
    int whole[3];
    float parts[3];
    cell *corner = locate(g, point, whole, parts);
    for (int k = 0; k < 4; k++) {
        int z = k >> 1, y = k & 1;
        if (whole[2] + z < first || whole[2] + z >= end)
            continue;
        cell *row = corner + ((ptrdiff_t)z * g->sides[1] + y) * g->sides[0];
        float share = (z ? parts[2] : 1 - parts[2]) * (y ? parts[1] : 1 - parts[1]);
        row[0] += *light * (share * (1 - parts[0]));
        row[1] += *light * (share * parts[0]);
    }
}

/* Its marks are a cell apart, and moved about within its width. Each follows from its own number,
 * so that a slab can paint just its part. */
static void paint_streak(const grid *g, const ty_photon_beam *streak, size_t number, int first,
                         int end)
{
    double wander = ty_min(streak->width, 3 * g->size) / 2, spare = wander + g->size;
    ty_box slab = {ty_sub(g->box.low, ty_vec(spare, spare, 0)),
                   ty_add(g->box.high, ty_vec(spare, spare, 0))};
    slab.low.z = g->box.low.z + (first - 1) * g->size - spare;
    slab.high.z = g->box.low.z + (end - 2) * g->size + spare;
    ty_range part = ty_box_clip(&slab, &streak->ray, (ty_range){0, streak->length});
    if (!(part.low < part.high))
        return;
    double step = streak->length / ceil(streak->length / g->size);
    int64_t mark = (int64_t)(part.low / step);
    ty_rgba power = {0}, factor = {0};
    for (int c = 0; c < 3; c++) {
        double ratio = streak->powers[1].at[c] / streak->powers[0].at[c];
        factor[c] = ratio > 0 && isfinite(ratio) ? (float)pow(ratio, step / streak->length) : 0;
        power[c] = (float)(streak->powers[0].at[c] * pow(factor[c], (double)mark + 0.5) * step /
                           (g->size * g->size * g->size));
    }
    ty_box shake = {ty_vec(-wander, -wander, -wander), ty_vec(wander, wander, wander)};
    ty_vec3 d = streak->ray.direction;
    for (; ((double)mark + 0.5) * step < part.high; mark++, power *= factor) {
        ty_vec3 point = ty_ray_at(&streak->ray, ((double)mark + 0.5) * step);
        if (streak->width > g->size)
            point = ty_add(
                point, ty_rng_point(&(ty_rng){ty_mix(number) + (uint64_t)mark * 0x1234567}, shake));
        float grey = ty_rgba_grey(power);
        deposit(g, point,
                &(cell){power[0], power[1], power[2], grey, grey * (float)d.x, grey * (float)d.y,
                        grey * (float)d.z},
                first, end);
    }
}

static void paint_slab(void *context, size_t task, ty_worker *worker)
{
    const ty_beam_grid *self = context;
    const grid *g = &self->grids[task / SLABS];
    int slab = (int)(task % SLABS), first = g->sides[2] * slab / SLABS,
        end = g->sides[2] * (slab + 1) / SLABS;
    for (size_t i = 0; i < self->streak_count && first < end; i++) {
        ty_check_cancel(&worker->errors);
        paint_streak(g, &self->streaks[i], i, first, end);
    }
}

static double distance_to(ty_box box, ty_vec3 point)
{
    ty_vec3 gap;
    for (int i = 0; i < 3; i++)
        gap.at[i] = point.at[i] - ty_clamp(point.at[i], box.low.at[i], box.high.at[i]);
    return ty_length(gap);
}

static grid make_grid(ty_arena *arena, ty_box box, double least_size, double most)
{
    grid g = {box, ty_max(least_size, ty_magnitude(ty_box_size(box)) / (MOST_SIDE - 3)),
              .cells = NULL};
    for (;; g.size *= 1.1) {
        for (int i = 0; i < 3; i++)
            g.sides[i] = (int)ceil(ty_box_size(box).at[i] / g.size) + 3;
        size_t count = (size_t)g.sides[0] * (size_t)g.sides[1] * (size_t)g.sides[2];
        if ((double)count <= most) {
            g.cells = TY_NEW_ARRAY(arena, cell, count);
            return g;
        }
    }
}

/* Each grid reaches three times as far from the camera as the one before. */
const ty_beam_grid *ty_beam_grid_paint(ty_arena *arena, ty_pool *pool,
                                       const ty_photon_beam *streaks, size_t count,
                                       const ty_spacing *spacing)
{
    const ty_camera *camera = spacing->camera;
    ty_box all = ty_box_nothing();
    double narrowest = INFINITY;
    for (const ty_photon_beam *s = streaks; s < streaks + count; s++) {
        all = ty_box_join(all, ty_box_around(s->ray.origin, ty_ray_at(&s->ray, s->length)));
        narrowest = ty_min(narrowest, s->width);
    }
    if (count == 0 || !ty_box_is_finite(all) || !(narrowest > 0))
        return NULL;
    ty_vec3 eye = camera->settings.location;
    double farthest =
        ty_max(ty_magnitude(ty_sub(all.low, eye)), ty_magnitude(ty_sub(all.high, eye)));
    double nearest =
        camera->pixel_spread > 0 ? ty_max(2 * distance_to(all, eye), 30 * narrowest) : farthest;
    ty_beam_grid *self = TY_NEW(arena, ty_beam_grid);
    *self = (ty_beam_grid){
        .count = (int)ty_clamp(1 + floor(log(farthest / nearest) / log(3)), 1, MOST_GRIDS),
        .streaks = streaks,
        .streak_count = count};
    double most =
        ty_clamp(cells_a_pixel / (camera->per_column * camera->per_row), fewest_cells, most_cells) /
        self->count;
    for (int i = 0; i < self->count; i++) {
        double reach = farthest / pow(3, self->count - 1 - i);
        ty_box box = ty_box_overlap(all, (ty_box){ty_sub(eye, ty_vec(reach, reach, reach)),
                                                  ty_add(eye, ty_vec(reach, reach, reach))});
        double away = ty_max(distance_to(all, eye), reach / 3);
        self->grids[i] = make_grid(
            arena, ty_box_is_empty(box) ? all : box,
            ty_max(narrowest, 0.7 * ty_spacing_at(spacing, ty_step(eye, camera->ahead, away))),
            most);
    }
    ty_pool_run(pool, (size_t)self->count * SLABS, paint_slab, self);
    return self;
}

static cell read_grid(const grid *g, ty_vec3 point)
{
    int whole[3];
    float parts[3];
    const cell *corner = locate(g, point, whole, parts);
    cell rows[4];
    for (int k = 0; k < 4; k++) {
        const cell *row = corner + ((ptrdiff_t)(k >> 1) * g->sides[1] + (k & 1)) * g->sides[0];
        rows[k] = row[0] + (row[1] - row[0]) * parts[0];
    }
    cell low = rows[0] + (rows[1] - rows[0]) * parts[1],
         high = rows[2] + (rows[3] - rows[2]) * parts[1];
    return low + (high - low) * parts[2];
}

typedef struct march {
    const ty_murk *murk;
    ty_rgba radiance, passed;
} march;

static void march_through(march *m, const grid *g, ty_range stretch)
{
    if (!(stretch.low < stretch.high))
        return;
    const ty_ray *ray = &m->murk->ray;
    int octets = (int)ceil(ty_range_width(stretch) / (TY_LANES * g->size));
    double step = ty_range_width(stretch) / (octets * TY_LANES), places[TY_LANES];
    for (int k = 0; k < octets && ty_rgba_peak(m->passed) > 1e-4f; k++) {
        cell lights[TY_LANES];
        ty_float8 mu, focus;
        for (int i = 0; i < TY_LANES; i++) {
            places[i] = stretch.low + (k * TY_LANES + i + 0.5) * step;
            lights[i] = read_grid(g, ty_ray_at(ray, places[i]));
            ty_vec3 flow = ty_vec(lights[i][4], lights[i][5], lights[i][6]);
            double length = ty_length(flow);
            mu[i] = length > 0 ? (float)(-ty_dot(flow, ray->direction) / length) : 0;
            focus[i] = length > 0 ? (float)ty_min(length / fabsf(lights[i][3]), 1) : 0;
        }
        ty_murk_sample media = ty_murk_at(m->murk, places, mu, focus);
        for (int c = 0; c < 3; c++)
            for (int i = 0; i < TY_LANES; i++) {
                float depth = media.extinction[c][i] * (float)step;
                float mean =
                    depth > 0.1f ? -expm1f(-depth) / depth : 1 - depth / 2 + depth * depth / 6;
                m->radiance[c] +=
                    m->passed[c] * media.scattered[c][i] * lights[i][c] * (float)step * mean;
                m->passed[c] *= 1 - depth * mean;
            }
    }
}

/* Each grid serves the part of the stretch that the next smaller one does not hold. */
static void march_nested(march *m, const grid *grids, int level, ty_range stretch)
{
    ty_range inner =
        level > 0 ? ty_box_clip(&grids[level - 1].box, &m->murk->ray, stretch) : (ty_range){0, 0};
    if (!(inner.low < inner.high)) {
        march_through(m, &grids[level], stretch);
        return;
    }
    march_through(m, &grids[level], (ty_range){stretch.low, inner.low});
    march_nested(m, grids, level - 1, inner);
    march_through(m, &grids[level], (ty_range){inner.high, stretch.high});
}

ty_rgb ty_beam_grid_radiance(const ty_beam_grid *self, ty_media_cursor *cursor,
                             const ty_segment *segment)
{
    ty_range stretch = ty_box_clip(&self->grids[self->count - 1].box, &segment->ray,
                                   (ty_range){0, segment->length});
    if (!(stretch.low < stretch.high))
        return ty_rgb_all(0);
    ty_arena_mark mark = cursor->scratch->top;
    ty_murk murk =
        ty_murk_find(cursor, &segment->ray, (ty_range){0, stretch.high}, segment->hidden);
    ty_range filled = {INFINITY, -INFINITY};
    for (size_t i = 0; i < murk.stays.count; i++)
        filled = ty_range_join(filled, murk.stays.items[i].range);
    stretch = ty_range_overlap(stretch, filled);
    march m = {&murk, .passed = ty_murk_passes(&murk, (ty_range){0, stretch.low}, true)};
    if (stretch.low < stretch.high)
        march_nested(&m, self->grids, self->count - 1, stretch);
    ty_arena_rewind(cursor->scratch, mark);
    return ty_rgba_rgb(m.radiance);
}
