#include "render/media/lighting.h"

#include "render/media/chord.h"

/* A panel may be this many times as long as its distance from a lamp. */
static const double crowding = 6;

static void place_lamp(ty_lighting *lighting, const ty_ray *ray)
{
    const ty_lamp *lamp = lighting->fixture->lamp;
    ty_vec3 offset = ty_sub(lamp->light.position, ray->origin);
    lighting->closest = ty_dot(offset, ray->direction);
    lighting->miss = ty_length(ty_cross(offset, ray->direction));
    lighting->cosine = -ty_dot(lamp->light.axis, ray->direction);
    double least = lamp->fades
                       ? lamp->light.fade_distance / 2
                       : 1e-3 * ty_min(ty_range_width(lighting->lit), fabs(lighting->closest));
    lighting->core = lamp->directional
                         ? INFINITY
                         : ty_max(ty_max(lighting->miss, least), 1e-9 * lighting->lit.high);
}

static ty_lighting make_lighting(ty_media_cursor *cursor, const ty_fixture *fixture,
                                 const ty_ray *ray, const ty_shafts *shafts)
{
    ty_lighting lighting = {
        .fixture = fixture, .lit = shafts->items[0].along, .shaft_count = shafts->count};
    lighting.shafts =
        ty_arena_copy(cursor->scratch, shafts->items, shafts->count, sizeof(ty_shaft));
    for (size_t i = 1; i < shafts->count; i++)
        lighting.lit = ty_range_join(lighting.lit, shafts->items[i].along);
    place_lamp(&lighting, ray);

    ty_blockers *blockers = TY_NEW_ARRAY(cursor->scratch, ty_blockers, fixture->bulb_count);
    for (size_t i = 0; i < fixture->bulb_count; i++)
        blockers[i] = ty_blockers_of_stretch(cursor, &fixture->bulbs[i], ray, lighting.lit);
    lighting.blockers = blockers;
    return lighting;
}

ty_lightings ty_lightings_find(ty_media_cursor *cursor, const ty_segment *segment,
                               ty_shadow_query query)
{
    const ty_range stretch = query.along;
    const ty_light_set *set = &cursor->media->stage->light_sets[segment->lights];
    ty_lightings lightings = {.items = TY_NEW_ARRAY(cursor->scratch, ty_lighting, set->count)};
    for (size_t i = 0; i < set->count; i++) {
        const ty_fixture *fixture = &cursor->media->fixtures[set->lamps[i]];
        query.light = set->lamps[i];
        query.along =
            fixture->cone ? ty_convex_clip(fixture->cone, &segment->ray, stretch) : stretch;
        if (!fixture->lights_media || !(query.along.low < query.along.high))
            continue;
        const ty_shafts *shafts = ty_shadow_shafts(cursor->shadows, &query);
        lightings.intricate |= !ty_shadow_was_simple(cursor->shadows);
        if (shafts->count == 0)
            continue;
        ty_lighting lighting = make_lighting(cursor, fixture, &segment->ray, shafts);
        lightings.noisy |= lighting.blockers->noisy;
        lightings.items[lightings.count++] = lighting;
    }
    return lightings;
}

double ty_lighting_panel(const ty_lighting *lighting, double t)
{
    double ahead = lighting->closest - t;
    return ty_max(ahead > 0 ? ahead * crowding / (1 + crowding) : -ahead * crowding,
                  crowding * lighting->core);
}
