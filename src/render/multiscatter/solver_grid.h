/* One ambient grid while it is being solved.
 *
 * Light is carried across clear and thin cells by sweeps along 24 directions, and through thick
 * ones by diffusion. The two meet in the escape probability P, which a sweep finds too. Of the
 * light scattered at a place, P leaves with no further collision, and only the rest diffuses:
 *
 *     -div(D grad J) + (sigma_a + f P sigma_s) J = (sigma_a + f sigma_s) J0 + (1 - P) Q
 *
 * J is the mean radiance, J0 that which came from outside unscattered, and Q the source that lights
 * and emission make; f is 1 but far from any edge. Deep inside this is the diffusion equation; in a
 * thin medium D vanishes, and it is Hillaire's closure; at a cloud's edge, whatever its shape, it
 * gives Marshak's condition. Sweeps of the light that J scatters then give the result, with its
 * flow. */
#ifndef TY_RENDER_MULTISCATTER_SOLVER_GRID_H
#define TY_RENDER_MULTISCATTER_SOLVER_GRID_H

#include "render/multiscatter/domain.h"

/* Direction 3 * octant + i leans most along axis i; bit i of the octant makes that axis negative.
 * These are the level-symmetric S4 ordinates, which have equal weights. */
enum { TY_OCTANTS = 8, TY_ORDINATES = 3 * TY_OCTANTS };
#define TY_ORDINATE_MAJOR 0.8688903f
#define TY_ORDINATE_MINOR 0.3500212f

/* A surface between a cell and the next along an axis. Side 0 faces the lower cell. */
typedef struct ty_blocked_face {
    struct ty_face_side {
        ty_rgba radiance, albedo;
        ty_rgba outside;        /* The mean radiance that reaches it from outside the block, */
        ty_rgba last, arriving; /* and from within, in the last sweep and in this one. */
        bool buried;            /* This side is within a solid. */
    } sides[2];
} ty_blocked_face;

/* The light that enters through one side of the block. Its two axes follow that of the side. */
typedef struct ty_boundary_condition {
    ty_rgba *by_cell; /* If the side cuts through the tract; else NULL. */
    int probes[2];
    ty_rgba (*by_probe)[TY_ORDINATES];
} ty_boundary_condition;

/* Coefficients are for a length of `unit`. A tone of light has the grey of the part that is media's
 * glow in its last lane, since only that lights surfaces. */
typedef struct ty_solver_grid {
    ty_ms_domain *domain;
    ty_radiance_grid *grid; /* Its cells gather the result. */
    size_t count;
    ptrdiff_t strides[3];
    ty_vec3 cell; /* True lengths. */
    double unit;

    ty_rgba *sigma, *scatter, *source;
    ty_blocked_face **walls[3];      /* For each cell, that towards the next; mostly NULL. */
    uint8_t *blocked;                /* For each cell, a bit for each face with a wall. */
    ty_boundary_condition inlets[6]; /* By face: 2 * axis, plus 1 on the high side. */

    ty_rgba *escape, *outside, *mean; /* P, J0 and J. */
    ty_sh1 *moments;                  /* Along the block's own axes. */
} ty_solver_grid;

static inline ptrdiff_t ty_solver_grid_index(const ty_solver_grid *block, const int at[3])
{
    return at[0] * block->strides[0] + at[1] + at[2] * block->strides[2];
}

/* The place in the chart that is so many cells from the grid's corner. */
static inline ty_vec3 ty_solver_grid_place(const ty_solver_grid *block, ty_vec3 cells)
{
    for (int i = 0; i < 3; i++)
        cells.at[i] = block->grid->box.low.at[i] + cells.at[i] / block->grid->per_cell.at[i];
    return cells;
}

static inline ty_vec3 ty_solver_grid_centre(const ty_solver_grid *block, const int at[3])
{
    return ty_grid_mapping_point(
        &block->domain->radiance_cache.mapping,
        ty_solver_grid_place(block, ty_vec(at[0] + 0.5, at[1] + 0.5, at[2] + 0.5)));
}

/* The wall on a face of a cell, which must be blocked. */
static inline ty_blocked_face *ty_solver_grid_wall(const ty_solver_grid *block, ptrdiff_t index,
                                                   int face)
{
    return block->walls[face / 2][face % 2 ? index : index - block->strides[face / 2]];
}

/* The block lives in `work`, and the cells of the tract's next grid in `arena`. */
ty_solver_grid ty_solver_grid_create(ty_arena *arena, ty_arena *work, ty_ms_domain *domain);

/* After every column, wall and inlet is in place. It completes the grid. */
void ty_solver_grid_solve(ty_solver_grid *block, ty_arena *scratch);

#endif
