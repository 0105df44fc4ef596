#include "render/shadow/fan.h"

#include "geometry/facet.h"

static inline ty_vec3 towards_light(const ty_fan *fan, ty_vec3 point)
{
    return fan->parallel ? fan->light : ty_sub(fan->light, point);
}

/* Any direction will do, since the range is measured: a fan that is nearly a line is no danger. */
static inline ty_fan_axis measure(const ty_mark corners[4], ty_vec3 direction)
{
    double a = ty_dot(direction, corners[0].point), b = ty_dot(direction, corners[1].point);
    double c = ty_dot(direction, corners[2].point), d = ty_dot(direction, corners[3].point);
    return (ty_fan_axis){direction,
                         {ty_min(ty_min(a, b), ty_min(c, d)), ty_max(ty_max(a, b), ty_max(c, d))}};
}

/* Finds the axes that can part the polygon from a box. */
static void frame(ty_fan *fan)
{
    const ty_mark *c = fan->polygon.corners;
    ty_vec3 first = towards_light(fan, c[0].point), last = towards_light(fan, c[1].point);
    ty_vec3 normal = ty_cross(fan->ray.direction, first);
    if (ty_magnitude(normal) <=
        TY_PARALLEL * ty_magnitude(fan->ray.direction) * ty_magnitude(first))
        normal = ty_perpendicular(fan->ray.direction);
    fan->axes[0] = measure(c, normal);
    fan->axes[1] = measure(c, ty_cross(normal, fan->ray.direction));
    fan->axes[2] = measure(c, ty_cross(normal, first));
    fan->axes[3] = fan->parallel ? fan->axes[2] : measure(c, ty_cross(normal, last));
    fan->bounds =
        ty_box_join(ty_box_around(c[0].point, c[1].point), ty_box_around(c[2].point, c[3].point));
}

static inline ty_mark far_corner(const ty_fan *fan, const ty_mark *near)
{
    if (!fan->parallel)
        return (ty_mark){fan->light, 0, 0};
    double length = fan->plane - ty_dot(fan->light, near->point);
    return (ty_mark){ty_step(near->point, fan->light, length), near->moment, 1};
}

bool ty_fan_spread(ty_fan *fan, ty_range along)
{
    if (fan->parallel)
        along = ty_range_overlap(ty_linear_chord(ty_dot(fan->light, fan->ray.origin) - fan->plane,
                                                 ty_dot(fan->light, fan->ray.direction)),
                                 along);
    if (!(along.low < along.high))
        return false;
    ty_mark *corners = fan->polygon.corners;
    corners[0] = (ty_mark){ty_ray_at(&fan->ray, along.low), along.low, 1};
    corners[1] = (ty_mark){ty_ray_at(&fan->ray, along.high), along.high, 1};
    corners[2] = far_corner(fan, &corners[1]);
    corners[3] = far_corner(fan, &corners[0]);
    fan->polygon.count = fan->parallel ? 4 : 3;
    fan->polygon.cut_edges = 0;
    fan->along = along;
    frame(fan);
    return true;
}

void ty_fan_for_leaf(const ty_fan *fan, const ty_solid *leaf, ty_fan *local)
{
    *local = *fan;
    const ty_matrix *m = leaf->to_local;
    if (!m)
        return;
    local->ray = ty_matrix_ray(m, &fan->ray);
    local->light = (fan->parallel ? ty_matrix_direction : ty_matrix_point)(m, fan->light);
    for (int i = 0; i < 4; i++)
        local->polygon.corners[i].point = ty_matrix_point(m, fan->polygon.corners[i].point);
    frame(local);
}

ty_cast ty_fan_cast(const ty_fan *fan, double distance)
{
    ty_vec3 point = ty_ray_at(&fan->ray, distance), way = towards_light(fan, point);
    if (fan->parallel)
        return (ty_cast){{point, way}, {0, fan->plane - ty_dot(way, point)}, 0};
    double length = ty_length(way);
    return (ty_cast){{point, ty_scale(way, 1 / length)}, {0, length}, 0};
}

double ty_fan_project(const ty_fan *fan, ty_vec3 point)
{
    ty_vec3 across = ty_cross(fan->axes[0].direction, towards_light(fan, point));
    return ty_dot(across, ty_sub(point, fan->ray.origin)) / ty_dot(across, fan->ray.direction);
}

/* How far a box is from the fan along one axis, twice over. `sum` and `size` are of its sides. */
static inline double gap_along(const ty_fan_axis *axis, ty_vec3 sum, ty_vec3 size)
{
    ty_vec3 d = axis->direction;
    double centre = ty_dot(d, sum), reach = ty_dot(ty_vec(fabs(d.x), fabs(d.y), fabs(d.z)), size);
    return ty_max(centre - 2 * axis->covered.high, 2 * axis->covered.low - centre) - reach;
}

/* Above zero if the box is clear of the fan. The NaN of an infinite box counts for nothing. */
static inline double gap_to(const ty_fan *fan, ty_vec3 low, ty_vec3 high)
{
    ty_vec3 above = ty_sub(low, fan->bounds.high), below = ty_sub(fan->bounds.low, high);
    ty_vec3 sum = ty_add(low, high), size = ty_sub(high, low);
    double gap = ty_max(ty_max(ty_max(above.x, below.x), ty_max(above.y, below.y)),
                        ty_max(above.z, below.z));
    gap = ty_max(gap_along(&fan->axes[0], sum, size), gap);
    gap = ty_max(gap_along(&fan->axes[1], sum, size), gap);
    gap = ty_max(gap_along(&fan->axes[2], sum, size), gap);
    return ty_max(gap_along(&fan->axes[3], sum, size), gap);
}

bool ty_fan_meets(const ty_fan *fan, const ty_box *box)
{
    return !(gap_to(fan, box->low, box->high) > 0);
}

/* A bit for each child that the fan meets. The loop is shaped for the compiler to vectorise. */
static unsigned children_met(const ty_fan *fan, const ty_bvh_node *node)
{
    const double(*low)[TY_BVH_WIDTH] = node->sides[0], (*high)[TY_BVH_WIDTH] = node->sides[1];
    double gaps[TY_BVH_WIDTH];
    for (int i = 0; i < TY_BVH_WIDTH; i++)
        gaps[i] = gap_to(fan, ty_vec(low[0][i], low[1][i], low[2][i]),
                         ty_vec(high[0][i], high[1][i], high[2][i]));
    return (gaps[0] <= 0) | (gaps[1] <= 0) << 1 | (gaps[2] <= 0) << 2 | (gaps[3] <= 0) << 3;
}

void ty_fan_search(const ty_fan *fan, const ty_solid *operation,
                   bool (*visit)(void *context, const ty_solid *child), void *context)
{
    const ty_bvh *bvh = operation->bvh;
    for (size_t i = 0; i < (bvh ? bvh->unbounded_count : operation->child_count); i++) {
        const ty_solid *child = &operation->children[bvh ? bvh->items[i] : i];
        if (ty_fan_meets(fan, &child->bounds) && !visit(context, child))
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

ty_range ty_fan_facet(const ty_fan *fan, const ty_vec3 corners[3])
{
    const ty_fan_axis *across = &fan->axes[0];
    double a = ty_dot(across->direction, corners[0]), b = ty_dot(across->direction, corners[1]);
    double c = ty_dot(across->direction, corners[2]);
    ty_range shaded = TY_NO_CHORD;
    if (ty_min(a, ty_min(b, c)) > across->covered.high ||
        ty_max(a, ty_max(b, c)) < across->covered.low)
        return shaded;
    ty_vec3 normal = ty_facet_normal(corners);
    ty_mark ends[2];
    if (!ty_polygon_slice(&fan->polygon, &(ty_halfspace){normal, ty_dot(normal, corners[0])}, ends))
        return shaded;
    for (int i = 0; i < 3; i++) {
        /* A little wide, so that neighbours overlap. */
        ty_vec3 outwards = ty_cross(normal, ty_sub(corners[(i + 1) % 3], corners[i]));
        double spare = TY_COINCIDENT * ty_magnitude(outwards) * ty_magnitude(corners[i]);
        if (!ty_segment_clip(ends, &(ty_halfspace){outwards, ty_dot(outwards, corners[i]) + spare}))
            return shaded;
    }
    ty_mark_widen(&ends[0], &shaded);
    ty_mark_widen(&ends[1], &shaded);
    return shaded;
}
