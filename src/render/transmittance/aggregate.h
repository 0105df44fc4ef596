/* Many containers taken as one, so that the cost of a picture hardly grows with their number.
 *
 * They are not probed, and get no tables. One stand-in casts the shadow of them all: its light grid
 * holds their summed optical depth. */
#ifndef TY_RENDER_TRANSMITTANCE_AGGREGATE_H
#define TY_RENDER_TRANSMITTANCE_AGGREGATE_H

#include "render/transmittance/shadow_page.h"

/* If the finite containers are more than a few, marks as crowded all but those that are far larger
 * than the rest, and puts the stand-in in their place among the casters. */
void ty_aggregate_form(ty_arena *arena, ty_media *media);

/* ty_shadow_page_build() for the stand-in's medium. */
ty_shadow_page *ty_aggregate_page_build(ty_arena *arena, ty_media_cursor *cursor,
                                        const ty_medium *medium, const ty_light_point *light_point,
                                        const ty_shadow_page_key *key);

/* The length that a crowded medium is sampled at, where the picture is fine enough to show it. */
static inline double ty_aggregate_grain(const ty_medium *medium)
{
    return medium->steps / TY_LANES;
}

#endif
