#include "fluid/forces.h"

#include "fluid/sides.h"

/* More confinement in one step would overshoot. */
static const double most_vorticity = 1;

/* In the times that its flow takes to cross its radius. */
static const double bubble_life = 6;

/* No speed is above this many cells a step, so that any step leaves finite numbers. */
static const float fastest = 1e5f;

/* The curl goes in paths[0], with its length in the fourth lane. */
static ty_reduction curl_row(const void *context, ty_row row)
{
    const ty_flow *flow = context;
    const ty_float4 *v = flow->centred;
    ptrdiff_t up = flow->cells.step[1], back = flow->cells.step[2];
    for (ptrdiff_t i = row.first; i < row.end; i++) {
        ty_float4 x = v[i + 1] - v[i - 1], y = v[i + up] - v[i - up], z = v[i + back] - v[i - back];
        ty_float4 curl = (ty_float4){y[2] - z[1], z[0] - x[2], x[1] - y[0]} / 2;
        curl[3] = sqrtf(curl[0] * curl[0] + curl[1] * curl[1] + curl[2] * curl[2]);
        flow->paths[0][i] = curl;
    }
    return (ty_reduction){0};
}

/* The force goes in paths[1]. It spins up the eddies that the grid wears down (Fedkiw, Stam and
 * Jensen, 2001). */
static ty_reduction confine_row(const void *context, ty_row row)
{
    const ty_flow *flow = context;
    const ty_float4 *curl = flow->paths[0];
    ptrdiff_t up = flow->cells.step[1], back = flow->cells.step[2];
    float strength = (float)fmin(flow->plan->vorticity, most_vorticity);
    for (ptrdiff_t i = row.first; i < row.end; i++) {
        float x = curl[i + 1][3] - curl[i - 1][3], y = curl[i + up][3] - curl[i - up][3],
              z = curl[i + back][3] - curl[i - back][3];
        ty_float4 c = curl[i],
                  force = {y * c[2] - z * c[1], z * c[0] - x * c[2], x * c[1] - y * c[0]};
        flow->paths[1][i] = force * (strength / (sqrtf(x * x + y * y + z * z) + 1e-6f));
    }
    return (ty_reduction){0};
}

static ty_reduction accelerate_row(const void *context, ty_row row)
{
    const ty_flow *flow = context;
    const float *density = flow->advected.density;
    const ty_float4 *force = flow->paths[1];
    bool confined = flow->plan->vorticity > 0;
    for (int axis = 0; axis < 3; axis++) {
        ptrdiff_t step = flow->cells.step[axis];
        float lift = axis == 1 ? (float)ty_clamp(flow->plan->buoyancy, -fastest, fastest) : 0;
        float *velocity = flow->velocity[axis];
        for (ptrdiff_t i = row.first; i < row.end; i++) {
            float twice = lift * (density[i] + density[i - step]) +
                          (confined ? force[i][axis] + force[i - step][axis] : 0);
            float speed = velocity[i] + flow->free[axis][i] * twice / 2;
            velocity[i] = speed > fastest ? fastest : speed < -fastest ? -fastest : speed;
        }
    }
    return (ty_reduction){0};
}

static void draw_towards(ty_flow *flow, ptrdiff_t face, int axis, double velocity, double part)
{
    float *own = &flow->velocity[axis][face];
    *own += (float)(flow->free[axis][face] * part * (ty_clamp(velocity, -fastest, fastest) - *own));
}

/* In a step, it draws the fluid at its centre the part `strength` of the way to its velocity. */
typedef struct bubble {
    ty_vec3 centre, velocity;
    double strength;
} bubble;

static void stir(ty_flow *flow, const bubble *own, int z)
{
    double radius = flow->plan->bubbles.radius;
    int low[3], high[3];
    for (int i = 0; i < 3; i++) {
        low[i] = (int)ty_clamp(own->centre.at[i] - radius, 1, flow->cells.size[i]);
        high[i] = (int)ty_clamp(own->centre.at[i] + radius + 1, 1, flow->cells.size[i]);
    }
    for (int y = low[1]; y <= high[1] && z >= low[2] && z <= high[2]; y++) {
        ty_check_cancel_here();
        for (int x = low[0]; x <= high[0]; x++) {
            ty_vec3 offset = ty_scale(ty_sub(ty_vec(x, y, z), own->centre), 1 / radius);
            double depth = 1 - ty_dot(offset, offset);
            for (int axis = 0; axis < 3 && depth > 0; axis++)
                draw_towards(flow, ty_cell_at(&flow->cells, x, y, z), axis, own->velocity.at[axis],
                             own->strength * depth);
        }
    }
}

/* Each bubble follows from the seed and the time alone. It drifts with the wind, swells and fades,
 * and is then born elsewhere. */
static bubble bubble_of(const ty_flow *flow, int number)
{
    const ty_fluid_plan *plan = flow->plan;
    const int *size = flow->cells.size;
    double speed = ty_length(plan->bubbles.velocity);
    double life = ty_clamp(bubble_life * plan->bubbles.radius / speed, 2, 1e6);
    double lives = (flow->steps + 0.5) / life + (double)number / plan->bubbles.count,
           age = lives - floor(lives);
    ty_rng rng =
        ty_rng_seed(ty_mix(ty_mix((uint64_t)plan->seed) + (uint64_t)number) + (uint64_t)lives);
    ty_vec3 middle =
        ty_rng_point(&rng, (ty_box){ty_vec(1, 1, 1), ty_vec(size[0], size[1], size[2])});
    ty_vec3 velocity = ty_step(plan->bubbles.velocity, ty_rng_direction(&rng), 0.7 * speed);
    return (bubble){ty_step(middle, plan->wind, (age - 0.5) * life), velocity,
                    -expm1(-2 * bubble_life / life) * pow(sin(TY_PI * age), 2)};
}

/* Some bubbles, which each plane of cells takes in their order. */
typedef struct stirring {
    ty_flow *flow;
    int count;
    bubble bubbles[64];
} stirring;

static void stir_plane(void *context, size_t plane, ty_worker *worker)
{
    (void)worker;
    const stirring *job = context;
    for (int i = 0; i < job->count; i++)
        stir(job->flow, &job->bubbles[i], (int)plane + 1);
}

static void blow_bubbles(ty_flow *flow)
{
    stirring job = {.flow = flow};
    for (int i = 0; i < flow->plan->bubbles.count; i++) {
        job.bubbles[job.count++] = bubble_of(flow, i);
        if (job.count == TY_COUNT(job.bubbles) || i + 1 == flow->plan->bubbles.count) {
            ty_pool_run(flow->pool, (size_t)flow->cells.size[2], stir_plane, &job);
            job.count = 0;
        }
    }
}

static void blow_source(ty_flow *flow, const ty_fluid_source *source)
{
    double part = ty_clamp(source->until - flow->steps, 0, 1);
    for (size_t i = 0; i < source->cells.count && source->blows; i++) {
        ty_cells_check_cancel(i);
        for (int axis = 0; axis < 3; axis++)
            for (int end = 0; end < 2; end++)
                draw_towards(flow, source->cells.items[i] + end * flow->cells.step[axis], axis,
                             source->velocity.at[axis], part);
    }
}

void ty_apply_forces(ty_flow *flow)
{
    const ty_fluid_plan *plan = flow->plan;
    if (plan->vorticity > 0) {
        ty_cells_run(&flow->cells, flow->pool, curl_row, flow);
        for (int side = 0; side < 6; side++)
            ty_cells_set_ghosts(&flow->cells, (float *)flow->paths[0] + 3, 4,
                                (ty_ghost_condition){side / 2, side % 2, 1, 0});
        ty_cells_run(&flow->cells, flow->pool, confine_row, flow);
        ty_sides_of_vectors(flow, flow->paths[1], false);
    }
    ty_faces_run(&flow->cells, flow->pool, accelerate_row, flow);
    blow_bubbles(flow);
    for (size_t i = 0; i < plan->sources.count; i++)
        blow_source(flow, &plan->sources.items[i]);
}
