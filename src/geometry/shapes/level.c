#include "geometry/shapes/level.h"

enum { MOST_STEPS = 60 };

/* From outside a convex function, Newton's method never passes the root; so once it heads uphill
 * there is none, and NaN is returned. */
static double approach(const ty_level *level, double from, double to)
{
    double t = from;
    for (int i = 0; i < MOST_STEPS; i++) {
        ty_vec3 gradient;
        double value = level->at(level->data, ty_ray_at(level->ray, t), &gradient);
        double step = -value / ty_dot(gradient, level->ray->direction);
        if (value < TY_LEVEL_ERROR)
            return t;
        if (!(step * (to - t) > 0 && fabs(step) < fabs(to - t)))
            break;
        t += step;
    }
    return NAN;
}

void ty_level_cross_convex(const ty_level *level, ty_range reach, ty_tally *tally)
{
    double start = ty_max(reach.low, tally->along.low);
    if (!(start < reach.high && start < tally->along.high))
        return;
    double entry = approach(level, start, ty_min(reach.high, tally->along.high));
    if (isnan(entry))
        return;
    ty_tally_add(tally, entry, TY_ENTRY, TY_CROSS_SKIN);
    if (entry < tally->along.high) {
        double exit = approach(level, reach.high, entry);
        ty_tally_add(tally, isnan(exit) ? entry : exit, TY_EXIT, TY_CROSS_SKIN);
    }
}

static double value_at(const ty_level *level, double t)
{
    ty_vec3 gradient;
    return level->at(level->data, ty_ray_at(level->ray, t), &gradient);
}

/* False position, in the Illinois form. Every fourth step halves, for functions that jump. */
double ty_level_refine(const ty_level *level, double inside, double outside)
{
    double enough = TY_LEVEL_ERROR / ty_length(level->ray->direction);
    double ends[] = {outside, inside},
           values[] = {value_at(level, outside), value_at(level, inside)};
    int last = -1;
    for (int i = 0; i < 4 * MOST_STEPS && fabs(ends[1] - ends[0]) > enough; i++) {
        double part = values[0] / (values[0] - values[1]),
               least = enough / 2 / fabs(ends[1] - ends[0]);
        part = i % 4 == 3 || !isfinite(part) ? 0.5 : ty_clamp(part, least, 1 - least);
        double t = ty_lerp(ends[0], ends[1], part), value = value_at(level, t);
        int side = value < 0;
        values[!side] *= side == last ? 0.5 : 1;
        ends[side] = t;
        values[side] = value;
        last = side;
    }
    return (ends[0] + ends[1]) / 2;
}
