/* One grid of a radiance cache while it is being solved.
 *
 * Discrete-ordinates sweeps in 24 directions carry light through empty and thin cells, and
 * diffusion carries it through thick ones. They are coupled by the escape probability P, which a
 * sweep also finds. Of the light scattered at a point, the fraction P leaves without another
 * collision, and only the rest diffuses:
 *
 *     -div(D grad J) + (sigma_a + f P sigma_s) J = (sigma_a + f sigma_s) J0 + (1 - P) Q
 *
 * J is the mean radiance, J0 the part that came from outside unscattered, and Q the source from
 * lights and emission. The factor f is 1 near a boundary; see diffusion.c. Deep inside, this is the
 * diffusion equation. In a thin medium D vanishes, and it is Hillaire's (2020) geometric series. At
 * a boundary of any shape it gives Marshak's condition. Final sweeps of the light that J scatters
 * give the result and its flux. */
#ifndef TY_RENDER_MULTISCATTER_SOLVER_GRID_H
#define TY_RENDER_MULTISCATTER_SOLVER_GRID_H

#include "render/multiscatter/domain.h"

/* The level-symmetric S4 ordinates, which have equal weights. Ordinate 3 * octant + i has its major
 * component on axis i, and bit i of the octant makes that axis negative. */
enum { TY_OCTANTS = 8, TY_ORDINATES = 3 * TY_OCTANTS };
#define TY_ORDINATE_MAJOR 0.8688903f
#define TY_ORDINATE_MINOR 0.3500212f

/* A surface between a cell and the next along an axis. Side 0 faces the lower cell. */
typedef struct ty_blocked_face {
    struct ty_face_side {
        ty_rgba radiance, albedo;
        ty_rgba outside;        /* The mean incident radiance from outside the grid. */
        ty_rgba last, arriving; /* That from inside, in the last sweep and this one. */
        bool buried;            /* This side is within a solid. */
    } sides[2];
} ty_blocked_face;

/* The radiance that enters through one face. Its two axes follow the face's own, cyclically. */
typedef struct ty_boundary_condition {
    ty_rgba *by_cell; /* NULL unless the face is inside the domain. */
    int probes[2];
    ty_rgba (*by_probe)[TY_ORDINATES];
} ty_boundary_condition;

/* Coefficients are per `unit` of length. The last lane of a radiance is the grey of the part that
 * comes from media, since only that part lights surfaces here. */
typedef struct ty_solver_grid {
    ty_ms_domain *domain;
    ty_radiance_grid *cache_grid; /* Its cells receive the result. */
    size_t count;
    ptrdiff_t strides[3];
    ty_vec3 cell; /* A cell's size in world units. */
    double unit;

    ty_rgba *sigma_t, *sigma_s, *source;
    ty_blocked_face **blocked_faces[3];  /* By axis and cell, on the high side; or NULL. */
    uint8_t *blocked;                    /* For each cell, a bit for each blocked face. */
    ty_boundary_condition boundaries[6]; /* By face: 2 * axis, plus 1 on the high side. */

    ty_rgba *escape, *outside, *mean; /* P, J0 and J. */
    ty_sh1 *moments;                  /* In the grid's own basis. */
} ty_solver_grid;

static inline ptrdiff_t ty_solver_grid_index(const ty_solver_grid *grid, const int at[3])
{
    return at[0] * grid->strides[0] + at[1] + at[2] * grid->strides[2];
}

/* Converts a position in cells from the grid's corner to the mapping's coordinates. */
static inline ty_vec3 ty_solver_grid_coords(const ty_solver_grid *grid, ty_vec3 cells)
{
    for (int i = 0; i < 3; i++)
        cells.at[i] =
            grid->cache_grid->box.low.at[i] + cells.at[i] / grid->cache_grid->per_cell.at[i];
    return cells;
}

static inline ty_vec3 ty_solver_grid_centre(const ty_solver_grid *grid, const int at[3])
{
    return ty_grid_mapping_to_world(
        &grid->domain->radiance_cache.mapping,
        ty_solver_grid_coords(grid, ty_vec(at[0] + 0.5, at[1] + 0.5, at[2] + 0.5)));
}

/* The cell's face must be blocked. */
static inline ty_blocked_face *ty_solver_grid_blocked_face(const ty_solver_grid *grid,
                                                           ptrdiff_t index, int face)
{
    return grid->blocked_faces[face / 2][face % 2 ? index : index - grid->strides[face / 2]];
}

/* Starts the domain's next grid. The cache's cells are allocated in `arena`, and all else in
 * `work`. The boundary conditions are still to be created. */
ty_solver_grid ty_solver_grid_create(ty_arena *arena, ty_arena *work, ty_ms_domain *domain);

#endif
