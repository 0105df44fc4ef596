/* The instructions that read tables, for a batch. */
#include "field/kernels/columns.h"
#include "field/noise/orbit.h"
#include "field/noise/voronoi.h"
#include "field/tape/ramp.h"

/* Up to this many pieces, trying them all in every lane is faster than searching in each. */
enum { MOST_PIECES_TRIED = 16 };

static void point_by_point(const ty_instruction *step, const ty_columns *columns)
{
    const ty_doubles *const *in = columns->in;
    for (size_t i = 0; i < columns->length; i++)
        for (int lane = 0; lane < TY_DOUBLES; lane++) {
            ty_vec3 point = ty_vec(in[0][i][lane], in[1][i][lane], in[2][i][lane]);
            double results[TY_MOST_CHANNELS] = {0};
            if (step->code == TY_DO_RAMP)
                ty_ramp_value(step->data, point.x, results);
            else if (step->code == TY_DO_VOXELS)
                results[0] = ty_voxels_value(step->data, point);
            else
                step->procedure->evaluate(step->data, point, results);
            for (int result = 0; result < step->results; result++)
                columns->out[result][i][lane] = results[result];
        }
}

/* With `channels` a constant, the values stay in registers. */
TY_INLINE void ramp_columns(const ty_ramp *ramp, const ty_columns *columns, size_t channels)
{
    const ty_ramp_piece *first = ramp->pieces, *last = first + ramp->count - 1;
    for (size_t i = 0; i < columns->length; i++) {
        ty_doubles at = columns->in[0][i], values[TY_MOST_CHANNELS] = {0};
        TY_UNROLLED
        for (size_t j = 0; j < channels; j++) /* The slope is zero, and passes NaN on. */
            values[j] = first->value[j] + first->slope[j] * at;
        for (const ty_ramp_piece *piece = first + 1; piece < last; piece++) {
            ty_longs reached = at > piece[-1].end;
            TY_UNROLLED
            for (size_t j = 0; j < channels; j++)
                values[j] = ty_doubles_select(
                    reached, piece->value[j] + piece->slope[j] * (at - piece->end), values[j]);
        }
        TY_UNROLLED
        for (size_t j = 0; j < channels; j++)
            columns->out[j][i] =
                ty_doubles_select(at >= last->end, ty_doubles_all(last->value[j]), values[j]);
    }
}

static void any_ramp_columns(const ty_ramp *ramp, const ty_columns *columns)
{
    if (ramp->channels == 1)
        ramp_columns(ramp, columns, 1);
    else if (ramp->channels == 3)
        ramp_columns(ramp, columns, 3);
    else
        ramp_columns(ramp, columns, ramp->channels);
}

/* Points in a grid. Those outside it stand at its first voxel. */
typedef struct grid_points {
    ty_ints voxel[3];
    ty_floats offset[3];
    ty_longs inside[TY_GROUP];
} grid_points;

TY_INLINE grid_points locate(const ty_grid *grid, const ty_columns *columns, size_t first)
{
    grid_points at;
    TY_UNROLLED
    for (size_t i = 0; i < TY_GROUP; i++) {
        ty_doubles x = columns->in[0][first + i], y = columns->in[1][first + i];
        ty_doubles z = columns->in[2][first + i];
        at.inside[i] = (x >= 0) & (x < 1) & (y >= 0) & (y < 1) & (z >= 0) & (z < 1);
    }
    TY_UNROLLED
    for (int axis = 0; axis < 3; axis++) {
        ty_doubles wholes[TY_GROUP], rests[TY_GROUP];
        TY_UNROLLED
        for (size_t i = 0; i < TY_GROUP; i++) {
            ty_doubles scaled = ty_doubles_keep(at.inside[i], columns->in[axis][first + i]) *
                                (double)(int32_t)grid->size[axis];
            ty_doubles whole = ty_doubles_floor(scaled);
            wholes[i] = whole + 0x1p52;
            rests[i] = scaled - whole;
        }
        at.voxel[axis] = ty_ints_low_bits(wholes);
        at.offset[axis] = ty_floats_narrow(rests);
    }
    return at;
}

/* Blends along x from the voxel at each index to its neighbour, with one load for both. */
TY_INLINE ty_floats read_edge(const float *values, ty_ints index, ty_floats t)
{
    TY_VECTOR(int64_t, TY_FLOATS / 2) halves[2];
    TY_UNROLLED
    for (int lane = 0; lane < TY_FLOATS; lane++) {
        int64_t pair = 0;
        memcpy(&pair, values + index[lane], sizeof pair);
        halves[lane / (TY_FLOATS / 2)][lane % (TY_FLOATS / 2)] = pair;
    }
    ty_floats near = TY_SHUFFLE((ty_floats)halves[0], (ty_floats)halves[1], TY_EVEN_LANES);
    ty_floats far = TY_SHUFFLE((ty_floats)halves[0], (ty_floats)halves[1], TY_ODD_LANES);
    return near + (far - near) * t;
}

/* The same where some voxel is the last of its row, so that its neighbour is the first. */
static ty_floats read_wrapping_edge(const float *values, ty_ints index, ty_ints step, ty_floats t)
{
    ty_floats near, far;
    for (int lane = 0; lane < TY_FLOATS; lane++) {
        near[lane] = values[index[lane]];
        far[lane] = values[index[lane] + step[lane]];
    }
    return near + (far - near) * t;
}

TY_INLINE ty_floats read_voxels(const ty_voxels *voxels, const grid_points *at)
{
    const ty_grid *grid = voxels->grid;
    ty_ints index = {0}, steps[3];
    int32_t stride = 1;
    TY_UNROLLED
    for (int axis = 0; axis < 3; axis++) {
        int32_t size = (int32_t)grid->size[axis];
        index += at->voxel[axis] * stride;
        steps[axis] = stride - ((at->voxel[axis] == size - 1) & (size * stride));
        stride *= size;
    }
    if (voxels->order == 0)
        return read_wrapping_edge(grid->values, index, (ty_ints){0}, (ty_floats){0});
    bool wraps = ty_ints_any(steps[0] != 1);
    ty_floats edges[4];
    TY_UNROLLED
    for (int i = 0; i < 4; i++) {
        ty_ints start = index + steps[1] * (i % 2) + steps[2] * (i / 2);
        edges[i] = wraps ? read_wrapping_edge(grid->values, start, steps[0], at->offset[0])
                         : read_edge(grid->values, start, at->offset[0]);
    }
    ty_floats near = edges[0] + (edges[1] - edges[0]) * at->offset[1];
    ty_floats far = edges[2] + (edges[3] - edges[2]) * at->offset[1];
    return near + (far - near) * at->offset[2];
}

/* The voxels at the corners of one point's cell. Most cells lie within one tile, and the rest in
 * few, so a tile is sought only for a corner that has crossed into it. */
TY_INLINE void read_corners(const ty_grid *grid, const grid_points *at, int lane,
                            float corners[8][TY_FLOATS])
{
    size_t ends[3][2];
    int crossed = 0;
    TY_UNROLLED
    for (int i = 0; i < 3; i++) {
        size_t voxel = (size_t)at->voxel[i][lane];
        ends[i][0] = grid->start[i] + voxel;
        ends[i][1] = grid->start[i] + (voxel + 1 < grid->size[i] ? voxel + 1 : 0);
        crossed |= ((ends[i][0] ^ ends[i][1]) >= TY_GRID_TILE) << i;
    }
    const ty_cube *tiles[8] = {
        ty_sparse_tile_at(&grid->sparse, ends[0][0], ends[1][0], ends[2][0])};
    if (!crossed) {
        TY_UNROLLED
        for (int i = 0; i < 8; i++)
            corners[i][lane] =
                ty_tile_voxel(tiles[0], ends[0][i % 2], ends[1][i / 2 % 2], ends[2][i / 4]);
        return;
    }
    TY_UNROLLED
    for (int i = 0; i < 8; i++) {
        size_t x = ends[0][i % 2], y = ends[1][i / 2 % 2], z = ends[2][i / 4];
        tiles[i] = i == 0 || (i & ~crossed) ? tiles[i & crossed]
                                            : ty_sparse_tile_at(&grid->sparse, x, y, z);
        corners[i][lane] = ty_tile_voxel(tiles[i], x, y, z);
    }
}

static ty_floats read_sparse(const ty_voxels *voxels, const grid_points *at)
{
    ty_floats values[8];
    if (voxels->order == 0) {
        for (int lane = 0; lane < TY_FLOATS; lane++)
            values[0][lane] = ty_grid_at(voxels->grid, (size_t)at->voxel[0][lane],
                                         (size_t)at->voxel[1][lane], (size_t)at->voxel[2][lane]);
        return values[0];
    }
    float corners[8][TY_FLOATS];
    for (int lane = 0; lane < TY_FLOATS; lane++)
        read_corners(voxels->grid, at, lane, corners);
    memcpy(values, corners, sizeof values);
    TY_UNROLLED
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < 4 >> axis; i++)
            values[i] = values[2 * i] + (values[2 * i + 1] - values[2 * i]) * at->offset[axis];
    return values[0];
}

static void voxel_columns(const ty_voxels *voxels, const ty_columns *columns)
{
    for (size_t first = 0; first < columns->length; first += TY_GROUP) {
        grid_points at = locate(voxels->grid, columns, first);
        ty_doubles values[TY_GROUP];
        ty_floats_widen(voxels->grid->values ? read_voxels(voxels, &at) : read_sparse(voxels, &at),
                        values);
        TY_UNROLLED
        for (size_t i = 0; i < TY_GROUP; i++)
            columns->out[0][first + i] = ty_doubles_keep(at.inside[i], values[i]);
    }
}

/* Adding a large constant leaves a coordinate in fixed point, in the low bits of the double. */
TY_INLINE grid_points locate_periodic(const ty_columns *columns, size_t first)
{
    enum { FRACTION_BITS = 24 };
    const double to_whole = 0x1.8p52,
                 to_fixed = to_whole / (1 << (FRACTION_BITS + TY_PERIODIC_BITS));
    grid_points at;
    TY_UNROLLED
    for (int axis = 0; axis < 3; axis++) {
        ty_doubles fixed[TY_GROUP];
        TY_UNROLLED
        for (size_t i = 0; i < TY_GROUP; i++) {
            ty_doubles own = columns->in[axis][first + i];
            fixed[i] = (own - ((own + to_whole) - to_whole)) + to_fixed;
        }
        ty_ints bits = ty_ints_low_bits(fixed);
        at.voxel[axis] = bits >> FRACTION_BITS & (TY_PERIODIC_SIDE - 1);
        at.offset[axis] = __builtin_convertvector(bits & ((1 << FRACTION_BITS) - 1), ty_floats) *
                          (1.f / (1 << FRACTION_BITS));
    }
    return at;
}

/* Blends between two bytes of each lane. */
TY_INLINE ty_floats blend_bytes(ty_ints bytes, ty_floats t)
{
    ty_floats low = __builtin_convertvector(bytes & UINT8_MAX, ty_floats);
    return low + (__builtin_convertvector(bytes >> 8 & UINT8_MAX, ty_floats) - low) * t;
}

/* Blends along y and x between four bytes of each lane. */
TY_INLINE ty_floats blend_square(ty_ints corners, const grid_points *at)
{
    ty_floats low = blend_bytes(corners, at->offset[1]);
    return low + (blend_bytes(corners >> 16, at->offset[1]) - low) * at->offset[0];
}

/* The four bytes of a square at each index. */
TY_INLINE ty_ints read_squares(const uint8_t (*pairs)[2], const int32_t *index)
{
    ty_ints squares;
    TY_UNROLLED
    for (int lane = 0; lane < TY_FLOATS; lane++) {
        const uint8_t *own = pairs[(uint32_t)index[lane]];
        squares[lane] = (int32_t)(own[0] | (uint32_t)own[1] << 8 | (uint32_t)own[2] << 16 |
                                  (uint32_t)own[3] << 24);
    }
    return squares;
}

static void periodic_columns(const uint8_t (*pairs)[2], const ty_columns *columns)
{
    enum { ROW = TY_PERIODIC_SIDE + 1, PLANE = TY_PERIODIC_SIDE * ROW };
    for (size_t first = 0; first < columns->length; first += TY_GROUP) {
        grid_points at = locate_periodic(columns, first);
        ty_ints indices = at.voxel[2] * PLANE + at.voxel[1] * ROW + at.voxel[0];
        const int32_t *index = (const int32_t *)&indices;
        ty_floats near = blend_square(read_squares(pairs, index), &at),
                  far = blend_square(read_squares(pairs + PLANE, index), &at);
        ty_floats_widen((near + (far - near) * at.offset[2]) * (1.f / UINT8_MAX),
                        columns->out[0] + first);
    }
}

static bool voxels_fit_vectors(const ty_voxels *voxels)
{
    const size_t *size = voxels->grid->size;
    return voxels->order < 2 && (!voxels->grid->values || size[0] * size[1] * size[2] <= INT32_MAX);
}

static void any_voxel_columns(const ty_voxels *voxels, const ty_columns *columns)
{
    if (voxels->grid->periodic)
        periodic_columns(voxels->grid->periodic, columns);
    else
        voxel_columns(voxels, columns);
}

static void procedure_columns(const ty_instruction *step, const ty_columns *columns)
{
    if (step->procedure->is_voronoi && ty_has_whole_metric(step->data))
        TY_KERNEL(ty_columns_voronoi)(step, columns);
    else if (step->procedure->is_fractal && ty_is_quadratic(step->data))
        TY_KERNEL(ty_columns_fractal)(step->data, columns);
    else
        point_by_point(step, columns);
}

void TY_KERNEL(ty_columns_look_up)(const ty_instruction *step, const ty_columns *columns)
{
    if (step->code == TY_DO_RAMP && ((const ty_ramp *)step->data)->count <= MOST_PIECES_TRIED)
        any_ramp_columns(step->data, columns);
    else if (step->code == TY_DO_VOXELS && voxels_fit_vectors(step->data))
        any_voxel_columns(step->data, columns);
    else if (step->code == TY_DO_PROCEDURE)
        procedure_columns(step, columns);
    else
        point_by_point(step, columns);
}
