/* Next-event estimation: the light that comes straight from a light to a collision. */
#ifndef TY_RENDER_WALK_NEXT_EVENT_H
#define TY_RENDER_WALK_NEXT_EVENT_H

#include "render/sampling/sampling.h"
#include "render/walk/media_shadow.h"
#include "render/walk/walk_vertex.h"
#include "render/walk/walker.h"

typedef struct ty_chosen_light {
    const ty_media_light *light; /* NULL if none shines there. */
    ty_light_sample to_light;
    ty_rgba color; /* At the point, with nothing in the way, and over its probability. */
} ty_chosen_light;

/* Chooses one light, by what it would add if nothing were in the way. */
ty_chosen_light ty_choose_light(ty_walker *walker, const ty_walk_vertex *vertex, ty_rng *rng);

/* What a unit of scattering at the vertex sends back along the walk, with nothing in the way. */
ty_rgba ty_unshadowed_source(const ty_walk_vertex *vertex, const ty_chosen_light *chosen);

/* What stands between a point and a light. */
typedef struct ty_light_shadow {
    ty_media_shadow media;
    ty_rgba visible; /* The surfaces' transmittance; 0 if the media let nothing through. */
} ty_light_shadow;

/* For a flight of this width. */
ty_light_shadow ty_light_shadow_find(ty_walker *walker, ty_vec3 point,
                                     const ty_chosen_light *chosen, float width);

static inline ty_rgba ty_light_shadow_passed(const ty_light_shadow *shadow)
{
    return ty_rgba_is_black(shadow->visible)
               ? shadow->visible
               : shadow->visible * ty_beer_transmittance(shadow->media.scaled);
}

#endif
