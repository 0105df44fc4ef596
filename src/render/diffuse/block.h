/* One ambient grid while it is being solved.
 *
 * Light is carried across clear and thin cells by sweeps along 24 directions, and through thick
 * ones by diffusion. The two meet in the escape probability P, which a sweep finds too. Of the
 * light scattered at a place, P leaves with no further collision, and only the rest diffuses:
 *
 *     -div(D grad J) + (sigma_a + f P sigma_s) J = (sigma_a + f sigma_s) J0 + (1 - P) Q
 *
 * J is the mean radiance, J0 that which came from outside unscattered, and Q the source that lamps
 * and emission make; f is 1 but far from any edge. Deep inside this is the diffusion equation; in a
 * thin medium D vanishes, and it is Hillaire's closure; at a cloud's edge, whatever its shape, it
 * gives Marshak's condition. Sweeps of the light that J scatters then give the result, with its
 * flow. */
#ifndef TY_RENDER_DIFFUSE_BLOCK_H
#define TY_RENDER_DIFFUSE_BLOCK_H

#include "render/diffuse/tract.h"

/* Direction 3 * octant + i leans most along axis i; bit i of the octant makes that axis negative.
 * These are the level-symmetric S4 ordinates, which have equal weights. */
enum { TY_OCTANTS = 8, TY_ORDINATES = 3 * TY_OCTANTS };
#define TY_ORDINATE_MAJOR 0.8688903f
#define TY_ORDINATE_MINOR 0.3500212f

/* A surface between a cell and the next along an axis. Side 0 faces the lower cell. */
typedef struct ty_wall {
    struct ty_wall_side {
        ty_tone radiance, albedo;
        ty_tone outside;        /* The mean radiance that reaches it from outside the block, */
        ty_tone last, arriving; /* and from within, in the last sweep and in this one. */
        bool buried;            /* This side is within a solid. */
    } sides[2];
} ty_wall;

/* The light that enters through one side of the block. Its two axes follow that of the side. */
typedef struct ty_inlet {
    ty_tone *by_cell; /* If the side cuts through the tract; else NULL. */
    int probes[2];
    ty_tone (*by_probe)[TY_ORDINATES];
} ty_inlet;

/* Coefficients are for a length of `unit`. A tone of light has the grey of the part that is media's
 * glow in its last lane, since only that lights surfaces. */
typedef struct ty_block {
    ty_tract *tract;
    ty_ambient_grid *grid; /* Its cells gather the result. */
    size_t count;
    ptrdiff_t strides[3];
    ty_vec3 cell; /* True lengths. */
    double unit;

    ty_tone *sigma, *scatter, *source;
    ty_wall **walls[3]; /* For each cell, that towards the next; mostly NULL. */
    uint8_t *blocked;   /* For each cell, a bit for each face with a wall. */
    ty_inlet inlets[6]; /* By face: 2 * axis, plus 1 on the high side. */

    ty_tone *escape, *outside, *mean; /* P, J0 and J. */
    ty_moments *moments;              /* Along the block's own axes. */
} ty_block;

static inline ptrdiff_t ty_block_index(const ty_block *block, const int at[3])
{
    return at[0] * block->strides[0] + at[1] + at[2] * block->strides[2];
}

/* The place in the chart that is so many cells from the grid's corner. */
static inline ty_vec3 ty_block_place(const ty_block *block, ty_vec3 cells)
{
    for (int i = 0; i < 3; i++)
        cells.at[i] = block->grid->box.low.at[i] + cells.at[i] / block->grid->per_cell.at[i];
    return cells;
}

static inline ty_vec3 ty_block_centre(const ty_block *block, const int at[3])
{
    return ty_chart_point(&block->tract->ambience.chart,
                          ty_block_place(block, ty_vec(at[0] + 0.5, at[1] + 0.5, at[2] + 0.5)));
}

/* The wall on a face of a cell, which must be blocked. */
static inline ty_wall *ty_block_wall(const ty_block *block, ptrdiff_t index, int face)
{
    return block->walls[face / 2][face % 2 ? index : index - block->strides[face / 2]];
}

/* The block lives in `work`, and the cells of the tract's next grid in `arena`. */
ty_block ty_block_create(ty_arena *arena, ty_arena *work, ty_tract *tract);

/* After every column, wall and inlet is in place. It completes the grid. */
void ty_block_solve(ty_block *block, ty_arena *scratch);

#endif
