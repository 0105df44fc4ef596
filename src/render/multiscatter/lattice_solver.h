/* Solves isotropic scattering in a box of cells, by discrete ordinates along the lattice's 6 axes
 * and 8 diagonals. Light streams through empty cells and diffuses through full ones. */
#ifndef TY_RENDER_MULTISCATTER_LATTICE_SOLVER_H
#define TY_RENDER_MULTISCATTER_LATTICE_SOLVER_H

#include "base/pool.h"
#include "base/simd.h"
#include "render/volumes/voxel_grid.h"

/* The arrays are ordered as voxels are. The outermost cells are a border, which holds no medium. */
typedef struct ty_transport_lattice {
    int size[3];
    ty_vec3 cell;
    float albedo;
    float *sigma_t;
    float *source; /* The radiance that each cell sends of direct light and emission. */

    /* The mean radiance of all but the direct light. That of the border is given, and flows in. The
     * rest is a first guess, and is replaced by the solution. */
    float *radiance;
} ty_transport_lattice;

/* The solver's working memory, which serves one lattice after another. */
typedef struct ty_lattice_room ty_lattice_room;

#define ty_lattice_room_create TY_KERNEL(ty_lattice_room_create)
#define ty_lattice_solve TY_KERNEL(ty_lattice_solve)

/* For lattices of up to so many cells. `pool` is NULL if the caller is itself a task. That changes
 * no bit. */
ty_lattice_room *ty_lattice_room_create(ty_arena *arena, ty_pool *pool, size_t cells);

void ty_lattice_solve(const ty_transport_lattice *lattice, const ty_lattice_room *room,
                      ty_arena *scratch);

#endif
