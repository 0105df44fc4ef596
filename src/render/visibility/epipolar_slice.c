#include "render/visibility/epipolar_slice.h"

static inline ty_vec3 towards_light(const ty_epipolar_slice *slice, ty_vec3 point)
{
    return slice->parallel ? slice->light : ty_sub(slice->light, point);
}

static inline ty_range range_of(double a, double b, double c, double d)
{
    return (ty_range){ty_min(ty_min(a, b), ty_min(c, d)), ty_max(ty_max(a, b), ty_max(c, d))};
}

/* Finds the separating axes for tests against boxes. The extents along them are measured from the
 * corners, so a nearly degenerate slice is safe. */
static void find_axes(ty_epipolar_slice *slice)
{
    const ty_slice_vertex *corners = slice->polygon.corners;
    ty_vec3 a = corners[0].point, b = corners[1].point, c = corners[2].point, d = corners[3].point;
    ty_vec3 view = slice->ray.direction, first = towards_light(slice, a);
    ty_vec3 normal = ty_cross(view, first);
    if (ty_dot(normal, normal) <=
        TY_PARALLEL * TY_PARALLEL * ty_dot(view, view) * ty_dot(first, first))
        normal = ty_perpendicular(view);
    slice->axes[0].direction = normal;
    slice->axes[1].direction = ty_cross(normal, view);
    slice->axes[2].direction = ty_cross(normal, first);
    slice->axes[3].direction = ty_cross(normal, towards_light(slice, b));
    slice->axis_count = slice->parallel ? TY_SLICE_AXES - 1 : TY_SLICE_AXES;
    for (ty_slab *axis = slice->axes; axis < slice->axes + slice->axis_count; axis++) {
        ty_vec3 n = axis->direction;
        axis->covered = range_of(ty_dot(n, a), ty_dot(n, b), ty_dot(n, c), ty_dot(n, d));
    }
    ty_range x = range_of(a.x, b.x, c.x, d.x), y = range_of(a.y, b.y, c.y, d.y);
    ty_range z = range_of(a.z, b.z, c.z, d.z);
    slice->bounds = (ty_box){ty_vec(x.low, y.low, z.low), ty_vec(x.high, y.high, z.high)};
}

/* The end of the shadow ray from `near`. */
static inline ty_slice_vertex far_corner(const ty_epipolar_slice *slice, ty_vec3 near,
                                         double distance)
{
    if (!slice->parallel)
        return (ty_slice_vertex){
            ty_step(slice->light, ty_sub(near, slice->light), TY_LIGHT_CLEARANCE),
            TY_LIGHT_CLEARANCE * distance, TY_LIGHT_CLEARANCE};
    double length = (1 - TY_LIGHT_CLEARANCE) * (slice->plane - ty_dot(slice->light, near));
    return (ty_slice_vertex){ty_step(near, slice->light, length), distance, 1};
}

bool ty_epipolar_slice_build(ty_epipolar_slice *slice, ty_range along)
{
    ty_vec3 first = ty_ray_at(&slice->ray, along.low), last = ty_ray_at(&slice->ray, along.high);
    if (slice->parallel &&
        ty_max(ty_dot(slice->light, first), ty_dot(slice->light, last)) > slice->plane) {
        along =
            ty_range_overlap(ty_linear_chord(ty_dot(slice->light, slice->ray.origin) - slice->plane,
                                             ty_dot(slice->light, slice->ray.direction)),
                             along);
        first = ty_ray_at(&slice->ray, along.low);
        last = ty_ray_at(&slice->ray, along.high);
    }
    if (!(along.low < along.high))
        return false;
    ty_slice_vertex *corners = slice->polygon.corners;
    corners[0] = (ty_slice_vertex){first, along.low, 1};
    corners[1] = (ty_slice_vertex){last, along.high, 1};
    corners[2] = far_corner(slice, last, along.high);
    corners[3] = far_corner(slice, first, along.low);
    slice->polygon.count = 4;
    slice->polygon.cut_edges = 0;
    slice->along = along;
    find_axes(slice);
    return true;
}

void ty_epipolar_slice_for_leaf(const ty_epipolar_slice *slice, const ty_solid *leaf,
                                ty_epipolar_slice *local)
{
    *local = *slice;
    const ty_matrix *m = leaf->to_local;
    if (!m)
        return;
    local->ray = ty_matrix_ray(m, &slice->ray);
    local->light =
        slice->parallel ? ty_matrix_direction(m, slice->light) : ty_matrix_point(m, slice->light);
    for (int i = 0; i < 4; i++)
        local->polygon.corners[i].point = ty_matrix_point(m, slice->polygon.corners[i].point);
    find_axes(local);
}

ty_cast ty_epipolar_slice_cast(const ty_epipolar_slice *slice, double distance)
{
    ty_vec3 point = ty_ray_at(&slice->ray, distance), way = towards_light(slice, point);
    double length = slice->parallel ? slice->plane - ty_dot(way, point) : ty_length(way);
    return (ty_cast){{point, slice->parallel ? way : ty_scale(way, 1 / length)},
                     {0, (1 - TY_LIGHT_CLEARANCE) * length},
                     0};
}

double ty_epipolar_slice_project(const ty_epipolar_slice *slice, ty_vec3 point)
{
    ty_vec3 across = ty_cross(slice->axes[0].direction, towards_light(slice, point));
    return ty_dot(across, ty_sub(point, slice->ray.origin)) / ty_dot(across, slice->ray.direction);
}

bool ty_epipolar_slice_overlaps(const ty_epipolar_slice *slice, const ty_box *box)
{
    ty_vec3 sum = ty_add(box->low, box->high), size = ty_box_size(*box);
    for (const ty_slab *axis = slice->axes; axis < slice->axes + slice->axis_count; axis++) {
        ty_vec3 n = axis->direction;
        double centre = ty_dot(n, sum),
               reach = ty_dot(ty_vec(fabs(n.x), fabs(n.y), fabs(n.z)), size);
        if (centre - reach > 2 * axis->covered.high || centre + reach < 2 * axis->covered.low)
            return false;
    }
    return ty_boxes_meet(box, &slice->bounds);
}

bool ty_epipolar_slice_ends_outside(const ty_epipolar_slice *slice, const ty_solid *solid)
{
    if (solid->outside)
        return false;
    ty_box ends = ty_box_around(slice->polygon.corners[2].point, slice->polygon.corners[3].point);
    return !ty_boxes_meet(&ends, &solid->bounds) ||
           (!slice->parallel && !ty_solid_inside(solid, slice->light));
}

/* The range of a box's distances inward from an edge of the slice, unnormalised and clamped at
 * zero. */
static inline ty_range depth_within(ty_vec3 inwards, ty_vec3 corner, const ty_box *box)
{
    ty_vec3 low = ty_mul(inwards, ty_sub(box->low, corner)),
            high = ty_mul(inwards, ty_sub(box->high, corner));
    double least = ty_min(low.x, high.x) + ty_min(low.y, high.y) + ty_min(low.z, high.z);
    double most = ty_max(low.x, high.x) + ty_max(low.y, high.y) + ty_max(low.z, high.z);
    return (ty_range){ty_max(least, 0), ty_max(most, 0)};
}

/* A point's shadow divides the range in the ratio of its distances from the first and last shadow
 * rays. */
ty_range ty_epipolar_slice_box_shadow(const ty_epipolar_slice *slice, const ty_box *box)
{
    const ty_slice_vertex *corners = slice->polygon.corners;
    ty_range after = depth_within(ty_negate(slice->axes[2].direction), corners[0].point, box);
    ty_range before = depth_within(slice->axes[3].direction, corners[1].point, box);
    double least = after.low / (after.low + before.high),
           most = before.low / (before.low + after.high);
    double length = slice->along.high - slice->along.low;
    return (ty_range){slice->along.low + length * ty_max(least, 0),
                      slice->along.high - length * ty_max(most, 0)};
}
