#include "render/transmittance/occluding_media.h"

/* A container with no convex bound is assumed to have gaps this many times smaller than itself. */
static const double concave_detail = 16;

/* The plane that holds all the shadow rays from a part of a ray. In it, x runs along the ray from
 * its origin, and y towards the light. */
typedef struct shadow_plane {
    ty_transmittance_thread *thread;
    ty_occluding_media *occluders;
    const ty_ray *ray;
    ty_range range;
    ty_vec3 up, normal;
    double x, y; /* The light's position, or if it is directional, the direction towards it. */
    double foreshortening; /* The least length of ray that an object of unit width shades. */
    ty_slab edges[4];
    ty_box bounds;
    size_t boundaries;
} shadow_plane;

static bool can_attenuate(const ty_container *container, const ty_light_point *light_point)
{
    return container->attenuates &&
           (container->solid || ty_light_point_is_attenuated(light_point, container));
}

/* With no other boundary in the way, a convex container does not attenuate a light that it holds;
 * see attenuation_start.h. */
static bool has_no_effect_alone(const ty_transmittance *shared, const ty_container *container,
                                const ty_light_point *light_point)
{
    return !ty_light_point_is_attenuated(light_point, container) &&
           !light_point->light->directional && !shared->scene->has_clear_casters &&
           container->convex && !container->convex->hole &&
           ty_light_point_is_within(light_point, container);
}

bool ty_media_may_occlude(const ty_transmittance *shared, const ty_light_point *light_point)
{
    if (shared->media->containers.count > 1)
        return shared->media->attenuates;
    return can_attenuate(shared->media->containers.items, light_point) &&
           !has_no_effect_alone(shared, shared->media->containers.items, light_point);
}

static void add_occluder(ty_transmittance_thread *thread, ty_occluding_media *occluders,
                         ty_occluding_medium occluder)
{
    const ty_container *container = occluder.container;
    if (!can_attenuate(container, occluders->light_point))
        return;
    occluder.holds_light_point = !ty_light_point_is_attenuated(occluders->light_point, container) &&
                                 ty_light_point_is_within(occluders->light_point, container);
    occluders->high_frequency |= container->high_frequency;
    occluders->is_fine_shadow_tinted |= container->high_frequency && container->is_tinted;
    TY_PUSH(thread->scratch, occluders->list) = occluder;
}

static void drop_lone_container(const ty_transmittance *shared, ty_occluding_media *occluders,
                                size_t boundaries)
{
    if (boundaries == 1 && occluders->list.count == 1 &&
        has_no_effect_alone(shared, occluders->list.items->container, occluders->light_point))
        occluders->list.count = 0;
}

static bool has_boundary(const ty_container *container)
{
    return container->solid && !(container->flags & TY_OBJECT_NO_SHADOW);
}

/* An ellipse in the shadow plane. Its centre is (x, y), and its half width along a unit vector (a,
 * b) is sqrt(xx a^2 + 2 xy a b + yy b^2). */
typedef struct ellipse {
    double x, y, xx, xy, yy;
} ellipse;

/* The part of the ray that the ellipse shades. */
static ty_range ellipse_shadow(const shadow_plane *plane, const ellipse *e)
{
    const ty_range everywhere = {-INFINITY, INFINITY};
    if (plane->y <= 1e-9 * fabs(plane->x))
        return everywhere;
    if (plane->occluders->light_point->light->directional) {
        double shear = plane->x / plane->y,
               half = sqrt(e->xx - 2 * e->xy * shear + e->yy * shear * shear);
        return (ty_range){e->x - e->y * shear - half, e->x - e->y * shear + half};
    }

    /* The line from the light to the ray at plane->x + s plane->y is tangent to the ellipse where a
     * s^2 + 2 b s + c = 0. */
    double x = e->x - plane->x, y = e->y - plane->y;
    double a = y * y - e->yy, b = x * y - e->xy, c = x * x - e->xx, discriminant = b * b - a * c;
    if (discriminant <= 0 || a == 0)
        return everywhere;
    double first = plane->x + plane->y * (-b - sqrt(discriminant)) / a,
           second = plane->x + plane->y * (-b + sqrt(discriminant)) / a;
    if (a > 0)
        return (ty_range){first, second};
    return x - y * e->xy / e->yy > 0 ? (ty_range){first, INFINITY} : (ty_range){-INFINITY, second};
}

/* Intersects a container's bounding ellipsoid with the plane. Returns false if they do not meet. */
static bool cut_ellipsoid(const shadow_plane *plane, const ty_matrix *ellipsoid, ellipse *cut)
{
    ty_vec3 along = plane->ray->direction, offset = ty_sub(ellipsoid->offset, plane->ray->origin);
    ty_vec3 normal_extent = ty_matrix_direction(ellipsoid, plane->normal);
    double distance = ty_dot(offset, plane->normal), square = ty_dot(normal_extent, plane->normal);
    if (distance * distance >= square)
        return false;
    ty_vec3 up_extent = ty_matrix_direction(ellipsoid, plane->up);
    double x = ty_dot(normal_extent, along), y = ty_dot(normal_extent, plane->up),
           scale = 1 / square, shrink = 1 - distance * distance * scale;
    *cut = (ellipse){.x = ty_dot(offset, along) - distance * x * scale,
                     .y = ty_dot(offset, plane->up) - distance * y * scale,
                     .xx = shrink *
                           (ty_dot(ty_matrix_direction(ellipsoid, along), along) - x * x * scale),
                     .xy = shrink * (ty_dot(up_extent, along) - x * y * scale),
                     .yy = shrink * (ty_dot(up_extent, plane->up) - y * y * scale)};
    return true;
}

static double feature_size_of(const shadow_plane *plane, const ty_container *container,
                              ty_range shadow)
{
    double feature_size = ty_range_width(shadow) / (container->convex ? 1 : concave_detail);
    for (size_t i = 0; i < container->medium_count; i++)
        feature_size = ty_min(container->media[i].step.panel * plane->foreshortening, feature_size);
    return feature_size;
}

static bool visit_caster(void *context, uint32_t item)
{
    shadow_plane *plane = context;
    const ty_container *container = plane->thread->shared->casters[item];
    ty_range shadow = {-INFINITY, INFINITY};
    if (ty_box_is_finite(container->bounds)) {
        ellipse cut;
        if (!cut_ellipsoid(plane, &container->ellipsoid, &cut))
            return true;
        shadow = ellipse_shadow(plane, &cut);
    }
    plane->boundaries += has_boundary(container);
    if (shadow.low < plane->range.high && shadow.high > plane->range.low)
        add_occluder(
            plane->thread, plane->occluders,
            (ty_occluding_medium){.container = container,
                                  .along = shadow,
                                  .feature_size = feature_size_of(plane, container, shadow)});
    return true;
}

static void set_up_plane(shadow_plane *plane, const ty_light_point *light_point)
{
    ty_vec3 along = plane->ray->direction;
    ty_vec3 start = ty_ray_at(plane->ray, plane->range.low),
            end = ty_ray_at(plane->ray, plane->range.high);
    ty_vec3 towards = light_point->light->directional
                          ? ty_negate(light_point->axis)
                          : ty_sub(light_point->position, plane->ray->origin);
    plane->normal = ty_cross(along, towards);
    plane->normal = ty_magnitude(plane->normal) > 1e-12 * ty_magnitude(towards)
                        ? ty_unit(plane->normal)
                        : ty_perpendicular(along);
    plane->up = ty_cross(plane->normal, along);
    plane->x = ty_dot(towards, along);
    plane->y = fabs(ty_dot(towards, plane->up));

    double offset = light_point->light->directional
                        ? plane->x
                        : ty_clamp(plane->x, plane->range.low, plane->range.high) - plane->x;
    plane->foreshortening = sqrt(1 + offset * offset / (plane->y * plane->y));

    ty_light_sample first = ty_light_point_sample(light_point, start),
                    last = ty_light_point_sample(light_point, end);
    double level = ty_dot(plane->normal, start);
    plane->edges[0] = (ty_slab){plane->normal, {level, level}};
    plane->edges[1] = ty_slab_ahead_of(start, plane->up);
    plane->edges[2] = ty_slab_ahead_of(start, ty_cross(first.direction, plane->normal));
    plane->edges[3] = ty_slab_ahead_of(end, ty_cross(plane->normal, last.direction));
    ty_box far = ty_box_around(ty_step(start, first.direction, first.distance),
                               ty_step(end, last.direction, last.distance));
    plane->bounds = ty_box_join(ty_box_around(start, end), far);
}

ty_occluding_media ty_occluding_media_along(ty_transmittance_thread *thread,
                                            const ty_light_point *light_point, const ty_ray *ray,
                                            ty_range range)
{
    ty_occluding_media occluders = {.light_point = light_point};
    if (!ty_media_may_occlude(thread->shared, light_point))
        return occluders;
    shadow_plane plane = {.thread = thread, .occluders = &occluders, .ray = ray, .range = range};
    set_up_plane(&plane, light_point);
    ty_bvh_search_region(&thread->shared->caster_bvh,
                         &(ty_bvh_region){&plane.bounds, plane.edges, TY_COUNT(plane.edges)},
                         visit_caster, &plane);
    drop_lone_container(thread->shared, &occluders, plane.boundaries);
    return occluders;
}

ty_occluding_media ty_occluding_media_at(ty_transmittance_thread *thread,
                                         const ty_light_point *light_point, ty_vec3 point)
{
    const ty_transmittance *shared = thread->shared;
    ty_occluding_media occluders = {.light_point = light_point};
    ty_light_sample sample = ty_light_point_sample(light_point, point);
    ty_bvh_walk walk;
    size_t boundaries = 0;
    ty_bvh_walk_start(&walk, &shared->caster_bvh, &(ty_ray){point, sample.direction}, 0);
    for (uint32_t item; ty_bvh_walk_next(&walk, sample.distance, &item);) {
        boundaries += has_boundary(shared->casters[item]);
        add_occluder(thread, &occluders, (ty_occluding_medium){.container = shared->casters[item]});
    }
    drop_lone_container(shared, &occluders, boundaries);
    return occluders;
}
