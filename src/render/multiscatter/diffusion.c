#include "render/multiscatter/diffusion.h"

enum { MOST_ROUNDS = 200 };

/* The square of the part of the first residual that may be left. */
static const float settled = 2e-6f;

/* How much of the fill-in that the factors leave out is moved to their diagonal (Gustafsson 1978).
 */
static const float relaxation = 0.9f;

/* A link that carries less than this part of what its cells lose is not worth solving for. */
static const float weakest_link = 0.02f;

/* Every array has a plane of zeros before and after it. */
typedef struct equations {
    const ty_solver_grid *block;
    TY_LIST(uint32_t) linked; /* The cells that have a link, in order. */
    ty_rgba *links[3];        /* The conductance from each cell to the next. */
    ty_rgba *diagonal, *pivots;
    ty_rgba *residual, *direction, *product;
} equations;

static ty_rgba *padded(ty_arena *scratch, const ty_solver_grid *block)
{
    return TY_NEW_ARRAY(scratch, ty_rgba, block->count + 2 * (size_t)block->strides[2]) +
           block->strides[2];
}

/* Near a flat edge, the part of the flow that diffusion carries is 1 - 2 E3(depth), which is close
 * to (1 - 2 P)^1.5. Light crosses a clear gap as if its free path were `widest`. */
static ty_rgba diffusivity(const ty_solver_grid *block, size_t index, float widest)
{
    ty_rgba held = 1 - 2 * block->escape[index];
    for (int c = 0; c < 4; c++)
        held[c] = held[c] > 0 ? held[c] * sqrtf(held[c]) : 0;
    return held / (3 * block->sigma[index] + 1 / widest);
}

/* What escapes from the depth x is made up for by light that diffusion does not carry either: that
 * of long flights from deeper still. Milne's solution, J ~ x + 0.71, holds if it counts for only
 * 1/(x + 0.71). The depth is told from P, with constants fitted to the sweeps on thick slabs. */
static ty_rgba net_part(ty_rgba escape)
{
    for (int c = 0; c < 4; c++)
        escape[c] = escape[c] < 0.25f ? 1 / (0.75f - 0.38f * logf(2 * escape[c] + 1e-30f)) : 1;
    return escape;
}

static void link_cells(equations *e, const ty_rgba *diffusivities, int axis)
{
    const ty_solver_grid *block = e->block;
    float scale = (float)pow(block->unit / block->cell.at[axis], 2);
    ptrdiff_t stride = block->strides[axis], run = stride * block->grid->size[axis];
    for (ptrdiff_t start = 0; start < (ptrdiff_t)block->count; start += run)
        for (ptrdiff_t i = start; i < start + run - stride; i++) {
            ty_rgba a = diffusivities[i], b = diffusivities[i + stride];
            ty_rgba link = 2 * scale * a * b / (a + b + 1e-20f);
            if (!block->walls[axis][i] &&
                ty_rgba_peak(link) >
                    weakest_link * fminf(e->diagonal[i][1], e->diagonal[i + stride][1]))
                e->links[axis][i] = link;
        }
}

static void assemble(equations *e, ty_arena *scratch)
{
    const ty_solver_grid *block = e->block;
    double widest = INFINITY;
    for (int axis = 0; axis < 3; axis++)
        widest = ty_min(widest, block->cell.at[axis] * block->grid->size[axis] / block->unit);
    for (size_t i = 0; i < block->count; i++) {
        ty_rgba escape = block->escape[i];
        e->product[i] = diffusivity(block, i, (float)widest);
        ty_rgba absorbed = block->sigma[i] - block->scatter[i],
                open = net_part(escape) * block->scatter[i];
        e->diagonal[i] = absorbed + escape * open + 1e-7f * e->product[i] + 1e-20f;
        e->residual[i] = (absorbed + open) * block->outside[i] + (1 - escape) * block->source[i];
    }
    for (int axis = 0; axis < 3; axis++)
        link_cells(e, e->product, axis);
    for (ptrdiff_t i = 0; i < (ptrdiff_t)block->count; i++) {
        ty_rgba sum = {0};
        for (int axis = 0; axis < 3; axis++)
            sum += e->links[axis][i] + e->links[axis][i - block->strides[axis]];
        e->diagonal[i] += sum;
        e->product[i] = ty_rgba_all(0);
        if (ty_rgba_is_black(sum))
            block->mean[i] = e->residual[i] / e->diagonal[i];
        else
            TY_PUSH(scratch, e->linked) = (uint32_t)i;
    }
}

/* The inverses of the diagonal of a modified incomplete Cholesky factor. */
static void factor(const equations *e)
{
    for (size_t k = 0; k < e->linked.count; k++) {
        ptrdiff_t i = e->linked.items[k];
        ty_rgba pivot = e->diagonal[i];
        for (int axis = 0; axis < 3; axis++) {
            ptrdiff_t j = i - e->block->strides[axis];
            ty_rgba link = e->links[axis][j],
                    all = e->links[0][j] + e->links[1][j] + e->links[2][j];
            pivot -= link * (link + relaxation * (all - link)) * e->pivots[j];
        }
        for (int c = 0; c < 4; c++)
            e->pivots[i][c] = 1 / fmaxf(pivot[c], 0.02f * e->diagonal[i][c]);
    }
}

/* Puts the preconditioned residual in `product`, and returns its product with the residual. */
static ty_rgba precondition(const equations *e)
{
    ptrdiff_t x = e->block->strides[0], z = e->block->strides[2];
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

/* Puts the matrix times the direction in `product`, and returns its product with the direction. */
static ty_rgba multiply(const equations *e)
{
    const ty_rgba *v = e->direction;
    ty_rgba dot = {0};
    for (size_t k = 0; k < e->linked.count; k++) {
        ptrdiff_t i = e->linked.items[k];
        ty_rgba sum = e->diagonal[i] * v[i];
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            ptrdiff_t stride = e->block->strides[axis];
            sum -= e->links[axis][i] * v[i + stride] + e->links[axis][i - stride] * v[i - stride];
        }
        e->product[i] = sum;
        dot += sum * v[i];
    }
    return dot;
}

static bool has_settled(ty_rgba left, ty_rgba first)
{
    return !(left[0] > settled * first[0] || left[1] > settled * first[1] ||
             left[2] > settled * first[2]);
}

static void iterate(const equations *e)
{
    const float tiny = 1e-30f;
    ty_rgba *mean = e->block->mean, left = precondition(e), first = left, keep = {0};
    for (int round = 0; round < MOST_ROUNDS && !has_settled(left, first); round++) {
        for (size_t k = 0; k < e->linked.count; k++) {
            uint32_t i = e->linked.items[k];
            e->direction[i] = e->product[i] + keep * e->direction[i];
        }
        ty_rgba step = left / (multiply(e) + tiny), before = left;
        for (size_t k = 0; k < e->linked.count; k++) {
            uint32_t i = e->linked.items[k];
            mean[i] += step * e->direction[i];
            e->residual[i] -= step * e->product[i];
        }
        left = precondition(e);
        keep = left / (before + tiny);
    }
}

void ty_diffusion_solve(ty_solver_grid *block, ty_arena *scratch)
{
    ty_arena_mark mark = scratch->top;
    equations e = {.block = block};
    ty_rgba **arrays[] = {&e.links[0], &e.links[1], &e.links[2],  &e.diagonal,
                          &e.pivots,   &e.residual, &e.direction, &e.product};
    for (size_t i = 0; i < TY_COUNT(arrays); i++)
        *arrays[i] = padded(scratch, block);
    assemble(&e, scratch);
    factor(&e);
    iterate(&e);
    ty_arena_rewind(scratch, mark);
}
