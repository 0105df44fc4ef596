/* One caster for the shadows of all aggregated containers; see medium/aggregate.h. */
#ifndef TY_RENDER_TRANSMITTANCE_AGGREGATE_CASTER_H
#define TY_RENDER_TRANSMITTANCE_AGGREGATE_CASTER_H

#include "medium/media.h"

/* A medium with no field and an extinction of 1, whose deep shadow map holds their summed optical
 * depth. Some container must be aggregated. */
const ty_medium *ty_aggregate_caster(ty_arena *arena, const ty_media *media);

#endif
