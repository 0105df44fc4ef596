#include "render/multiscatter/blocked_faces.h"

/* A run of this many cells is straight enough to be tried with one ray. */
enum { LONGEST_RUN = 16 };

static struct ty_face_side look_at(const ty_solver_thread *scout, const ty_ray *ray)
{
    ty_indirect_hit glance = ty_trace_indirect_hit(scout->tracer, ray);
    struct ty_face_side side = {.buried = glance.buried};
    for (int c = 0; c < 3; c++) {
        side.radiance[c] = (float)ty_clamp(glance.radiance.at[c], 0, ty_solver_thread_limit(scout));
        side.albedo[c] = (float)ty_clamp(glance.albedo.at[c], 0, 0.99);
    }
    side.albedo[3] = ty_rgba_grey(side.albedo);
    return side;
}

/* Tries the way from a cell to that `steps` farther along an axis, and halves it if it is blocked.
 */
static void try_run(ty_solver_grid *block, const ty_solver_thread *scout, const int at[3], int axis,
                    int steps)
{
    int end[3] = {at[0], at[1], at[2]};
    end[axis] += steps;
    ty_vec3 from = ty_solver_grid_centre(block, at), to = ty_solver_grid_centre(block, end);
    ty_ray ray = {from, ty_unit(ty_sub(to, from))};
    if (steps <= LONGEST_RUN &&
        isinf(ty_solver_thread_wall(scout, &ray, ty_length(ty_sub(to, from)))))
        return;
    if (steps > 1) {
        end[axis] = at[axis] + steps / 2;
        try_run(block, scout, at, axis, steps / 2);
        try_run(block, scout, end, axis, steps - steps / 2);
        return;
    }
    ty_blocked_face wall = {
        {look_at(scout, &ray), look_at(scout, &(ty_ray){to, ty_negate(ray.direction)})}};
    block->walls[axis][ty_solver_grid_index(block, at)] = TY_CLONE(scout->arena, &wall);
}

/* The runs along z start in every so many slices, so that the work is shared out. */
void ty_blocked_faces_find(ty_solver_grid *block, const ty_solver_thread *scout, int z)
{
    const int *size = block->grid->size;
    if (scout->tracer->scene->world->child_count == 0)
        return;
    for (int x = 0; x < size[0]; x++)
        try_run(block, scout, (int[]){x, 0, z}, 1, size[1] - 1);
    for (int y = 0; y < size[1]; y++)
        try_run(block, scout, (int[]){0, y, z}, 0, size[0] - 1);
    int steps = (int)ty_min(size[2] - 1 - z, LONGEST_RUN);
    for (int i = 0; i < size[0] * size[1] && z % LONGEST_RUN == 0 && steps > 0; i++)
        try_run(block, scout, (int[]){i / size[1], i % size[1], z}, 2, steps);
}
