#include "render/walk/voxel_ray.h"

#include "render/walk/air.h"

/* A run goes this part of a voxel past its end, so that the next surely starts in its own level. */
static const float overshoot = 1e-3f;

int ty_voxel_grid_clip(const ty_voxel_grid *grid, const ty_ray *ray, ty_range along,
                       ty_range parts[2])
{
    const ty_voxel_frame *frame = &grid->frame;
    if (!frame->curved) {
        parts[0] = ty_box_clip(&grid->extent, ray, along);
        return parts[0].low < parts[0].high;
    }
    ty_box column = grid->extent;
    column.low.y = -INFINITY, column.high.y = INFINITY;
    ty_ray tangent = ty_voxel_frame_ray(frame, ray);
    along = ty_range_overlap(ty_box_clip(&column, &tangent, along),
                             ty_ball_clip(frame->centre, frame->radius + grid->extent.high.y, ray));
    ty_range hole = ty_ball_clip(frame->centre, frame->radius + grid->extent.low.y, ray);
    int count = 0;
    parts[0] =
        (ty_range){along.low, hole.low < hole.high ? ty_min(hole.low, along.high) : along.high};
    count += parts[0].low < parts[0].high;
    parts[count] = (ty_range){ty_max(hole.high, along.low), along.high};
    return count + (hole.low < hole.high && parts[count].low < parts[count].high);
}

/* The length at which the run reaches the side of its own box, or the box of a finer level. */
static float run_length(const ty_voxel_ray *own, const ty_ray *tangent)
{
    const ty_voxel_level *level = own->level;
    double length = ty_min(ty_voxel_steps_exit(&own->steps, level), level->straight);
    if (level > own->grid->levels.items) {
        ty_range finer = ty_box_clip(&level[-1].box, tangent, (ty_range){0, length});
        length = finer.low < finer.high ? finer.low : length;
    }
    return (float)ty_max(length, 0) * (1 + 1e-6f) +
           overshoot * ty_least_of_three(ty_rgba_abs(own->steps.inverse));
}

static void start_run(ty_voxel_ray *own, double t)
{
    ty_ray tangent = ty_voxel_frame_ray(&own->grid->frame,
                                        &(ty_ray){ty_ray_at(own->ray, t), own->ray->direction});
    const ty_voxel_level *level = own->level = ty_voxel_level_at(own->grid, tangent.origin);
    own->start = t;
    own->steps = ty_voxel_steps_start(
        level, ty_floats_of(ty_mul(ty_sub(tangent.origin, level->box.low), level->per_cell)),
        ty_floats_of(ty_mul(tangent.direction, level->per_cell)));
    own->length = (float)ty_max(run_length(own, &tangent), 1e-9 * t);
}

void ty_voxel_ray_start(ty_voxel_ray *own, const ty_voxel_grid *grid, const ty_ray *ray, double t)
{
    own->grid = grid;
    own->ray = ray;
    start_run(own, t);
}

void ty_voxel_ray_next(ty_voxel_ray *own)
{
    if (own->steps.leaves < own->length)
        ty_voxel_steps_next(&own->steps);
    else
        start_run(own, own->start + own->length);
}

/* As ty_voxel_ray_advance(), between two lengths along the run. */
static float advance_in_run(ty_voxel_ray *own, float length, float stop, ty_collision_rates rates,
                            float *remaining)
{
    ty_voxel_steps steps = own->steps;
    const float *values = own->level->values;
    float depth = *remaining, per_voxel = ty_least_of_three(ty_rgba_abs(steps.inverse));
    for (;;) {
        float value = values[steps.index];
        bool leaps = value <= -TY_SHORTEST_LEAP;
        float end = leaps ? length - value * per_voxel : steps.leaves;
        end = end < stop ? end : stop;
        float rate = (leaps ? 0 : value) * rates.rate + rates.rest;
        float taken = rate * (end - length);
        bool collides = taken >= depth;
        length = collides ? length + depth / rate : end;
        depth = collides ? 0 : depth - taken;
        if (leaps)
            ty_voxel_steps_enter(&steps, own->level, length);
        if (collides || length >= stop)
            break;
        if (!leaps)
            ty_voxel_steps_next(&steps);
    }
    own->steps = steps;
    *remaining = depth;
    return length;
}

double ty_voxel_ray_advance(ty_voxel_ray *own, ty_range along, ty_collision_rates rates,
                            float *depth)
{
    for (float from = (float)(along.low - own->start);; from = 0) {
        double run_end = own->start + own->length;
        float stop = run_end < along.high ? own->length : (float)(along.high - own->start);
        float reached = advance_in_run(own, from, stop, rates, depth);
        if (*depth == 0)
            return ty_clamp(own->start + reached, along.low, along.high);
        if (run_end >= along.high)
            return along.high;
        start_run(own, run_end);
    }
}
