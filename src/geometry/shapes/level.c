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

double ty_level_bisect(const ty_level *level, double inside, double outside)
{
    double enough = TY_LEVEL_ERROR / ty_length(level->ray->direction);
    for (int i = 0; i < MOST_STEPS && fabs(outside - inside) > enough; i++) {
        double middle = (inside + outside) / 2;
        ty_vec3 gradient;
        *(level->at(level->data, ty_ray_at(level->ray, middle), &gradient) < 0 ? &inside
                                                                               : &outside) = middle;
    }
    return (inside + outside) / 2;
}
