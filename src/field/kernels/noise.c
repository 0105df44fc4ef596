/* Noise in single precision.
 *
 * Each point blends its eight corners' rows, with a row in a vector and no gathers. If all the
 * points share a cell, the roles change and each number of a row serves every point. */
#include "field/kernels/lattice_points.h"

/* As much of a row of the lattice as a register holds. */
enum { ROW_LANES = 2 * TY_DOUBLES, ROW_PARTS = (12 + ROW_LANES - 1) / ROW_LANES };
typedef TY_VECTOR(float, ROW_LANES) row_part;

#if TY_DOUBLES == 8
#define EACH_QUAD(a, b, c, d)                                                                     \
    a, b, c, d, 4 + (a), 4 + (b), 4 + (c), 4 + (d), 8 + (a), 8 + (b), 8 + (c), 8 + (d), 12 + (a), \
        12 + (b), 12 + (c), 12 + (d)
#elif TY_DOUBLES == 4
#define EACH_QUAD(a, b, c, d) a, b, c, d, 4 + (a), 4 + (b), 4 + (c), 4 + (d)
#else
#define EACH_QUAD(a, b, c, d) a, b, c, d
#endif

/* What one side multiplies (value, x, y, z) by: its weight, and on its own axis the offset too. */
TY_INLINE row_part factor(const lattice_point_list *list, size_t lane, int axis, int side)
{
    row_part pair = (row_part)((ty_longs){0} + list->pairs[axis][side][lane]);
    return axis == 0   ? TY_SHUFFLE(pair, pair, EACH_QUAD(0, 1, 0, 0))
           : axis == 1 ? TY_SHUFFLE(pair, pair, EACH_QUAD(0, 0, 1, 0))
                       : TY_SHUFFLE(pair, pair, EACH_QUAD(0, 0, 0, 1));
}

TY_INLINE ty_quad quad_factor(const lattice_point_list *list, size_t lane, int axis, int side)
{
    ty_quad pair = (ty_quad)(TY_VECTOR(int64_t, 2)){list->pairs[axis][side][lane]};
    return axis == 0   ? TY_SHUFFLE(pair, pair, 0, 1, 0, 0)
           : axis == 1 ? TY_SHUFFLE(pair, pair, 0, 0, 1, 0)
                       : TY_SHUFFLE(pair, pair, 0, 0, 0, 1);
}

/* Adds a point's blend to `sum`, in which each four numbers add up to a component. */
TY_INLINE void blend_rows(const ty_lattice *lattice, const lattice_point_list *list, size_t lane,
                          row_part sum[ROW_PARTS])
{
    TY_UNROLLED
    for (int x = 0; x < 2; x++) {
        row_part face[ROW_PARTS];
        TY_UNROLLED
        for (int y = 0; y < 2; y++) {
            const row_part *near =
                (const row_part *)listed_row(lattice, false, list, lane, x, y, 0);
            const row_part *far = (const row_part *)listed_row(lattice, false, list, lane, x, y, 1);
            TY_UNROLLED
            for (int i = 0; i < ROW_PARTS; i++) {
                row_part edge =
                    near[i] * factor(list, lane, 2, 0) + far[i] * factor(list, lane, 2, 1);
                edge *= factor(list, lane, 1, y);
                face[i] = y ? face[i] + edge : edge;
            }
        }
        TY_UNROLLED
        for (int i = 0; i < ROW_PARTS; i++)
            sum[i] += face[i] * factor(list, lane, 0, x);
    }
}

/* Four numbers that add up to a point's scalar blend. */
TY_INLINE ty_quad blend_quads(const ty_lattice *lattice, bool perlin,
                              const lattice_point_list *list, size_t lane)
{
    ty_quad edges[4];
    TY_UNROLLED
    for (int i = 0; i < 4; i++) {
        ty_quad near = *(const ty_quad *)listed_row(lattice, perlin, list, lane, i / 2, i % 2, 0);
        ty_quad far = *(const ty_quad *)listed_row(lattice, perlin, list, lane, i / 2, i % 2, 1);
        edges[i] = near * quad_factor(list, lane, 2, 0) + far * quad_factor(list, lane, 2, 1);
    }
    ty_quad low = quad_factor(list, lane, 1, 0), high = quad_factor(list, lane, 1, 1);
    return (edges[0] * low + edges[1] * high) * quad_factor(list, lane, 0, 0) +
           (edges[2] * low + edges[3] * high) * quad_factor(list, lane, 0, 1);
}

TY_INLINE float quad_total(ty_quad quad)
{
    quad += TY_SHUFFLE(quad, quad, 2, 3, 2, 3);
    return quad[0] + quad[1];
}

TY_INLINE float component(const row_part sum[ROW_PARTS], size_t index)
{
    return quad_total(ty_quad_load((const float *)sum + 4 * index));
}

/* Adds `gain` times the first `count` components, for points that share a cell. */
TY_INLINE void blend_shared(const ty_lattice *lattice, bool perlin, const lattice_points *at,
                            float gain, size_t count, ty_floats *sums)
{
    TY_UNROLLED
    for (int corner = 0; corner < 8; corner++) {
        size_t node[3];
        ty_floats offset[3], weight = ty_floats_all(gain);
        TY_UNROLLED
        for (int axis = 0; axis < 3; axis++) {
            int side = corner >> (2 - axis) & 1;
            node[axis] = (size_t)(at->cell[axis][0] + side) % TY_LATTICE_PERIOD;
            offset[axis] = at->offset[axis] - (float)side;
            weight *= side ? at->weight[axis] : 1 - at->weight[axis];
        }
        const float *row = row_at(lattice, perlin, node[0], node[1], node[2]);
        TY_UNROLLED
        for (size_t i = 0; i < count; i++, row += 4)
            sums[i] +=
                weight * (row[0] + row[1] * offset[0] + row[2] * offset[1] + row[3] * offset[2]);
    }
}

/* In each quad: the sums of the two pairs of `a`, then of `b`. */
TY_INLINE row_part add_pairs(row_part a, row_part b)
{
    return TY_SHUFFLE(a, b, EACH_QUAD(0, 2, ROW_LANES, ROW_LANES + 2)) +
           TY_SHUFFLE(a, b, EACH_QUAD(1, 3, ROW_LANES + 1, ROW_LANES + 3));
}

/* From a row for each point to a vector for each component. */
TY_INLINE void add_components(row_part rows[TY_FLOATS][ROW_PARTS], ty_floats sums[3])
{
    ty_quad quads[3][TY_FLOATS / 4];
    TY_UNROLLED
    for (size_t lane = 0; lane < TY_FLOATS; lane += 4) {
        TY_UNROLLED
        for (size_t i = 0; i < 3; i++) {
            size_t part = 4 * i / ROW_LANES;
            row_part totals = add_pairs(add_pairs(rows[lane][part], rows[lane + 1][part]),
                                        add_pairs(rows[lane + 2][part], rows[lane + 3][part]));
            quads[i][lane / 4] = ty_quad_load((const float *)&totals + 4 * i % ROW_LANES);
        }
    }
    TY_UNROLLED
    for (size_t i = 0; i < 3; i++)
        sums[i] += ty_floats_join(quads[i]);
}

static void turbulence_group(const ty_octaves *octaves, const ty_columns *columns, size_t first)
{
    ty_floats sums[3] = {0};
    row_part site_sums[TY_FLOATS][ROW_PARTS];
    lattice_point_list lists[TY_MOST_OCTAVES], *end = lists;
    for (size_t k = 0; k < octaves->count; k++) {
        lattice_points at = locate_points(columns, first, octaves->scales[k], false);
        if (share_a_cell(&at, columns, first, octaves->scales[k], false))
            blend_shared(octaves->lattice, false, &at, (float)octaves->weights[k], 3, sums);
        else
            list_points(end++, &at, ty_floats_all((float)octaves->weights[k]));
    }
    for (size_t lane = 0; lane < TY_FLOATS; lane++) {
        row_part sum[ROW_PARTS] = {0};
        for (const lattice_point_list *list = lists; list < end; list++)
            blend_rows(octaves->lattice, list, lane, sum);
        memcpy(site_sums[lane], sum, sizeof sum);
    }
    add_components(site_sums, sums);
    TY_UNROLLED
    for (size_t i = 0; i < 3; i++)
        ty_floats_widen(sums[i], columns->out[i] + first);
}

void TY_KERNEL(ty_columns_turbulence)(const ty_octaves *octaves, const ty_columns *columns)
{
    for (size_t first = 0; first < columns->length; first += TY_GROUP)
        turbulence_group(octaves, columns, first);
}

TY_INLINE ty_floats add_neighbours(ty_floats a, ty_floats b)
{
    return TY_SHUFFLE(a, b, TY_EVEN_LANES) + TY_SHUFFLE(a, b, TY_ODD_LANES);
}

TY_INLINE ty_floats blend_scalars(const ty_lattice *lattice, bool perlin, const ty_columns *columns,
                                  size_t first, double scale)
{
    lattice_points at = locate_points(columns, first, scale, perlin);
    if (share_a_cell(&at, columns, first, scale, perlin)) {
        ty_floats sum = {0};
        blend_shared(lattice, perlin, &at, 1, 1, &sum);
        return sum;
    }
    ty_floats parts[4];
    lattice_point_list list;
    list_points(&list, &at, ty_floats_all(1));
    for (size_t lane = 0; lane < TY_FLOATS; lane++) {
        ty_quad quad = blend_quads(lattice, perlin, &list, lane);
        memcpy((float *)parts + 4 * lane, &quad, sizeof quad);
    }
    return add_neighbours(add_neighbours(parts[0], parts[1]), add_neighbours(parts[2], parts[3]));
}

TY_INLINE void noise_columns(const ty_octaves *octaves, const ty_columns *columns, bool perlin)
{
    ty_noise_term term = ty_noise_term_of(octaves->style, octaves->generator);
    for (size_t k = 0; k < octaves->count; k++) {
        ty_range range = k == 0 ? term.first : term.later;
        for (size_t first = 0; first < columns->length; first += TY_GROUP) {
            ty_doubles blends[TY_GROUP], *sums = columns->out[0] + first;
            ty_floats_widen(
                blend_scalars(octaves->lattice, perlin, columns, first, octaves->scales[k]),
                blends);
            TY_UNROLLED
            for (size_t i = 0; i < TY_GROUP; i++) {
                ty_doubles value = term.gain * blends[i] + term.bias;
                value = ty_doubles_clamp(term.folded ? ty_doubles_abs(value) : value, range.low,
                                         range.high);
                sums[i] = k == 0 ? value : sums[i] + octaves->weights[k] * value;
            }
        }
    }
}

void TY_KERNEL(ty_columns_noise)(const ty_octaves *octaves, const ty_columns *columns)
{
    if (octaves->generator == 3)
        noise_columns(octaves, columns, true);
    else
        noise_columns(octaves, columns, false);
}

TY_INLINE double noise_octaves(const ty_octaves *octaves, const ty_vec3 *point, bool perlin)
{
    ty_noise_term term = ty_noise_term_of(octaves->style, octaves->generator);
    double sum = 0;
    for (size_t first = 0; first < octaves->count; first += TY_FLOATS) {
        lattice_points at = locate_octaves(point, octaves->scales + first, perlin);
        lattice_point_list list;
        list_points(&list, &at, ty_floats_all(1));
        for (size_t k = first; k < first + TY_FLOATS && k < octaves->count; k++) {
            ty_range range = k == 0 ? term.first : term.later;
            double value = quad_total(blend_quads(octaves->lattice, perlin, &list, k - first));
            value = term.gain * value + term.bias;
            sum += octaves->weights[k] *
                   ty_clamp(term.folded ? fabs(value) : value, range.low, range.high);
        }
    }
    return sum;
}

static double noise_point(const ty_octaves *octaves, const ty_vec3 *point)
{
    return octaves->generator == 3 ? noise_octaves(octaves, point, true)
                                   : noise_octaves(octaves, point, false);
}

static void turbulence_point(const ty_octaves *octaves, const ty_vec3 *point, double sum[3])
{
    row_part parts[ROW_PARTS] = {0};
    for (size_t first = 0; first < octaves->count; first += TY_FLOATS) {
        lattice_points at = locate_octaves(point, octaves->scales + first, false);
        ty_doubles weights[TY_GROUP];
        memcpy(weights, octaves->weights + first, sizeof weights);
        lattice_point_list list;
        list_points(&list, &at, ty_floats_narrow(weights));
        for (size_t k = first; k < first + TY_FLOATS && k < octaves->count; k++)
            blend_rows(octaves->lattice, &list, k - first, parts);
    }
    TY_UNROLLED
    for (size_t i = 0; i < 3; i++)
        sum[i] = component(parts, i);
}

const ty_noise_kernels TY_KERNEL(ty_noise_kernels) = {.scalar = noise_point,
                                                      .vector = turbulence_point};
