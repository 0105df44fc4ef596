#include "medium/container.h"

#include "medium/ray_interval.h"

/* Clipping in closed form is several times faster than querying the solid. The ray is restarted
 * near the container, to keep precision. */
static ty_range convex_span(const ty_container *container, const ty_ray *ray, ty_range along)
{
    double start =
        ty_max(along.low, ty_dot(ty_sub(container->ellipsoid.offset, ray->origin), ray->direction) -
                              ty_magnitude(ty_box_size(container->bounds)));
    ty_range inside =
        ty_convex_clip(&container->convex->body, &(ty_ray){ty_ray_at(ray, start), ray->direction},
                       (ty_range){0, along.high - start});
    return (ty_range){start + inside.low, ty_min(start + inside.high, along.high)};
}

const ty_spans *ty_container_spans(const ty_container *container, ty_probe *probe,
                                   const ty_ray *ray, ty_range along)
{
    if (container->aggregated && container->convex && !container->convex->hole)
        along = convex_span(container, ray, along);
    else if (container->solid)
        return ty_solid_spans(container->solid, probe, ray, along);
    probe->spans.count = 0;
    if (along.low < along.high)
        TY_PUSH(probe->arena, probe->spans) = along;
    return &probe->spans;
}

double ty_container_width(const ty_container *container)
{
    const ty_solid *solid = container->solid;
    ty_vec3 size = ty_box_size(container->bounds);
    double middle = ty_clamp(size.x, ty_min(size.y, size.z), ty_max(size.y, size.z));
    if (!container->convex || solid->kind != TY_SOLID_LEAF)
        return middle;

    /* A thin, tilted container has a wide bounding box, so measure the shape itself, at the box's
     * centre. */
    ty_vec3 centre = ty_box_centre(container->bounds);
    for (size_t i = 0; i < container->convex->body.side_count; i++) {
        const ty_halfspace *side = &container->convex->body.sides[i];
        double width =
            2 * fabs(side->offset - ty_dot(side->normal, centre)) / ty_length(side->normal);
        size.at[i / 2 % 3] = width;
    }
    if (container->convex->body.side_count == TY_OUTLINE_SIDES)
        return ty_min(middle, ty_clamp(size.x, ty_min(size.y, size.z), ty_max(size.y, size.z)));
    for (size_t i = 0; i < container->convex->body.quadric_count; i++) {
        const ty_quadric_form *quadric = &container->convex->body.quadrics[i];
        const ty_vec3 *row = quadric->square.row;
        ty_vec3 offset = ty_sub(centre, quadric->centre);
        double value =
            ty_dot(ty_add(ty_matrix_point(&quadric->square, offset), quadric->square.offset),
                   offset) +
            quadric->constant;
        middle = ty_min(2 * sqrt(-2 * value / (row[0].x + row[1].y + row[2].z)), middle);
    }
    return middle;
}
