#include "field/tape/voxels.h"

#include <float.h>

#include "base/monitor.h"

#include "field/bounds.h"

enum { MOST_LEVELS = 17 }; /* A grid has under 2^16 voxels on a side. */

/* Of a value, relative to the largest voxel that it reads: batches blend in single precision. */
#define BLEND_ERROR 1e-6

/* Catmull-Rom's weights have magnitudes that sum to at most 1.25, and slopes to at most 3. */
#define CUBIC_OVERSHOOT ((1.25 * 1.25 * 1.25 - 1) / 2)
#define CUBIC_SLOPE (1.5 * 1.25 * 1.25)

typedef struct block {
    float low, high;
} block;

/* Level 0 has no blocks: it is the grid. */
struct ty_pyramid {
    const ty_grid *grid;
    struct {
        size_t size[3];
        block *blocks;
    } levels[MOST_LEVELS];
};

/* Voxels or blocks along one axis, both ends included. */
typedef struct span {
    size_t first, last;
} span;

static block joined(block a, block b)
{
    return (block){b.low < a.low ? b.low : a.low, b.high > a.high ? b.high : a.high};
}

static block read_grid(const ty_grid *grid, const span spans[3])
{
    block all = {INFINITY, -INFINITY};
    for (size_t z = spans[2].first; z <= spans[2].last; z++)
        for (size_t y = spans[1].first; y <= spans[1].last; y++)
            for (size_t x = spans[0].first; x <= spans[0].last; x++) {
                float voxel = ty_grid_at(grid, x, y, z);
                all = joined(all, (block){voxel, voxel});
            }
    return all;
}

static block read_blocks(const ty_pyramid *pyramid, int level, const span spans[3])
{
    if (level == 0)
        return read_grid(pyramid->grid, spans);
    const size_t *size = pyramid->levels[level].size;
    block all = {INFINITY, -INFINITY};
    for (size_t z = spans[2].first; z <= spans[2].last; z++)
        for (size_t y = spans[1].first; y <= spans[1].last; y++) {
            const block *row = pyramid->levels[level].blocks + (z * size[1] + y) * size[0];
            for (size_t x = spans[0].first; x <= spans[0].last; x++)
                all = joined(all, row[x]);
        }
    return all;
}

/* What a block covers of the level below it. */
static span under(size_t index, size_t size)
{
    return (span){2 * index, 2 * index + 1 < size ? 2 * index + 1 : size - 1};
}

static void add_level(ty_arena *arena, ty_pyramid *pyramid, int level)
{
    const size_t *below = pyramid->levels[level - 1].size;
    size_t *size = pyramid->levels[level].size;
    for (int i = 0; i < 3; i++)
        size[i] = (below[i] + 1) / 2;
    block *blocks = pyramid->levels[level].blocks =
        TY_NEW_ARRAY(arena, block, size[0] * size[1] * size[2]);
    for (size_t z = 0, at = 0; z < size[2]; z++)
        for (size_t y = 0; y < size[1]; y++) {
            ty_check_cancel(arena->errors);
            for (size_t x = 0; x < size[0]; x++, at++)
                blocks[at] = read_blocks(
                    pyramid, level - 1,
                    (span[]){under(x, below[0]), under(y, below[1]), under(z, below[2])});
        }
}

const ty_pyramid *ty_pyramid_create(ty_arena *arena, const ty_grid *grid)
{
    ty_pyramid *pyramid = TY_NEW(arena, ty_pyramid);
    pyramid->grid = grid;
    for (int i = 0; i < 3; i++)
        pyramid->levels[0].size[i] = grid->size[i];
    for (int level = 1; level < MOST_LEVELS; level++)
        add_level(arena, pyramid, level);
    return pyramid;
}

static ty_range read_sparse(const ty_grid *grid, const span spans[3])
{
    size_t first[3], last[3];
    for (int i = 0; i < 3; i++) {
        first[i] = grid->start[i] + spans[i].first;
        last[i] = grid->start[i] + spans[i].last;
    }
    return ty_sparse_bound(&grid->sparse, first, last);
}

/* Reads the finest level at which the spans cover few blocks. Above its voxels, a sparse grid has
 * bounds of its own. */
static ty_range read_voxels(const ty_voxels *voxels, span x, span y, span z)
{
    enum { MOST_BLOCKS = 48 };
    span spans[] = {x, y, z};
    for (int level = 0;; level++) {
        size_t count = 1;
        for (int i = 0; i < 3; i++)
            count *= spans[i].last - spans[i].first + 1;
        if (count <= MOST_BLOCKS) {
            block all = level == 0 ? read_grid(voxels->grid, spans)
                                   : read_blocks(voxels->pyramid, level, spans);
            return (ty_range){all.low, all.high};
        }
        if (!voxels->grid->values)
            return read_sparse(voxels->grid, spans);
        for (int i = 0; i < 3; i++)
            spans[i] = (span){spans[i].first / 2, spans[i].last / 2};
    }
}

static size_t voxel_at(double coordinate, size_t size)
{
    return (size_t)ty_clamp(coordinate * (double)size, 0, (double)size - 1);
}

/* Indices wrap as unsigned numbers do, so the one before 0 is not always the last. */
static size_t wrapped(size_t index, size_t size)
{
    return index < size ? index : index % size;
}

static size_t clamped(size_t index, size_t size)
{
    return index < size ? index : index == SIZE_MAX ? 0 : size - 1;
}

/* The fraction of a tiny negative number rounds to 1, which is outside the grid. */
static double within_period(double coordinate)
{
    return ty_min(coordinate - floor(coordinate), 1 - DBL_EPSILON);
}

double ty_voxels_value(const ty_voxels *voxels, ty_vec3 point)
{
    size_t taps = (size_t)1 << voxels->order, indices[3][4];
    double weights[3][4];
    for (int i = 0; i < 3; i++) {
        if (voxels->grid->periodic)
            point.at[i] = within_period(point.at[i]);
        if (!(point.at[i] >= 0 && point.at[i] < 1))
            return 0;
        size_t size = voxels->grid->size[i], first = voxel_at(point.at[i], size);
        double t = point.at[i] * (double)size - (double)first;
        weights[i][0] = taps == 1 ? 1 : 1 - t;
        weights[i][1] = t;
        if (taps == 4) {
            ty_catmull_rom(t, weights[i]);
            first--;
        }
        for (size_t tap = 0; tap < taps; tap++)
            indices[i][tap] =
                voxels->clamped ? clamped(first + tap, size) : wrapped(first + tap, size);
    }
    double sum = 0;
    for (size_t z = 0; z < taps; z++)
        for (size_t y = 0; y < taps; y++) {
            double row = 0;
            for (size_t x = 0; x < taps; x++)
                row += weights[0][x] *
                       ty_grid_at(voxels->grid, indices[0][x], indices[1][y], indices[2][z]);
            sum += weights[2][z] * weights[1][y] * row;
        }
    return ty_max(sum, 0);
}

/* The voxels that a range of one coordinate reads: a span, and those that wrap round its ends. */
static int spans_read(const ty_voxels *voxels, size_t size, ty_range range, span spans[3])
{
    size_t first = voxel_at(range.low, size), last = voxel_at(range.high, size) + voxels->order;
    int count = 1;
    if (voxels->order == 2 && first == 0)
        spans[count++] = (span){wrapped(SIZE_MAX, size), wrapped(SIZE_MAX, size)};
    else if (voxels->order == 2)
        first--;
    if (last >= size && first > 0)
        spans[count++] = (span){0, wrapped(last, size)};
    spans[0] = (span){first, last < size ? last : size - 1};
    return count;
}

static ty_range voxels_read(const ty_voxels *voxels, ty_box box)
{
    span spans[3][3];
    int counts[3];
    for (int i = 0; i < 3; i++)
        counts[i] = spans_read(voxels, voxels->grid->size[i],
                               (ty_range){box.low.at[i], box.high.at[i]}, spans[i]);
    ty_range all = {INFINITY, -INFINITY};
    for (int z = 0; z < counts[2]; z++)
        for (int y = 0; y < counts[1]; y++)
            for (int x = 0; x < counts[0]; x++)
                all =
                    ty_range_join(all, read_voxels(voxels, spans[0][x], spans[1][y], spans[2][z]));
    return all;
}

/* Narrows the range of a box smaller than a voxel, by how fast voxels that differ by `spread` can
 * make the value change. */
static ty_range narrowed(const ty_voxels *voxels, ty_box box, ty_range range, double spread)
{
    double reach = 0;
    for (int i = 0; i < 3; i++)
        reach += ty_box_size(box).at[i] / 2 * (double)voxels->grid->size[i];
    reach *= voxels->order == 2 ? CUBIC_SLOPE : 1;
    if (reach >= 0.5)
        return range;
    double centre = ty_voxels_value(voxels, ty_box_centre(box));
    return ty_range_overlap(range, ty_range_around(centre, reach * spread));
}

static ty_box box_within_period(ty_box box)
{
    for (int i = 0; i < 3; i++) {
        bool wraps = !(box.high.at[i] - floor(box.low.at[i]) < 1);
        box.low.at[i] = wraps ? 0 : within_period(box.low.at[i]);
        box.high.at[i] = wraps ? 1 - DBL_EPSILON : within_period(box.high.at[i]);
    }
    return box;
}

/* A box over this many cells of a noise holds nearly its whole range. */
static bool spans_many_cells(const ty_grid *grid, ty_box box)
{
    const double many = 8;
    double cells = 1;
    for (int i = 0; i < 3; i++)
        cells *= ty_max(ty_box_size(box).at[i] * (double)grid->size[i] / grid->noise_cell, 1);
    return grid->periodic && cells >= many;
}

ty_range ty_voxels_bound(const ty_voxels *voxels, ty_box box)
{
    box = voxels->grid->periodic ? box_within_period(box) : box;
    bool inside = true;
    for (int i = 0; i < 3; i++) {
        if (box.high.at[i] < 0 || box.low.at[i] >= 1)
            return (ty_range){0, 0};
        inside &= box.low.at[i] >= 0 && box.high.at[i] < 1;
    }
    double top =
        voxels->grid->excess > 0 ? (1 + (double)voxels->grid->excess) * (1 + BLEND_ERROR) : 1;
    ty_range read =
        (voxels->pyramid || !voxels->grid->values) && !spans_many_cells(voxels->grid, box)
            ? voxels_read(voxels, box)
            : (ty_range){0, top};
    double spread = read.high - read.low,
           excess = voxels->order == 2 ? CUBIC_OVERSHOOT * spread : 0;
    ty_range range = {read.low - excess, read.high + excess};
    if (inside && voxels->order > 0 && spread > 0)
        range = narrowed(voxels, box, range, spread);
    double slack = BLEND_ERROR * read.high;
    return (ty_range){inside ? ty_max(range.low - slack, 0) : 0,
                      ty_min(range.high + slack, voxels->order == 2 ? INFINITY : top)};
}
