#include "fluid/pressure.h"

#include <math.h>
#include <string.h>

enum { MOST_LEVELS = 16, MOST_ROUNDS = 200 };

static const float damping = 6.0f / 7; /* The damping with which Jacobi's method smooths best. */
static const double precision = 6e-5;

/* The equations A x = b on one grid, where A x sums a cell's faces' weights times its excess over
 * the neighbour there. */
typedef struct level {
    ty_cells cells;
    const float *weights[3];
    float *relaxing; /* The damping over the sum of the weights; 0 in a closed cell. */
    float *b, *x, *spare;
} level;

struct ty_pressure_solver {
    level levels[MOST_LEVELS];
    int count;
    float *direction, *change;
};

/* What one pass over a level's rows works on. */
typedef struct pass {
    const level *on;
    const float *in;
    float *out;
    float factor;
    float *const *velocity;
    const ty_pressure_solver *pressure_solver;
} pass;

/* A copy of what the stencil reads, which the compiler can keep in registers. */
typedef struct matrix {
    const float *x, *y, *z;
    ptrdiff_t up, back;
} matrix;

static matrix matrix_of(const level *l)
{
    return (matrix){l->weights[0], l->weights[1], l->weights[2], l->cells.step[1],
                    l->cells.step[2]};
}

static inline float apply(matrix a, const float *in, ptrdiff_t i)
{
    return a.x[i] * (in[i] - in[i - 1]) + a.x[i + 1] * (in[i] - in[i + 1]) +
           a.y[i] * (in[i] - in[i - a.up]) + a.y[i + a.up] * (in[i] - in[i + a.up]) +
           a.z[i] * (in[i] - in[i - a.back]) + a.z[i + a.back] * (in[i] - in[i + a.back]);
}

static ty_reduction relax_from_zero(const void *context, ty_row row)
{
    const pass *p = context;
    const float *b = p->on->b, *relaxing = p->on->relaxing;
    float *out = p->out;
#pragma omp simd
    for (ptrdiff_t i = row.first; i < row.end; i++)
        out[i] = relaxing[i] * b[i];
    return (ty_reduction){0};
}

/* Sums the result times b. */
static ty_reduction relax(const void *context, ty_row row)
{
    const pass *p = context;
    const matrix a = matrix_of(p->on);
    const float *in = p->in, *b = p->on->b, *relaxing = p->on->relaxing;
    float *out = p->out, sum = 0;
#pragma omp simd reduction(+ : sum)
    for (ptrdiff_t i = row.first; i < row.end; i++) {
        out[i] = in[i] + relaxing[i] * (b[i] - apply(a, in, i));
        sum += out[i] * b[i];
    }
    return (ty_reduction){.sum = sum};
}

/* A row of the next level gets the sum of the residuals under each of its cells. */
static ty_reduction gather_residual(const void *context, ty_row row)
{
    const pass *p = context;
    const matrix a = matrix_of(p->on);
    const ty_cells *fine = &p->on->cells;
    const float *x = p->on->x, *b = p->on->b;
    float sums[fine->size[0] + 1];
    memset(sums, 0, sizeof sums);
    for (int z = 2 * row.z - 1; z <= 2 * row.z && z <= fine->size[2]; z++)
        for (int y = 2 * row.y - 1; y <= 2 * row.y && y <= fine->size[1]; y++) {
            ptrdiff_t first = ty_cell_at(fine, 1, y, z), count = fine->size[0];
#pragma omp simd
            for (ptrdiff_t i = 0; i < count; i++)
                sums[i] += b[first + i] - apply(a, x, first + i);
        }
    for (ptrdiff_t i = 0; i < row.end - row.first; i++)
        p->out[row.first + i] = sums[2 * i] + sums[2 * i + 1];
    return (ty_reduction){0};
}

static ty_reduction add_coarse(const void *context, ty_row row)
{
    const level *fine = ((const pass *)context)->on, *coarse = fine + 1;
    const float *from = coarse->x + ty_cell_at(&coarse->cells, 1, (row.y + 1) / 2, (row.z + 1) / 2);
    float *x = fine->x + row.first;
    for (size_t i = 0; i < (size_t)(row.end - row.first); i++)
        x[i] += from[i / 2];
    return (ty_reduction){0};
}

/* One V-cycle, which is the same forwards and backwards. Returns x . b. */
static double cycle(const ty_pressure_solver *pressure_solver, ty_pool *pool, int depth)
{
    const level *l = &pressure_solver->levels[depth];
    const pass onwards = {.on = l, .in = l->x, .out = l->spare},
               back = {.on = l, .in = l->spare, .out = l->x};
    ty_cells_run(&l->cells, pool, relax_from_zero, &onwards);
    ty_cells_run(&l->cells, pool, relax, &back);
    if (depth + 1 < pressure_solver->count) {
        ty_cells_run(&l[1].cells, pool, gather_residual, &(pass){.on = l, .out = l[1].b});
        cycle(pressure_solver, pool, depth + 1);
        ty_cells_run(&l->cells, pool, add_coarse, &onwards);
    }
    ty_cells_run(&l->cells, pool, relax, &onwards);
    return ty_cells_run(&l->cells, pool, relax, &back).sum;
}

static ty_reduction turn_direction(const void *context, ty_row row)
{
    const pass *p = context;
    const float *x = p->on->x, factor = p->factor;
    float *direction = p->pressure_solver->direction;
#pragma omp simd
    for (ptrdiff_t i = row.first; i < row.end; i++)
        direction[i] = x[i] + (factor != 0 ? factor * direction[i] : 0);
    return (ty_reduction){0};
}

/* Puts A times the direction in `spare`, and sums their product. */
static ty_reduction try_direction(const void *context, ty_row row)
{
    const pass *p = context;
    const matrix a = matrix_of(p->on);
    const float *direction = p->pressure_solver->direction;
    float *out = p->on->spare, sum = 0;
#pragma omp simd reduction(+ : sum)
    for (ptrdiff_t i = row.first; i < row.end; i++) {
        out[i] = apply(a, direction, i);
        sum += out[i] * direction[i];
    }
    return (ty_reduction){.sum = sum};
}

/* The peak is that of the residual. */
static ty_reduction move_along(const void *context, ty_row row)
{
    const pass *p = context;
    const float *direction = p->pressure_solver->direction, *effect = p->on->spare,
                factor = p->factor;
    float *change = p->pressure_solver->change, *b = p->on->b, peak = 0;
#pragma omp simd reduction(max : peak)
    for (ptrdiff_t i = row.first; i < row.end; i++) {
        change[i] += factor * direction[i];
        b[i] -= factor * effect[i];
        peak = fabsf(b[i]) > peak ? fabsf(b[i]) : peak;
    }
    return (ty_reduction){.peak = peak};
}

/* Takes the gradient of `in` from the velocity. The peak is the greatest speed. */
static ty_reduction push(const void *context, ty_row row)
{
    const pass *p = context;
    float peak = 0;
    for (int axis = 0; axis < 3; axis++) {
        const float *free = p->on->weights[axis], *here = p->in,
                    *before = here - p->on->cells.step[axis];
        float *velocity = p->velocity[axis];
#pragma omp simd reduction(max : peak)
        for (ptrdiff_t i = row.first; i < row.end; i++) {
            velocity[i] -= free[i] * (here[i] - before[i]);
            float speed = free[i] * fabsf(velocity[i]);
            peak = speed > peak ? speed : peak;
        }
    }
    return (ty_reduction){.peak = peak};
}

/* Sets b to what flows into each cell, and the change to 0. */
static ty_reduction measure_inflow(const void *context, ty_row row)
{
    const pass *p = context;
    const float *u = p->velocity[0], *v = p->velocity[1], *w = p->velocity[2],
                *relaxing = p->on->relaxing;
    const ptrdiff_t up = p->on->cells.step[1], back = p->on->cells.step[2];
    float *b = p->on->b, *change = p->pressure_solver->change, peak = 0;
#pragma omp simd reduction(max : peak)
    for (ptrdiff_t i = row.first; i < row.end; i++) {
        float inflow = (u[i] - u[i + 1]) + (v[i] - v[i + up]) + (w[i] - w[i + back]);
        b[i] = relaxing[i] > 0 ? inflow : 0;
        change[i] = 0;
        peak = fabsf(b[i]) > peak ? fabsf(b[i]) : peak;
    }
    return (ty_reduction){.peak = peak};
}

static ty_reduction add_change(const void *context, ty_row row)
{
    const pass *p = context;
    const float *change = p->pressure_solver->change;
    float *pressure = p->out;
#pragma omp simd
    for (ptrdiff_t i = row.first; i < row.end; i++)
        pressure[i] += change[i];
    return (ty_reduction){0};
}

/* Works on the change until the residual is under the limit. Returns the rounds. */
static int solve(const ty_pressure_solver *pressure_solver, ty_pool *pool, double limit,
                 int most_rounds)
{
    pass p = {.on = pressure_solver->levels, .pressure_solver = pressure_solver};
    const ty_cells *cells = &p.on->cells;
    double last = 0;
    for (int round = 1;; round++) {
        double fit = cycle(pressure_solver, pool, 0);
        p.factor = round > 1 ? (float)(fit / last) : 0;
        last = fit;
        ty_cells_run(cells, pool, turn_direction, &p);
        p.factor = (float)(fit / ty_cells_run(cells, pool, try_direction, &p).sum);
        if (!(p.factor > 0 && isfinite(p.factor)))
            return most_rounds;
        if (ty_cells_run(cells, pool, move_along, &p).peak <= limit || round == most_rounds)
            return round;
    }
}

/* The limit follows the speed, which the pressure changes; so a solution is checked, and refined.
 */
int ty_project(ty_pressure_solver *pressure_solver, ty_pool *pool, float *const velocity[3],
               float *pressure)
{
    pass p = {.on = pressure_solver->levels,
              .in = pressure,
              .out = pressure,
              .velocity = velocity,
              .pressure_solver = pressure_solver};
    const ty_cells *cells = &p.on->cells;
    double speed = ty_faces_run(cells, pool, push, &p).peak, noise = 1e-7 * speed;
    int rounds = 0;
    for (p.in = pressure_solver->change; rounds < MOST_ROUNDS;) {
        double inflow = ty_cells_run(cells, pool, measure_inflow, &p).peak;
        if (inflow <= fmax(1.5 * precision * speed, noise))
            break;
        rounds +=
            solve(pressure_solver, pool, precision * fmax(speed, inflow / 6), MOST_ROUNDS - rounds);
        speed = ty_faces_run(cells, pool, push, &p).peak;
        ty_cells_run(cells, pool, add_change, &p);
    }
    return rounds;
}

/* A coarse face has half the weight of the four under it, since its cells are twice as far apart.
 */
static const float *coarse_weights(ty_arena *arena, const level *fine, const ty_cells *coarse,
                                   int axis)
{
    float *weights = TY_NEW_ARRAY(arena, float, coarse->count);
    const int *size = fine->cells.size;
    for (int z = 1; z <= size[2] + 1; z++)
        for (int y = 1; y <= size[1] + 1; y++) {
            ty_check_cancel(arena->errors);
            for (int x = 1; x <= size[0] + 1; x++) {
                int face = (int[]){x, y, z}[axis], to[3] = {(x + 1) / 2, (y + 1) / 2, (z + 1) / 2};
                to[axis] = face / 2 + 1;
                if (face % 2 == 1 || face > size[axis])
                    weights[ty_cell_at(coarse, to[0], to[1], to[2])] +=
                        fine->weights[axis][ty_cell_at(&fine->cells, x, y, z)] / 2;
            }
        }
    return weights;
}

static void furnish(ty_arena *arena, level *l)
{
    const ty_cells *cells = &l->cells;
    l->relaxing = TY_NEW_ARRAY(arena, float, cells->count);
    l->b = TY_NEW_ARRAY(arena, float, cells->count);
    l->x = TY_NEW_ARRAY(arena, float, cells->count);
    l->spare = TY_NEW_ARRAY(arena, float, cells->count);
    for (ptrdiff_t i = 0; i + cells->step[2] < (ptrdiff_t)cells->count; i++) {
        ty_cells_check_cancel((size_t)i);
        float sum = 0;
        for (int axis = 0; axis < 3; axis++)
            sum += l->weights[axis][i] + l->weights[axis][i + cells->step[axis]];
        l->relaxing[i] = sum > 0 ? damping / sum : 0;
    }
}

ty_pressure_solver *ty_pressure_solver_create(ty_arena *arena, const ty_cells *cells,
                                              float *const free[3])
{
    ty_pressure_solver *pressure_solver = TY_NEW(arena, ty_pressure_solver);
    pressure_solver->direction = TY_NEW_ARRAY(arena, float, cells->count);
    pressure_solver->change = TY_NEW_ARRAY(arena, float, cells->count);
    pressure_solver->levels[0] = (level){.cells = *cells, .weights = {free[0], free[1], free[2]}};
    for (level *l = pressure_solver->levels;; l++) {
        furnish(arena, l);
        pressure_solver->count++;
        const int *size = l->cells.size;
        if (size[0] <= 2 && size[1] <= 2 && size[2] <= 2)
            return pressure_solver;
        l[1].cells = ty_cells_of((int[]){(size[0] + 1) / 2, (size[1] + 1) / 2, (size[2] + 1) / 2});
        for (int axis = 0; axis < 3; axis++)
            l[1].weights[axis] = coarse_weights(arena, l, &l[1].cells, axis);
    }
}
