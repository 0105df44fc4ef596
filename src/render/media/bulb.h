/* The points from which a lamp's light is followed through media: one, or a few for an area. */
#ifndef TY_RENDER_MEDIA_BULB_H
#define TY_RENDER_MEDIA_BULB_H

#include "render/lamp.h"
#include "render/media/volume.h"

typedef struct ty_bulb {
    const ty_lamp *lamp;
    uint32_t number; /* Among all bulbs. */
    ty_vec3 position;

    /* If the lamp is directional, it shines along `axis` from the plane through `position`. */
    ty_vec3 axis, across[2];

    /* Whether the last stretch to it is dimmed, by the vessels that hold it and by global media. */
    bool attenuated;
} ty_bulb;

/* A lamp as media see it. */
typedef struct ty_fixture {
    const ty_lamp *lamp;
    const ty_bulb *bulbs;
    size_t bulb_count;
    const ty_convex *cone; /* It lights nothing outside this. May be NULL. */
    bool lights_media;
    bool dimmed; /* Media may stand in its way. */
} ty_fixture;

ty_fixture *ty_fixtures_make(ty_arena *arena, const ty_lamp *lamps, size_t count,
                             const ty_setting *setting);

static inline ty_beam ty_bulb_beam(const ty_bulb *bulb, ty_vec3 point)
{
    ty_vec3 offset = ty_sub(bulb->position, point);
    if (bulb->lamp->directional)
        return (ty_beam){ty_negate(bulb->axis), -ty_dot(offset, bulb->axis)};
    return (ty_beam){ty_unit(offset), ty_length(offset)};
}

/* Whether the vessel dims the bulb's light from its very start. */
static inline bool ty_bulb_is_attenuated(const ty_bulb *bulb, const ty_vessel *vessel)
{
    return bulb->attenuated || vessel->physical;
}

/* Whether some of the bulb's rays may start inside the vessel. */
bool ty_bulb_is_within(const ty_bulb *bulb, const ty_vessel *vessel);

#endif
