/* Crackle's distances, for a batch. Its points are mostly close together, so a whole vector of them
 * tries each neighbour of a cell at once. */
#include "field/noise/voronoi.h"
#include "field/arithmetic.h"
#include "field/kernels/columns.h"

/* ty_voronoi_raised() in each lane. */
TY_INLINE ty_doubles raised(ty_doubles distance, int metric)
{
    if (metric == 2)
        return distance * distance;
    ty_doubles power = metric % 2 ? ty_doubles_abs(distance) : ty_doubles_all(1);
    for (int bits = metric / 2; bits > 0; bits /= 2) {
        distance *= distance;
        power = bits % 2 ? power * distance : power;
    }
    return power;
}

/* The three least raised distances, among the 27 cells about one. */
TY_INLINE void try_adjacent(const ty_lattice *lattice, int metric, const unsigned cell[3],
                            const ty_doubles offset[3], ty_doubles least[3])
{
    least[0] = least[1] = least[2] = ty_doubles_all(INFINITY);
    for (int i = -1; i <= 1; i++)
        for (int j = -1; j <= 1; j++)
#pragma GCC unroll 3
            for (int k = -1; k <= 1; k++) {
                ty_vec3 random = ty_lattice_random(lattice, cell[0] + (unsigned)i,
                                                   cell[1] + (unsigned)j, cell[2] + (unsigned)k);
                ty_doubles x = i + random.x - offset[0], y = j + random.y - offset[1],
                           z = k + random.z - offset[2],
                           sum = raised(x, metric) + raised(y, metric) + raised(z, metric);
                least[2] = ty_doubles_min(ty_doubles_max(sum, least[1]), least[2]);
                least[1] = ty_doubles_min(ty_doubles_max(sum, least[0]), least[1]);
                least[0] = ty_doubles_min(sum, least[0]);
            }
}

/* A lane's result holds if no other cell can be nearer than the points found, which may be so for
 * lanes in the next cell too. Any other lane in the cell is left to the procedure. */
TY_INLINE void search_vector(const ty_instruction *step, int metric, const ty_doubles point[3],
                             ty_doubles out[3])
{
    const ty_voronoi *kind = step->data;
    ty_longs open = {0};
    open = ~open;
    for (int lane = 0; lane < TY_DOUBLES; lane++) {
        if (!open[lane])
            continue;
        unsigned cell[3];
        ty_doubles offset[3], least[3], margin = ty_doubles_all(INFINITY);
        for (int i = 0; i < 3; i++) {
            double whole = floor(point[i][lane] - TY_PATTERN_NUDGE);
            cell[i] = ty_lattice_index(whole);
            offset[i] = point[i] - whole;
            margin = ty_doubles_min(margin, 1.5 - ty_doubles_abs(offset[i] - 0.5));
        }
        try_adjacent(kind->lattice, metric, cell, offset, least);
        ty_longs sure = open & (least[kind->wanted - 1] <
                                raised(ty_doubles_max(margin, ty_doubles_all(0)), metric));
        open &= ~sure;
        for (size_t i = 0; i < kind->wanted; i++)
            out[i] = ty_doubles_select(
                sure, least[i] + raised(ty_doubles_all(kind->offset), metric), out[i]);
        if (!open[lane])
            continue;
        double results[3];
        step->procedure->evaluate(kind, ty_vec(point[0][lane], point[1][lane], point[2][lane]),
                                  results);
        for (int i = 0; i < 3; i++)
            out[i][lane] = results[i];
        open[lane] = 0;
    }
}

void TY_KERNEL(ty_columns_voronoi)(const ty_instruction *step, const ty_columns *columns)
{
    for (size_t i = 0; i < columns->length; i++) {
        ty_doubles point[] = {columns->in[0][i], columns->in[1][i], columns->in[2][i]},
                   out[3] = {0};
        int metric = (int)((const ty_voronoi *)step->data)->metric;
        if (metric == 2)
            search_vector(step, 2, point, out);
        else
            search_vector(step, metric, point, out);
        for (int result = 0; result < 3; result++)
            columns->out[result][i] = out[result];
    }
}
