#include "render/multiscatter/diffusion.h"

enum { MOST_ITERATIONS = 200 };

/* Iteration ends when the squared residual has fallen to this fraction of its first value. */
static const float residual_tolerance = 2e-6f;

/* The fraction of the dropped fill-in that is moved to the factor's diagonal (Gustafsson 1978). */
static const float relaxation = 0.9f;

/* A link is dropped if its conductance is under this fraction of its cells' loss terms. */
static const float weakest_link = 0.02f;

/* Every array has a plane of zeros before and after it. */
typedef struct equations {
    const ty_solver_grid *grid;
    TY_LIST(uint32_t) linked; /* The cells that have a link, in order. */
    ty_rgba *links[3];        /* The conductance from each cell to the next. */
    ty_rgba *diagonal, *pivots;
    ty_rgba *residual, *direction, *product;
} equations;

static ty_rgba *padded(ty_arena *scratch, const ty_solver_grid *grid)
{
    return TY_NEW_ARRAY(scratch, ty_rgba, grid->count + 2 * (size_t)grid->strides[2]) +
           grid->strides[2];
}

/* Near a flat boundary, diffusion carries the fraction 1 - 2 E3(tau) of the flux, which is close to
 * (1 - 2 P)^1.5. In empty cells the mean free path is limited to `longest_path`. */
static ty_rgba diffusivity(const ty_solver_grid *grid, size_t index, float longest_path)
{
    ty_rgba diffusive = 1 - 2 * grid->escape[index];
    for (int c = 0; c < 4; c++)
        diffusive[c] = diffusive[c] > 0 ? diffusive[c] * sqrtf(diffusive[c]) : 0;
    return diffusive / (3 * grid->sigma_t[index] + 1 / longest_path);
}

/* The factor f of solver_grid.h. Light that escapes from optical depth x is partly replaced by long
 * flights from deeper in, which diffusion also omits. Scaling the loss by 1/(x + 0.71) reproduces
 * the solution of the Milne problem, J ~ x + 0.71. x is estimated from P, with constants fitted to
 * sweeps through thick slabs. */
static ty_rgba milne_factor(ty_rgba escape)
{
    for (int c = 0; c < 4; c++)
        escape[c] = escape[c] < 0.25f ? 1 / (0.75f - 0.38f * logf(2 * escape[c] + 1e-30f)) : 1;
    return escape;
}

static void link_cells(equations *e, const ty_rgba *diffusivities, int axis)
{
    const ty_solver_grid *grid = e->grid;
    float scale = (float)pow(grid->unit / grid->cell.at[axis], 2);
    ptrdiff_t stride = grid->strides[axis], run = stride * grid->cache_grid->size[axis];
    for (ptrdiff_t start = 0; start < (ptrdiff_t)grid->count; start += run)
        for (ptrdiff_t i = start; i < start + run - stride; i++) {
            ty_rgba a = diffusivities[i], b = diffusivities[i + stride];
            ty_rgba link = 2 * scale * a * b / (a + b + 1e-20f);
            if (!grid->blocked_faces[axis][i] &&
                ty_rgba_peak(link) >
                    weakest_link * fminf(e->diagonal[i][1], e->diagonal[i + stride][1]))
                e->links[axis][i] = link;
        }
}

static void assemble(equations *e, ty_arena *scratch)
{
    const ty_solver_grid *grid = e->grid;
    double longest_path = INFINITY;
    for (int axis = 0; axis < 3; axis++)
        longest_path =
            ty_min(longest_path, grid->cell.at[axis] * grid->cache_grid->size[axis] / grid->unit);
    for (size_t i = 0; i < grid->count; i++) {
        ty_rgba escape = grid->escape[i];
        e->product[i] = diffusivity(grid, i, (float)longest_path);
        ty_rgba absorbed = grid->sigma_t[i] - grid->sigma_s[i],
                scattered = milne_factor(escape) * grid->sigma_s[i];
        e->diagonal[i] = absorbed + escape * scattered + 1e-7f * e->product[i] + 1e-20f;
        e->residual[i] = (absorbed + scattered) * grid->outside[i] + (1 - escape) * grid->source[i];
    }
    for (int axis = 0; axis < 3; axis++)
        link_cells(e, e->product, axis);
    for (ptrdiff_t i = 0; i < (ptrdiff_t)grid->count; i++) {
        ty_rgba sum = {0};
        for (int axis = 0; axis < 3; axis++)
            sum += e->links[axis][i] + e->links[axis][i - grid->strides[axis]];
        e->diagonal[i] += sum;
        e->product[i] = ty_rgba_all(0);
        if (ty_rgba_is_black(sum))
            grid->mean[i] = e->residual[i] / e->diagonal[i];
        else
            TY_PUSH(scratch, e->linked) = (uint32_t)i;
    }
}

/* Computes the reciprocal diagonal of the modified incomplete Cholesky preconditioner. */
static void factor(const equations *e)
{
    for (size_t k = 0; k < e->linked.count; k++) {
        ptrdiff_t i = e->linked.items[k];
        ty_rgba pivot = e->diagonal[i];
        for (int axis = 0; axis < 3; axis++) {
            ptrdiff_t j = i - e->grid->strides[axis];
            ty_rgba link = e->links[axis][j],
                    all = e->links[0][j] + e->links[1][j] + e->links[2][j];
            pivot -= link * (link + relaxation * (all - link)) * e->pivots[j];
        }
        for (int c = 0; c < 4; c++)
            e->pivots[i][c] = 1 / fmaxf(pivot[c], 0.02f * e->diagonal[i][c]);
    }
}

/* Stores the preconditioned residual in `product`, and returns its dot product with the
 * residual. */
static ty_rgba precondition(const equations *e)
{
    ptrdiff_t x = e->grid->strides[0], z = e->grid->strides[2];
    const ty_rgba *along_x = e->links[0], *along_y = e->links[1], *along_z = e->links[2];
    ty_rgba *v = e->product, dot = {0};
    for (size_t k = 0; k < e->linked.count; k++) {
        ptrdiff_t i = e->linked.items[k];
        v[i] = (e->residual[i] + along_x[i - x] * v[i - x] + along_z[i - z] * v[i - z] +
                along_y[i - 1] * v[i - 1]) *
               e->pivots[i];
    }
    for (size_t k = e->linked.count; k-- > 0;) {
        ptrdiff_t i = e->linked.items[k];
        v[i] +=
            (along_x[i] * v[i + x] + along_z[i] * v[i + z] + along_y[i] * v[i + 1]) * e->pivots[i];
        dot += v[i] * e->residual[i];
    }
    return dot;
}

/* Stores the matrix times `direction` in `product`, and returns its dot product with
 * `direction`. */
static ty_rgba multiply(const equations *e)
{
    const ty_rgba *v = e->direction;
    ty_rgba dot = {0};
    for (size_t k = 0; k < e->linked.count; k++) {
        ptrdiff_t i = e->linked.items[k];
        ty_rgba sum = e->diagonal[i] * v[i];
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            ptrdiff_t stride = e->grid->strides[axis];
            sum -= e->links[axis][i] * v[i + stride] + e->links[axis][i - stride] * v[i - stride];
        }
        e->product[i] = sum;
        dot += sum * v[i];
    }
    return dot;
}

static bool has_converged(ty_rgba rho, ty_rgba first)
{
    return !(rho[0] > residual_tolerance * first[0] || rho[1] > residual_tolerance * first[1] ||
             rho[2] > residual_tolerance * first[2]);
}

static void iterate(const equations *e)
{
    const float tiny = 1e-30f;
    ty_rgba *mean = e->grid->mean, rho = precondition(e), first = rho, beta = {0};
    for (int iteration = 0; iteration < MOST_ITERATIONS && !has_converged(rho, first);
         iteration++) {
        for (size_t k = 0; k < e->linked.count; k++) {
            uint32_t i = e->linked.items[k];
            e->direction[i] = e->product[i] + beta * e->direction[i];
        }
        ty_rgba step = rho / (multiply(e) + tiny), last_rho = rho;
        for (size_t k = 0; k < e->linked.count; k++) {
            uint32_t i = e->linked.items[k];
            mean[i] += step * e->direction[i];
            e->residual[i] -= step * e->product[i];
        }
        rho = precondition(e);
        beta = rho / (last_rho + tiny);
    }
}

void ty_diffusion_solve(ty_solver_grid *grid, ty_arena *scratch)
{
    ty_arena_mark mark = scratch->top;
    equations e = {.grid = grid};
    ty_rgba **arrays[] = {&e.links[0], &e.links[1], &e.links[2],  &e.diagonal,
                          &e.pivots,   &e.residual, &e.direction, &e.product};
    for (size_t i = 0; i < TY_COUNT(arrays); i++)
        *arrays[i] = padded(scratch, grid);
    assemble(&e, scratch);
    factor(&e);
    iterate(&e);
    ty_arena_rewind(scratch, mark);
}
