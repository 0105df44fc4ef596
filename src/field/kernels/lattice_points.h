/* Points located in the noise lattice, prepared a vector at a time: the points of a batch, or the
 * octaves of one point. `perlin` chooses generator 3's tables, and is always a constant. */
#ifndef TY_FIELD_KERNELS_LATTICE_POINTS_H
#define TY_FIELD_KERNELS_LATTICE_POINTS_H

#include "field/kernels/columns.h"

enum { FRACTION_BITS = 20 }; /* With the 12 bits of a cell, they fill 32. */

typedef struct lattice_points {
    ty_ints cell[3];
    ty_floats offset[3], weight[3]; /* From the cell's low side, and of its high side. */
} lattice_points;

/* The same, laid out to be read one point at a time. */
typedef struct lattice_point_list {
    uint32_t cell[3][2][TY_FLOATS]; /* By axis and side. */
    int64_t pairs[3][2][TY_FLOATS]; /* Two floats: the side's weight, and that times the offset. */
} lattice_point_list;

/* Adding a large constant leaves a coordinate in fixed point, in the low bits of the double. */
TY_INLINE void locate(lattice_points *at, int axis, const ty_doubles *coordinates, bool perlin)
{
    const double to_periods = 0x1.8p52 * TY_LATTICE_PERIOD,
                 to_fixed = 0x1.8p52 / (1 << FRACTION_BITS);
    ty_doubles fixed[TY_GROUP];
    TY_UNROLLED
    for (int i = 0; i < TY_GROUP; i++) {
        ty_doubles near = coordinates[i] - ((coordinates[i] + to_periods) - to_periods);
        fixed[i] =
            perlin ? (near + TY_PERLIN_SHIFT) + to_fixed : near + (TY_LATTICE_SHIFT + to_fixed);
    }
    ty_ints bits = ty_ints_low_bits(fixed);
    ty_floats t = __builtin_convertvector(bits & ((1 << FRACTION_BITS) - 1), ty_floats) *
                  (1.0f / (1 << FRACTION_BITS));
    at->cell[axis] = bits >> FRACTION_BITS & ((perlin ? TY_PERLIN_PERIOD : TY_LATTICE_PERIOD) - 1);
    at->offset[axis] = t;
    at->weight[axis] = t * t * (3 - 2 * t);
}

TY_INLINE lattice_points locate_points(const ty_columns *columns, size_t first, double scale,
                                       bool perlin)
{
    lattice_points at;
    TY_UNROLLED
    for (int axis = 0; axis < 3; axis++) {
        ty_doubles scaled[TY_GROUP];
        TY_UNROLLED
        for (size_t i = 0; i < TY_GROUP; i++)
            scaled[i] = columns->in[axis][first + i] * scale;
        locate(&at, axis, scaled, perlin);
    }
    return at;
}

TY_INLINE lattice_points locate_octaves(const ty_vec3 *point, const double *scales, bool perlin)
{
    lattice_points at;
    TY_UNROLLED
    for (int axis = 0; axis < 3; axis++) {
        ty_doubles scaled[TY_GROUP];
        TY_UNROLLED
        for (size_t i = 0; i < TY_GROUP; i++) {
            memcpy(&scaled[i], scales + i * TY_DOUBLES, sizeof *scaled);
            scaled[i] *= point->at[axis];
        }
        locate(&at, axis, scaled, perlin);
    }
    return at;
}

/* Each point's blend will be multiplied by its `gain`. */
TY_INLINE void list_points(lattice_point_list *list, const lattice_points *at, ty_floats gain)
{
    TY_UNROLLED
    for (int axis = 0; axis < 3; axis++) {
        TY_UNROLLED
        for (int side = 0; side < 2; side++) {
            ty_ints cell = side ? (at->cell[axis] + 1) & (TY_LATTICE_PERIOD - 1) : at->cell[axis];
            ty_floats weight = side ? at->weight[axis] : 1 - at->weight[axis];
            weight = axis == 0 ? weight * gain : weight;
            ty_floats moment = weight * (at->offset[axis] - (float)side);
            ty_floats low = TY_SHUFFLE(weight, moment, TY_LOW_PAIRS);
            ty_floats high = TY_SHUFFLE(weight, moment, TY_HIGH_PAIRS);
            memcpy(list->cell[axis][side], &cell, sizeof cell);
            memcpy(list->pairs[axis][side], &low, sizeof low);
            memcpy(list->pairs[axis][side] + TY_FLOATS / 2, &high, sizeof high);
        }
    }
}

/* The row of a corner, whose indices are reduced to the period or are at most one past it. */
TY_INLINE const float *row_at(const ty_lattice *lattice, bool perlin, size_t i, size_t j, size_t k)
{
    const uint16_t *next = perlin ? lattice->perlin_order : lattice->permutation;
    return perlin ? lattice->perlin_rows[(next[next[i] + j] + k) % TY_PERLIN_PERIOD]
                  : (const float *)((const char *)lattice->rows +
                                    lattice->row_starts[next[next[i] ^ j] ^ k]);
}

TY_INLINE const float *listed_row(const ty_lattice *lattice, bool perlin,
                                  const lattice_point_list *list, size_t lane, int x, int y, int z)
{
    return row_at(lattice, perlin, list->cell[0][x][lane], list->cell[1][y][lane],
                  list->cell[2][z][lane]);
}

TY_INLINE bool lie_in_first_cell(const lattice_points *at, const lattice_points *of)
{
    ty_ints apart = {0};
    TY_UNROLLED
    for (int axis = 0; axis < 3; axis++)
        apart |= at->cell[axis] ^ of->cell[axis][0];
    return !ty_ints_any(apart != 0);
}

/* Whether the TY_BATCH_STEP points that include `at` lie in one cell. Narrower vectors ask the same
 * question as wider ones, since the answer decides how sums are rounded. */
TY_INLINE bool share_a_cell(const lattice_points *at, const ty_columns *columns, size_t first,
                            double scale, bool perlin)
{
    if (columns->independent || !lie_in_first_cell(at, at))
        return false;
    if (TY_FLOATS == TY_BATCH_STEP)
        return true;
    lattice_points others = locate_points(columns, first ^ TY_GROUP, scale, perlin);
    return lie_in_first_cell(&others, at);
}

#endif
