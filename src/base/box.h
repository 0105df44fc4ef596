/* Axis-aligned boxes. Sides may be infinite. */
#ifndef TY_BASE_BOX_H
#define TY_BASE_BOX_H

#include <stdbool.h>

#include "base/vector.h"

typedef struct ty_box {
    ty_vec3 low, high;
} ty_box;

static inline ty_box ty_box_nothing(void)
{
    return (ty_box){ty_vec(INFINITY, INFINITY, INFINITY), ty_vec(-INFINITY, -INFINITY, -INFINITY)};
}

static inline ty_box ty_box_everything(void)
{
    return (ty_box){ty_box_nothing().high, ty_box_nothing().low};
}

static inline ty_box ty_box_join(ty_box a, ty_box b)
{
    for (int i = 0; i < 3; i++) {
        a.low.at[i] = ty_min(a.low.at[i], b.low.at[i]);
        a.high.at[i] = ty_max(a.high.at[i], b.high.at[i]);
    }
    return a;
}

static inline ty_box ty_box_overlap(ty_box a, ty_box b)
{
    for (int i = 0; i < 3; i++) {
        a.low.at[i] = ty_max(a.low.at[i], b.low.at[i]);
        a.high.at[i] = ty_min(a.high.at[i], b.high.at[i]);
    }
    return a;
}

/* The least box that holds two points. */
static inline ty_box ty_box_around(ty_vec3 a, ty_vec3 b)
{
    return ty_box_join((ty_box){a, a}, (ty_box){b, b});
}

static inline bool ty_boxes_meet(const ty_box *a, const ty_box *b)
{
    return a->low.x <= b->high.x && a->low.y <= b->high.y && a->low.z <= b->high.z &&
           a->high.x >= b->low.x && a->high.y >= b->low.y && a->high.z >= b->low.z;
}

static inline ty_vec3 ty_box_size(ty_box box)
{
    return ty_sub(box.high, box.low);
}

static inline int ty_box_longest_axis(ty_box box)
{
    ty_vec3 size = ty_box_size(box);
    return size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
}

static inline ty_vec3 ty_box_centre(ty_box box)
{
    return ty_scale(ty_add(box.low, box.high), 0.5);
}

/* The range of the dot products of a box's points with an axis. */
static inline ty_range ty_box_along(const ty_box *box, ty_vec3 axis)
{
    ty_vec3 half = ty_scale(ty_box_size(*box), 0.5);
    double middle = ty_dot(axis, ty_box_centre(*box));
    double radius = fabs(axis.x) * half.x + fabs(axis.y) * half.y + fabs(axis.z) * half.z;
    return (ty_range){middle - radius, middle + radius};
}

/* Bits 0 to 2 of `index` choose the high side in x, y and z. */
static inline ty_vec3 ty_box_corner(ty_box box, int index)
{
    return ty_vec(index & 1 ? box.high.x : box.low.x, index & 2 ? box.high.y : box.low.y,
                  index & 4 ? box.high.z : box.low.z);
}

static inline bool ty_box_is_empty(ty_box box)
{
    return box.low.x > box.high.x || box.low.y > box.high.y || box.low.z > box.high.z;
}

static inline bool ty_box_is_finite(ty_box box)
{
    return isfinite(ty_magnitude(box.low)) && isfinite(ty_magnitude(box.high));
}

static inline bool ty_box_contains(ty_box box, ty_vec3 point)
{
    return !ty_box_is_empty(ty_box_overlap(box, (ty_box){point, point}));
}

/* The part of `stretch` in which the ray is in the box; low > high if there is none. */
static inline ty_range ty_box_clip(const ty_box *box, const ty_ray *ray, ty_range stretch)
{
    for (int i = 0; i < 3; i++) {
        double slope = 1 / ray->direction.at[i];
        double a = (box->low.at[i] - ray->origin.at[i]) * slope;
        double b = (box->high.at[i] - ray->origin.at[i]) * slope;
        stretch.low = ty_max(slope < 0 ? b : a, stretch.low);
        stretch.high = ty_min(slope < 0 ? a : b, stretch.high);
    }
    return stretch;
}

#endif
