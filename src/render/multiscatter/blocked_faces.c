#include "render/multiscatter/blocked_faces.h"

/* A run of this many cells is straight enough to be tested with one ray. */
enum { LONGEST_RUN = 16 };

static struct ty_face_side sample_side(const ty_solver_thread *thread, const ty_ray *ray)
{
    ty_indirect_hit hit = ty_trace_indirect_hit(thread->tracer, ray);
    struct ty_face_side side = {.buried = hit.buried};
    for (int c = 0; c < 3; c++) {
        side.radiance[c] =
            (float)ty_clamp(hit.radiance.at[c], 0, ty_solver_thread_max_radiance(thread));
        side.albedo[c] = (float)ty_clamp(hit.albedo.at[c], 0, 0.99);
    }
    side.albedo[3] = ty_rgba_grey(side.albedo);
    return side;
}

/* Casts a ray from a cell to the one `steps` farther along an axis, and bisects the run if it is
 * blocked. */
static void test_run(ty_solver_grid *grid, const ty_solver_thread *thread, const int at[3],
                     int axis, int steps)
{
    int end[3] = {at[0], at[1], at[2]};
    end[axis] += steps;
    ty_vec3 from = ty_solver_grid_centre(grid, at), to = ty_solver_grid_centre(grid, end);
    ty_ray ray = {from, ty_unit(ty_sub(to, from))};
    if (steps <= LONGEST_RUN &&
        isinf(ty_solver_thread_opaque_distance(thread, &ray, ty_length(ty_sub(to, from)))))
        return;
    if (steps > 1) {
        end[axis] = at[axis] + steps / 2;
        test_run(grid, thread, at, axis, steps / 2);
        test_run(grid, thread, end, axis, steps - steps / 2);
        return;
    }
    ty_blocked_face blocked = {
        {sample_side(thread, &ray), sample_side(thread, &(ty_ray){to, ty_negate(ray.direction)})}};
    grid->blocked_faces[axis][ty_solver_grid_index(grid, at)] = TY_CLONE(thread->arena, &blocked);
}

/* Runs along z start only in every LONGEST_RUN-th slice, which shares them among the threads. */
void ty_blocked_faces_find(ty_solver_grid *grid, const ty_solver_thread *thread, int z)
{
    const int *size = grid->cache_grid->size;
    if (thread->tracer->scene->world->child_count == 0)
        return;
    for (int x = 0; x < size[0]; x++)
        test_run(grid, thread, (int[]){x, 0, z}, 1, size[1] - 1);
    for (int y = 0; y < size[1]; y++)
        test_run(grid, thread, (int[]){0, y, z}, 0, size[0] - 1);
    int steps = (int)ty_min(size[2] - 1 - z, LONGEST_RUN);
    for (int i = 0; i < size[0] * size[1] && z % LONGEST_RUN == 0 && steps > 0; i++)
        test_run(grid, thread, (int[]){i / size[1], i % size[1], z}, 2, steps);
}
