/* A surface of revolution whose radius, squared, is a cubic in the height. */
#include "geometry/shapes/contour.h"
#include "geometry/shapes/curve.h"

/* Of the square of the radius at a point, by its neighbours. */
static double slope_at(const ty_vec3 *point)
{
    return 2 * point->x * (point[1].x - point[-1].x) / (point[1].y - point[-1].y);
}

static ty_arc piece_from(const ty_vec3 *point, ty_range along)
{
    double rise = point[1].y - point->y, low = point->x * point->x, high = point[1].x * point[1].x;
    double start = rise * slope_at(point), end = rise * slope_at(point + 1);
    return (ty_arc){
        .terms = {{low, start, 3 * (high - low) - 2 * start - end, 2 * (low - high) + start + end},
                  {point->y, rise}},
        .degrees = {3, 1},
        .along = along};
}

/* Its radius is squared as a lathe's is, so that v runs evenly across it. */
static ty_arc cap_at(const ty_vec3 *point, ty_range along, bool open)
{
    return (ty_arc){{{0, 0, point->x * point->x}, {point->y}}, {2, 0}, along, .unseen = open};
}

ty_shape ty_shape_sor(ty_arena *arena, const ty_vec3 *points, size_t count, bool open)
{
    ty_curve_check(arena->errors, "sor", TY_CURVE_CUBIC, count);
    for (size_t i = 1; i + 1 < count; i++)
        if (points[i - 1].y == points[i + 1].y || (i + 2 < count && points[i].y >= points[i + 1].y))
            ty_fail(arena->errors, TY_NOWHERE,
                    "the points of a sor must rise, and point %zu does not", i + 2);
    ty_contour *profile = TY_NEW(arena, ty_contour);
    double step = 1 / (double)(count - 1);
    ty_arc arc = cap_at(&points[1], (ty_range){0, step}, open);
    ty_contour_add(arena, profile, &arc);
    for (size_t i = 1; i + 2 < count; i++) {
        arc = piece_from(&points[i], (ty_range){step * (double)i, step * (double)(i + 1)});
        ty_contour_add(arena, profile, &arc);
    }
    arc = cap_at(&points[count - 2], (ty_range){1, 1 - step}, open);
    ty_contour_add(arena, profile, &arc);
    ty_contour_finish(arena, profile);
    return ty_shape_of_profile(profile);
}
