#include "render/media/blocker.h"

/* A vessel of no simple form may have gaps this many times smaller than itself. */
static const double intricacy = 16;

/* All the shadow rays from a stretch lie in one plane. In it, x runs along the ray from its origin
 * and y towards the bulb. */
typedef struct fan {
    ty_media_cursor *cursor;
    ty_blockers *blockers;
    const ty_ray *ray;
    ty_range stretch;
    ty_vec3 up, normal;
    double x, y;  /* The bulb; if it is directional, the direction towards it. */
    double slant; /* The least length of ray that a unit across the light shades. */
    ty_halfspace edges[5];
    ty_box bounds;
    size_t met;
} fan;

static bool can_dim(const ty_vessel *vessel, const ty_bulb *bulb)
{
    return vessel->dims && (vessel->solid || ty_bulb_is_attenuated(bulb, vessel));
}

/* With no other wall about, a convex vessel does nothing at all to a bulb that it holds. */
static bool is_idle_alone(const ty_media *media, const ty_vessel *vessel, const ty_bulb *bulb)
{
    return !ty_bulb_is_attenuated(bulb, vessel) && !bulb->lamp->directional &&
           !media->stage->has_clear_casters && vessel->hull && !vessel->hull->hole &&
           ty_bulb_is_within(bulb, vessel);
}

bool ty_blockers_may_dim(const ty_media *media, const ty_bulb *bulb)
{
    if (media->vessels.count > 1)
        return media->dims;
    return can_dim(media->vessels.items, bulb) && !is_idle_alone(media, media->vessels.items, bulb);
}

static void add_blocker(ty_media_cursor *cursor, ty_blockers *blockers, ty_blocker blocker)
{
    const ty_vessel *vessel = blocker.vessel;
    if (!can_dim(vessel, blockers->bulb))
        return;
    blocker.holds_bulb =
        !ty_bulb_is_attenuated(blockers->bulb, vessel) && ty_bulb_is_within(blockers->bulb, vessel);
    blockers->noisy |= vessel->noisy;
    TY_PUSH(cursor->scratch, blockers->list) = blocker;
}

static void settle(const ty_media *media, ty_blockers *blockers, size_t walls)
{
    if (walls == 1 && blockers->list.count == 1 &&
        is_idle_alone(media, blockers->list.items->vessel, blockers->bulb))
        blockers->list.count = 0;
}

static bool is_wall(const ty_vessel *vessel)
{
    return vessel->solid && !(vessel->flags & TY_OBJECT_NO_SHADOW);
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
    if (f->blockers->bulb->lamp->directional) {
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

/* Cuts the ellipsoid about a vessel with the fan's plane. Returns false if they do not meet. */
static bool cut_girth(const fan *f, const ty_matrix *girth, ellipse *cut)
{
    ty_vec3 along = f->ray->direction, offset = ty_sub(girth->offset, f->ray->origin);
    ty_vec3 thick = ty_matrix_direction(girth, f->normal);
    double aside = ty_dot(offset, f->normal), square = ty_dot(thick, f->normal);
    if (aside * aside >= square)
        return false;
    ty_vec3 tall = ty_matrix_direction(girth, f->up);
    double x = ty_dot(thick, along), y = ty_dot(thick, f->up), scale = 1 / square,
           left = 1 - aside * aside * scale;
    *cut =
        (ellipse){.x = ty_dot(offset, along) - aside * x * scale,
                  .y = ty_dot(offset, f->up) - aside * y * scale,
                  .xx = left * (ty_dot(ty_matrix_direction(girth, along), along) - x * x * scale),
                  .xy = left * (ty_dot(tall, along) - x * y * scale),
                  .yy = left * (ty_dot(tall, f->up) - y * y * scale)};
    return true;
}

static double feature_of(const fan *f, const ty_vessel *vessel, ty_range shadow)
{
    double feature = ty_range_width(shadow) / (vessel->hull ? 1 : intricacy);
    for (size_t i = 0; i < vessel->volume_count; i++)
        feature = ty_min(vessel->volumes[i].panel * f->slant, feature);
    return feature;
}

static bool fan_visit(void *context, uint32_t item)
{
    fan *f = context;
    const ty_vessel *vessel = f->cursor->media->casters[item];
    ty_range shadow = {-INFINITY, INFINITY};
    if (ty_box_is_finite(vessel->bounds)) {
        ellipse cut;
        if (!cut_girth(f, &vessel->girth, &cut))
            return true;
        shadow = ellipse_shadow(f, &cut);
    }
    f->met += is_wall(vessel);
    if (shadow.low < f->stretch.high && shadow.high > f->stretch.low)
        add_blocker(f->cursor, f->blockers,
                    (ty_blocker){.vessel = vessel,
                                 .along = shadow,
                                 .feature = feature_of(f, vessel, shadow)});
    return true;
}

static ty_halfspace side_through(ty_vec3 point, ty_vec3 normal)
{
    return (ty_halfspace){normal, ty_dot(normal, point)};
}

static void spread(fan *f, const ty_bulb *bulb)
{
    ty_vec3 along = f->ray->direction;
    ty_vec3 start = ty_ray_at(f->ray, f->stretch.low), end = ty_ray_at(f->ray, f->stretch.high);
    ty_vec3 towards =
        bulb->lamp->directional ? ty_negate(bulb->axis) : ty_sub(bulb->position, f->ray->origin);
    f->normal = ty_cross(along, towards);
    f->normal = ty_magnitude(f->normal) > 1e-12 * ty_magnitude(towards) ? ty_unit(f->normal)
                                                                        : ty_perpendicular(along);
    f->up = ty_cross(f->normal, along);
    f->x = ty_dot(towards, along);
    f->y = fabs(ty_dot(towards, f->up));

    double abreast =
        bulb->lamp->directional ? f->x : ty_clamp(f->x, f->stretch.low, f->stretch.high) - f->x;
    f->slant = sqrt(1 + abreast * abreast / (f->y * f->y));

    ty_beam first = ty_bulb_beam(bulb, start), last = ty_bulb_beam(bulb, end);
    f->edges[0] = side_through(start, f->normal);
    f->edges[1] = side_through(start, ty_negate(f->normal));
    f->edges[2] = side_through(start, ty_negate(f->up));
    f->edges[3] = side_through(start, ty_cross(f->normal, first.direction));
    f->edges[4] = side_through(end, ty_cross(last.direction, f->normal));
    ty_box far = ty_box_around(ty_step(start, first.direction, first.distance),
                               ty_step(end, last.direction, last.distance));
    f->bounds = ty_box_join(ty_box_around(start, end), far);
}

ty_blockers ty_blockers_of_stretch(ty_media_cursor *cursor, const ty_bulb *bulb, const ty_ray *ray,
                                   ty_range stretch)
{
    ty_blockers blockers = {.bulb = bulb};
    if (!ty_blockers_may_dim(cursor->media, bulb))
        return blockers;
    fan f = {.cursor = cursor, .blockers = &blockers, .ray = ray, .stretch = stretch};
    spread(&f, bulb);
    ty_bvh_search(&cursor->media->caster_bvh, &(ty_bvh_query){fan_meets, fan_visit, &f});
    settle(cursor->media, &blockers, f.met);
    return blockers;
}

ty_blockers ty_blockers_of_point(ty_media_cursor *cursor, const ty_bulb *bulb, ty_vec3 point)
{
    const ty_media *media = cursor->media;
    ty_blockers blockers = {.bulb = bulb};
    ty_beam beam = ty_bulb_beam(bulb, point);
    ty_bvh_walk walk;
    size_t walls = 0;
    ty_bvh_walk_start(&walk, &media->caster_bvh, &(ty_ray){point, beam.direction}, 0);
    for (uint32_t item; ty_bvh_walk_next(&walk, beam.distance, &item);) {
        walls += is_wall(media->casters[item]);
        add_blocker(cursor, &blockers, (ty_blocker){.vessel = media->casters[item]});
    }
    settle(media, &blockers, walls);
    return blockers;
}
