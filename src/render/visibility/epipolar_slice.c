#include "render/visibility/epipolar_slice.h"

static inline ty_vec3 towards_light(const ty_epipolar_slice *fan, ty_vec3 point)
{
    return fan->parallel ? fan->light : ty_sub(fan->light, point);
}

static inline ty_range range_of(double a, double b, double c, double d)
{
    return (ty_range){ty_min(ty_min(a, b), ty_min(c, d)), ty_max(ty_max(a, b), ty_max(c, d))};
}

/* Finds the axes that can part the polygon from a box. Their ranges are measured, not assumed, so a
 * fan that is nearly a line is no danger. */
static void frame(ty_epipolar_slice *fan)
{
    const ty_slice_vertex *corners = fan->polygon.corners;
    ty_vec3 a = corners[0].point, b = corners[1].point, c = corners[2].point, d = corners[3].point;
    ty_vec3 camera = fan->ray.direction, first = towards_light(fan, a);
    ty_vec3 normal = ty_cross(camera, first);
    if (ty_dot(normal, normal) <=
        TY_PARALLEL * TY_PARALLEL * ty_dot(camera, camera) * ty_dot(first, first))
        normal = ty_perpendicular(camera);
    fan->axes[0].direction = normal;
    fan->axes[1].direction = ty_cross(normal, camera);
    fan->axes[2].direction = ty_cross(normal, first);
    fan->axes[3].direction = ty_cross(normal, towards_light(fan, b));
    fan->axis_count = fan->parallel ? TY_SLICE_AXES - 1 : TY_SLICE_AXES;
    for (ty_epipolar_slice_axis *axis = fan->axes; axis < fan->axes + fan->axis_count; axis++) {
        ty_vec3 n = axis->direction;
        axis->covered = range_of(ty_dot(n, a), ty_dot(n, b), ty_dot(n, c), ty_dot(n, d));
    }
    ty_range x = range_of(a.x, b.x, c.x, d.x), y = range_of(a.y, b.y, c.y, d.y);
    ty_range z = range_of(a.z, b.z, c.z, d.z);
    fan->bounds = (ty_box){ty_vec(x.low, y.low, z.low), ty_vec(x.high, y.high, z.high)};
}

/* The end of the shadow ray from `near`. */
static inline ty_slice_vertex far_corner(const ty_epipolar_slice *fan, ty_vec3 near,
                                         double distance)
{
    if (!fan->parallel)
        return (ty_slice_vertex){ty_step(fan->light, ty_sub(near, fan->light), TY_LIGHT_CLEARANCE),
                                 TY_LIGHT_CLEARANCE * distance, TY_LIGHT_CLEARANCE};
    double length = (1 - TY_LIGHT_CLEARANCE) * (fan->plane - ty_dot(fan->light, near));
    return (ty_slice_vertex){ty_step(near, fan->light, length), distance, 1};
}

bool ty_epipolar_slice_spread(ty_epipolar_slice *fan, ty_range along)
{
    ty_vec3 first = ty_ray_at(&fan->ray, along.low), last = ty_ray_at(&fan->ray, along.high);
    if (fan->parallel && ty_max(ty_dot(fan->light, first), ty_dot(fan->light, last)) > fan->plane) {
        along = ty_range_overlap(ty_linear_chord(ty_dot(fan->light, fan->ray.origin) - fan->plane,
                                                 ty_dot(fan->light, fan->ray.direction)),
                                 along);
        first = ty_ray_at(&fan->ray, along.low);
        last = ty_ray_at(&fan->ray, along.high);
    }
    if (!(along.low < along.high))
        return false;
    ty_slice_vertex *corners = fan->polygon.corners;
    corners[0] = (ty_slice_vertex){first, along.low, 1};
    corners[1] = (ty_slice_vertex){last, along.high, 1};
    corners[2] = far_corner(fan, last, along.high);
    corners[3] = far_corner(fan, first, along.low);
    fan->polygon.count = 4;
    fan->polygon.cut_edges = 0;
    fan->along = along;
    frame(fan);
    return true;
}

void ty_epipolar_slice_for_leaf(const ty_epipolar_slice *fan, const ty_solid *leaf,
                                ty_epipolar_slice *local)
{
    *local = *fan;
    const ty_matrix *m = leaf->to_local;
    if (!m)
        return;
    local->ray = ty_matrix_ray(m, &fan->ray);
    local->light =
        fan->parallel ? ty_matrix_direction(m, fan->light) : ty_matrix_point(m, fan->light);
    for (int i = 0; i < 4; i++)
        local->polygon.corners[i].point = ty_matrix_point(m, fan->polygon.corners[i].point);
    frame(local);
}

ty_cast ty_epipolar_slice_cast(const ty_epipolar_slice *fan, double distance)
{
    ty_vec3 point = ty_ray_at(&fan->ray, distance), way = towards_light(fan, point);
    double length = fan->parallel ? fan->plane - ty_dot(way, point) : ty_length(way);
    return (ty_cast){{point, fan->parallel ? way : ty_scale(way, 1 / length)},
                     {0, (1 - TY_LIGHT_CLEARANCE) * length},
                     0};
}

double ty_epipolar_slice_project(const ty_epipolar_slice *fan, ty_vec3 point)
{
    ty_vec3 across = ty_cross(fan->axes[0].direction, towards_light(fan, point));
    return ty_dot(across, ty_sub(point, fan->ray.origin)) / ty_dot(across, fan->ray.direction);
}

bool ty_epipolar_slice_meets(const ty_epipolar_slice *fan, const ty_box *box)
{
    ty_vec3 sum = ty_add(box->low, box->high), size = ty_box_size(*box);
    for (const ty_epipolar_slice_axis *axis = fan->axes; axis < fan->axes + fan->axis_count;
         axis++) {
        ty_vec3 n = axis->direction;
        double centre = ty_dot(n, sum),
               reach = ty_dot(ty_vec(fabs(n.x), fabs(n.y), fabs(n.z)), size);
        if (centre - reach > 2 * axis->covered.high || centre + reach < 2 * axis->covered.low)
            return false;
    }
    return ty_boxes_meet(box, &fan->bounds);
}

bool ty_epipolar_slice_ends_outside(const ty_epipolar_slice *fan, const ty_solid *solid)
{
    if (solid->outside)
        return false;
    ty_box ends = ty_box_around(fan->polygon.corners[2].point, fan->polygon.corners[3].point);
    return !ty_boxes_meet(&ends, &solid->bounds) ||
           (!fan->parallel && !ty_solid_inside(solid, fan->light));
}

/* How far the points of a box are within an edge of the fan, in some unit; never below zero. */
static inline ty_range depth_within(ty_vec3 inwards, ty_vec3 corner, const ty_box *box)
{
    ty_vec3 low = ty_mul(inwards, ty_sub(box->low, corner)),
            high = ty_mul(inwards, ty_sub(box->high, corner));
    double least = ty_min(low.x, high.x) + ty_min(low.y, high.y) + ty_min(low.z, high.z);
    double most = ty_max(low.x, high.x) + ty_max(low.y, high.y) + ty_max(low.z, high.z);
    return (ty_range){ty_max(least, 0), ty_max(most, 0)};
}

/* A point's depths within the first and last shadow rays part the stretch in their own ratio. */
ty_range ty_epipolar_slice_box(const ty_epipolar_slice *fan, const ty_box *box)
{
    const ty_slice_vertex *corners = fan->polygon.corners;
    ty_range after = depth_within(ty_negate(fan->axes[2].direction), corners[0].point, box);
    ty_range before = depth_within(fan->axes[3].direction, corners[1].point, box);
    double least = after.low / (after.low + before.high),
           most = before.low / (before.low + after.high);
    double length = fan->along.high - fan->along.low;
    return (ty_range){fan->along.low + length * ty_max(least, 0),
                      fan->along.high - length * ty_max(most, 0)};
}

/* Two boxes of a node, by their sides along x, y and z. */
typedef struct box_pair {
    ty_pair low[3], high[3];
} box_pair;

static inline box_pair pair_of(const ty_bvh_node *node, int first)
{
    const double(*low)[TY_BVH_WIDTH] = node->sides[0], (*high)[TY_BVH_WIDTH] = node->sides[1];
    return (box_pair){
        {ty_pair_load(&low[0][first]), ty_pair_load(&low[1][first]), ty_pair_load(&low[2][first])},
        {ty_pair_load(&high[0][first]), ty_pair_load(&high[1][first]),
         ty_pair_load(&high[2][first])}};
}

/* A bit for each box that is clear of the fan along one axis. */
static inline unsigned clear_along(const ty_epipolar_slice_axis *axis, const box_pair *b)
{
    ty_vec3 n = axis->direction;
    ty_pair x[] = {b->low[0] * n.x, b->high[0] * n.x}, y[] = {b->low[1] * n.y, b->high[1] * n.y};
    ty_pair z[] = {b->low[2] * n.z, b->high[2] * n.z};
    ty_pair least = ty_pair_min(x[0], x[1]) + ty_pair_min(y[0], y[1]) + ty_pair_min(z[0], z[1]);
    ty_pair most = ty_pair_max(x[0], x[1]) + ty_pair_max(y[0], y[1]) + ty_pair_max(z[0], z[1]);
    return ty_pair_bits(least > axis->covered.high) | ty_pair_bits(most < axis->covered.low);
}

static inline unsigned clear_of_bounds(const ty_box *bounds, const box_pair *b)
{
    ty_pair x = ty_pair_max(b->low[0] - bounds->high.x, bounds->low.x - b->high[0]);
    ty_pair y = ty_pair_max(b->low[1] - bounds->high.y, bounds->low.y - b->high[1]);
    ty_pair z = ty_pair_max(b->low[2] - bounds->high.z, bounds->low.z - b->high[2]);
    return ty_pair_bits(ty_pair_max(x, ty_pair_max(y, z)) > 0);
}

/* A bit for each child that the fan meets. */
static unsigned children_met(const ty_epipolar_slice *fan, const ty_bvh_node *node)
{
    const unsigned all = (1u << TY_BVH_WIDTH) - 1;
    box_pair first = pair_of(node, 0), second = pair_of(node, 2);
    unsigned clear = clear_of_bounds(&fan->bounds, &first) | clear_of_bounds(&fan->bounds, &second)
                                                                 << 2;
    for (int i = 0; i < fan->axis_count && clear != all; i++)
        clear |= clear_along(&fan->axes[i], &first) | clear_along(&fan->axes[i], &second) << 2;
    return clear ^ all;
}

void ty_epipolar_slice_search(const ty_epipolar_slice *fan, const ty_solid *operation,
                              bool (*visit)(void *context, const ty_solid *child), void *context)
{
    const ty_bvh *bvh = operation->bvh;
    for (size_t i = 0; i < (bvh ? bvh->unbounded_count : operation->child_count); i++) {
        const ty_solid *child = &operation->children[bvh ? bvh->items[i] : i];
        if (ty_epipolar_slice_meets(fan, &child->bounds) && !visit(context, child))
            return;
    }
    uint32_t stack[TY_BVH_STACK];
    stack[0] = 0;
    for (size_t height = bvh != NULL; height > 0;) {
        const ty_bvh_node *node = &bvh->nodes[stack[--height]];
        for (unsigned met = children_met(fan, node); met; met &= met - 1) {
            ty_bvh_link link = node->links[__builtin_ctz(met)];
            if (link.count == 0)
                stack[height++] = link.first;
            for (uint32_t i = link.first; i < link.first + link.count; i++)
                if (!visit(context, &operation->children[bvh->items[i]]))
                    return;
        }
    }
}
