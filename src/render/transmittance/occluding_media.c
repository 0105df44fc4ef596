#include "render/transmittance/occluding_media.h"

/* A container of no simple form may have gaps this many times smaller than itself. */
static const double intricacy = 16;

/* All the shadow rays from a stretch lie in one plane. In it, x runs along the ray from its origin
 * and y towards the bulb. */
typedef struct fan {
    ty_media_cursor *cursor;
    ty_occluding_media *occluders;
    const ty_ray *ray;
    ty_range stretch;
    ty_vec3 up, normal;
    double x, y;  /* The bulb; if it is directional, the direction towards it. */
    double slant; /* The least length of ray that a unit across the light shades. */
    ty_halfspace edges[5];
    ty_box bounds;
    size_t met;
} fan;

static bool can_dim(const ty_container *container, const ty_light_point *light_point)
{
    return container->dims &&
           (container->solid || ty_light_point_is_attenuated(light_point, container));
}

/* With no other wall about, a convex container does nothing at all to a bulb that it holds. */
static bool is_idle_alone(const ty_media *media, const ty_container *container,
                          const ty_light_point *light_point)
{
    return !ty_light_point_is_attenuated(light_point, container) &&
           !light_point->light->directional && !media->scene->has_clear_casters &&
           container->convex && !container->convex->hole &&
           ty_light_point_is_within(light_point, container);
}

bool ty_occluding_media_may_dim(const ty_media *media, const ty_light_point *light_point)
{
    if (media->containers.count > 1)
        return media->dims;
    return can_dim(media->containers.items, light_point) &&
           !is_idle_alone(media, media->containers.items, light_point);
}

static void add_occluder(ty_media_cursor *cursor, ty_occluding_media *occluders,
                         ty_occluding_medium occluder)
{
    const ty_container *container = occluder.container;
    if (!can_dim(container, occluders->light_point))
        return;
    occluder.holds_light_point = !ty_light_point_is_attenuated(occluders->light_point, container) &&
                                 ty_light_point_is_within(occluders->light_point, container);
    occluders->noisy |= container->noisy;
    TY_PUSH(cursor->scratch, occluders->list) = occluder;
}

static void settle(const ty_media *media, ty_occluding_media *occluders, size_t walls)
{
    if (walls == 1 && occluders->list.count == 1 &&
        is_idle_alone(media, occluders->list.items->container, occluders->light_point))
        occluders->list.count = 0;
}

static bool is_wall(const ty_container *container)
{
    return container->solid && !(container->flags & TY_OBJECT_NO_SHADOW);
}

static bool fan_meets(void *context, const ty_box *box)
{
    const fan *f = context;
    ty_vec3 centre = ty_box_centre(*box), half = ty_scale(ty_box_size(*box), 0.5);
    for (size_t i = 0; i < TY_COUNT(f->edges); i++) {
        ty_vec3 n = f->edges[i].normal;
        double radius = fabs(n.x) * half.x + fabs(n.y) * half.y + fabs(n.z) * half.z;
        if (ty_dot(n, centre) - radius > f->edges[i].offset)
            return false;
    }
    return !ty_box_is_empty(ty_box_overlap(*box, f->bounds));
}

/* The part of the ray that an ellipse in the fan's plane shades. It has its centre at (x, y), and
 * the half width sqrt(xx a^2 + 2 xy a b + yy b^2) along a unit vector (a, b). */
typedef struct ellipse {
    double x, y, xx, xy, yy;
} ellipse;

static ty_range ellipse_shadow(const fan *f, const ellipse *e)
{
    const ty_range everywhere = {-INFINITY, INFINITY};
    if (f->y <= 1e-9 * fabs(f->x))
        return everywhere;
    if (f->occluders->light_point->light->directional) {
        double lean = f->x / f->y, half = sqrt(e->xx - 2 * e->xy * lean + e->yy * lean * lean);
        return (ty_range){e->x - e->y * lean - half, e->x - e->y * lean + half};
    }

    /* The line from the bulb to f->x + s f->y touches it where a s^2 + 2 b s + c = 0. */
    double x = e->x - f->x, y = e->y - f->y;
    double a = y * y - e->yy, b = x * y - e->xy, c = x * x - e->xx, discriminant = b * b - a * c;
    if (discriminant <= 0 || a == 0)
        return everywhere;
    double first = f->x + f->y * (-b - sqrt(discriminant)) / a,
           second = f->x + f->y * (-b + sqrt(discriminant)) / a;
    if (a > 0)
        return (ty_range){first, second};
    return x - y * e->xy / e->yy > 0 ? (ty_range){first, INFINITY} : (ty_range){-INFINITY, second};
}

/* Cuts the ellipsoid about a container with the fan's plane. Returns false if they do not meet. */
static bool cut_girth(const fan *f, const ty_matrix *ellipsoid, ellipse *cut)
{
    ty_vec3 along = f->ray->direction, offset = ty_sub(ellipsoid->offset, f->ray->origin);
    ty_vec3 thick = ty_matrix_direction(ellipsoid, f->normal);
    double aside = ty_dot(offset, f->normal), square = ty_dot(thick, f->normal);
    if (aside * aside >= square)
        return false;
    ty_vec3 tall = ty_matrix_direction(ellipsoid, f->up);
    double x = ty_dot(thick, along), y = ty_dot(thick, f->up), scale = 1 / square,
           left = 1 - aside * aside * scale;
    *cut = (ellipse){.x = ty_dot(offset, along) - aside * x * scale,
                     .y = ty_dot(offset, f->up) - aside * y * scale,
                     .xx = left *
                           (ty_dot(ty_matrix_direction(ellipsoid, along), along) - x * x * scale),
                     .xy = left * (ty_dot(tall, along) - x * y * scale),
                     .yy = left * (ty_dot(tall, f->up) - y * y * scale)};
    return true;
}

static double feature_of(const fan *f, const ty_container *container, ty_range shadow)
{
    double feature = ty_range_width(shadow) / (container->convex ? 1 : intricacy);
    for (size_t i = 0; i < container->medium_count; i++)
        feature = ty_min(container->media[i].panel * f->slant, feature);
    return feature;
}

static bool fan_visit(void *context, uint32_t item)
{
    fan *f = context;
    const ty_container *container = f->cursor->media->casters[item];
    ty_range shadow = {-INFINITY, INFINITY};
    if (ty_box_is_finite(container->bounds)) {
        ellipse cut;
        if (!cut_girth(f, &container->ellipsoid, &cut))
            return true;
        shadow = ellipse_shadow(f, &cut);
    }
    f->met += is_wall(container);
    if (shadow.low < f->stretch.high && shadow.high > f->stretch.low)
        add_occluder(f->cursor, f->occluders,
                     (ty_occluding_medium){.container = container,
                                           .along = shadow,
                                           .feature = feature_of(f, container, shadow)});
    return true;
}

static ty_halfspace side_through(ty_vec3 point, ty_vec3 normal)
{
    return (ty_halfspace){normal, ty_dot(normal, point)};
}

static void spread(fan *f, const ty_light_point *light_point)
{
    ty_vec3 along = f->ray->direction;
    ty_vec3 start = ty_ray_at(f->ray, f->stretch.low), end = ty_ray_at(f->ray, f->stretch.high);
    ty_vec3 towards = light_point->light->directional
                          ? ty_negate(light_point->axis)
                          : ty_sub(light_point->position, f->ray->origin);
    f->normal = ty_cross(along, towards);
    f->normal = ty_magnitude(f->normal) > 1e-12 * ty_magnitude(towards) ? ty_unit(f->normal)
                                                                        : ty_perpendicular(along);
    f->up = ty_cross(f->normal, along);
    f->x = ty_dot(towards, along);
    f->y = fabs(ty_dot(towards, f->up));

    double abreast = light_point->light->directional
                         ? f->x
                         : ty_clamp(f->x, f->stretch.low, f->stretch.high) - f->x;
    f->slant = sqrt(1 + abreast * abreast / (f->y * f->y));

    ty_light_sample first = ty_light_point_beam(light_point, start),
                    last = ty_light_point_beam(light_point, end);
    f->edges[0] = side_through(start, f->normal);
    f->edges[1] = side_through(start, ty_negate(f->normal));
    f->edges[2] = side_through(start, ty_negate(f->up));
    f->edges[3] = side_through(start, ty_cross(f->normal, first.direction));
    f->edges[4] = side_through(end, ty_cross(last.direction, f->normal));
    ty_box far = ty_box_around(ty_step(start, first.direction, first.distance),
                               ty_step(end, last.direction, last.distance));
    f->bounds = ty_box_join(ty_box_around(start, end), far);
}

ty_occluding_media ty_occluding_media_of_stretch(ty_media_cursor *cursor,
                                                 const ty_light_point *light_point,
                                                 const ty_ray *ray, ty_range stretch)
{
    ty_occluding_media occluders = {.light_point = light_point};
    if (!ty_occluding_media_may_dim(cursor->media, light_point))
        return occluders;
    fan f = {.cursor = cursor, .occluders = &occluders, .ray = ray, .stretch = stretch};
    spread(&f, light_point);
    ty_bvh_search(&cursor->media->caster_bvh, &(ty_bvh_query){fan_meets, fan_visit, &f});
    settle(cursor->media, &occluders, f.met);
    return occluders;
}

ty_occluding_media ty_occluding_media_of_point(ty_media_cursor *cursor,
                                               const ty_light_point *light_point, ty_vec3 point)
{
    const ty_media *media = cursor->media;
    ty_occluding_media occluders = {.light_point = light_point};
    ty_light_sample beam = ty_light_point_beam(light_point, point);
    ty_bvh_walk walk;
    size_t walls = 0;
    ty_bvh_walk_start(&walk, &media->caster_bvh, &(ty_ray){point, beam.direction}, 0);
    for (uint32_t item; ty_bvh_walk_next(&walk, beam.distance, &item);) {
        walls += is_wall(media->casters[item]);
        add_occluder(cursor, &occluders, (ty_occluding_medium){.container = media->casters[item]});
    }
    settle(media, &occluders, walls);
    return occluders;
}
