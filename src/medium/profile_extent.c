#include "medium/profile_extent.h"

#include "scene/object.h"

typedef struct ground_search {
    ty_arena *arena;
    const ty_density_profile *profile;
    ty_vec3 eye;
    ty_range range;
} ground_search;

/* The heights that a half-space covers: all of them, unless it is perpendicular to the axis. */
static ty_range side_range(const ty_halfspace *side, ty_vec3 axis)
{
    double rate = ty_dot(side->normal, axis);
    if (ty_length(ty_cross(side->normal, axis)) > 1e-12 * fabs(rate))
        return (ty_range){-INFINITY, INFINITY};
    return rate > 0 ? (ty_range){-INFINITY, side->offset / rate}
                    : (ty_range){side->offset / rate, INFINITY};
}

static ty_range clip_to_sides(ty_range range, const ty_convex *body, ty_vec3 axis)
{
    for (size_t i = 0; i < body->side_count; i++)
        range = ty_range_overlap(range, side_range(&body->sides[i], axis));
    return range;
}

static void clip_to_ground(void *context, const ty_solid *part)
{
    ground_search *search = context;
    const unsigned invisible = TY_OBJECT_NO_SHADOW | TY_OBJECT_NO_IMAGE | TY_OBJECT_NO_REFLECTION;
    if (part->kind != TY_SOLID_LEAF || !part->label.opaque || (part->label.flags & invisible) ||
        ty_solid_inside(part, search->eye))
        return;
    const ty_convex_bound *convex = ty_convex_bound_of(search->arena, part);
    if (!convex || convex->hole)
        return;

    const ty_density_profile *profile = search->profile;
    if (profile->radial) {
        search->range.low =
            ty_max(search->range.low, ty_convex_radius(&convex->body, &profile->frame));
    } else if (convex->body.side_count == 1 && convex->body.quadric_count == 0) {
        ty_range solid = side_range(&convex->body.sides[0], profile->line.direction);
        if (isfinite(solid.high))
            search->range.low = ty_max(search->range.low, solid.high);
        if (isfinite(solid.low))
            search->range.high = ty_min(search->range.high, solid.low);
    }
}

static ty_range radial_range(ty_density_profile *profile, const ty_container *container,
                             ty_box bounds)
{
    ty_box local = ty_matrix_box(&profile->frame.inverse, bounds);
    ty_vec3 nearest, farthest;
    for (int i = 0; i < 3; i++) {
        nearest.at[i] = ty_clamp(0, local.low.at[i], local.high.at[i]);
        farthest.at[i] = ty_max(-local.low.at[i], local.high.at[i]);
    }
    ty_range range = {ty_length(nearest), ty_length(farthest)};

    const ty_convex_bound *convex = container->convex;
    double outer = convex ? ty_convex_radius(&convex->body, &profile->frame) : 0;
    double inner = convex && convex->hole ? ty_convex_radius(convex->hole, &profile->frame) : 0;
    profile->fills = convex && outer > 0 && (!convex->hole || inner > 0);
    return (ty_range){ty_max(inner, range.low), outer > 0 ? outer : range.high};
}

static ty_range planar_range(const ty_density_profile *profile, const ty_container *container,
                             ty_box bounds)
{
    ty_matrix height = {.row = {profile->line.direction}};
    ty_box heights = ty_matrix_box(&height, bounds);
    ty_range range = {heights.low.x, heights.high.x};
    return container->convex
               ? clip_to_sides(range, &container->convex->body, profile->line.direction)
               : range;
}

ty_range ty_density_profile_extent(ty_arena *scratch, ty_density_profile *profile,
                                   const ty_container *container,
                                   const ty_sampling_context *sampling)
{
    ty_box bounds = ty_box_overlap(container->bounds, ty_sampling_bounds(sampling));
    ground_search search = {scratch, profile, sampling->eye, {0, 0}};
    if (profile->radial) {
        search.range = radial_range(profile, container, bounds);
        ty_solid_containing(sampling->world, profile->line.origin, clip_to_ground, &search);
        return search.range;
    }
    search.range = planar_range(profile, container, bounds);
    for (int side = -1; side <= 1; side += 2) {
        ty_vec3 far =
            ty_step(sampling->eye, profile->line.direction, side * sampling->max_distance);
        ty_solid_containing(sampling->world, far, clip_to_ground, &search);
    }
    return search.range;
}
