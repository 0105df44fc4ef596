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
    double x, y; /* The bulb; if it is directional, the direction towards it. */
    ty_halfspace edges[5];
    ty_box bounds;
    size_t met;
} fan;

static void add_blocker(ty_media_cursor *cursor, ty_blockers *blockers, ty_blocker blocker)
{
    const ty_vessel *vessel = blocker.vessel;
    if (!vessel->dims || (!vessel->solid && !blockers->bulb->attenuated))
        return;
    blocker.holds_bulb = !blockers->bulb->attenuated && ty_bulb_is_within(blockers->bulb, vessel);
    TY_PUSH(cursor->scratch, blockers->list) = blocker;
}

/* With no other wall about, a convex vessel does nothing at all to a bulb within it. */
static void settle(const ty_media *media, ty_blockers *blockers, size_t walls)
{
    blockers->walled = walls > 1 || media->stage->has_clear_casters;
    if (blockers->walled || blockers->list.count == 0 || blockers->bulb->lamp->directional)
        return;
    const ty_blocker *only = blockers->list.items;
    if (only->holds_bulb && only->vessel->hull && !only->vessel->hull->hole)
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

/* The part of the ray that a disc in the fan's plane shades. */
static ty_range disc_shadow(const fan *f, double x, double y, double radius)
{
    ty_range shadow = {-INFINITY, INFINITY};
    if (f->blockers->bulb->lamp->directional) {
        if (f->y > 1e-9)
            shadow = (ty_range){x - (y * f->x + radius) / f->y, x - (y * f->x - radius) / f->y};
        return shadow;
    }
    double dx = x - f->x, dy = y - f->y, tangent = dx * dx + dy * dy - radius * radius;
    if (tangent <= 0)
        return shadow;
    tangent = sqrt(tangent);
    double left = dy * tangent - dx * radius, right = dy * tangent + dx * radius;
    if (left < 0)
        shadow.low = f->x - f->y * (dx * tangent + dy * radius) / left;
    if (right < 0)
        shadow.high = f->x - f->y * (dx * tangent - dy * radius) / right;
    return shadow;
}

static double feature_of(const fan *f, const ty_vessel *vessel, ty_range shadow)
{
    double feature = ty_range_width(shadow) / (vessel->hull ? 1 : intricacy);
    double sine = f->y;
    if (!f->blockers->bulb->lamp->directional)
        sine /= hypot(ty_clamp(f->x, f->stretch.low, f->stretch.high) - f->x, f->y);
    for (size_t i = 0; i < vessel->volume_count; i++)
        feature = ty_min(vessel->volumes[i].panel / sine, feature);
    return feature;
}

static bool fan_visit(void *context, uint32_t item)
{
    fan *f = context;
    const ty_vessel *vessel = &f->cursor->media->vessels.items[item];
    ty_range shadow = {-INFINITY, INFINITY};
    if (isfinite(vessel->radius)) {
        ty_vec3 offset = ty_sub(ty_box_centre(vessel->bounds), f->ray->origin);
        double aside = ty_dot(offset, f->normal),
               square = vessel->radius * vessel->radius - aside * aside;
        if (square <= 0)
            return true;
        shadow =
            disc_shadow(f, ty_dot(offset, f->ray->direction), ty_dot(offset, f->up), sqrt(square));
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
    if (!cursor->media->dims)
        return blockers;
    fan f = {.cursor = cursor, .blockers = &blockers, .ray = ray, .stretch = stretch};
    spread(&f, bulb);
    ty_bvh_search(&cursor->media->bvh, &(ty_bvh_query){fan_meets, fan_visit, &f});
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
    ty_bvh_walk_start(&walk, &media->bvh, &(ty_ray){point, beam.direction}, 0);
    for (uint32_t item; ty_bvh_walk_next(&walk, beam.distance, &item);) {
        walls += is_wall(&media->vessels.items[item]);
        add_blocker(cursor, &blockers, (ty_blocker){.vessel = &media->vessels.items[item]});
    }
    settle(media, &blockers, walls);
    return blockers;
}
