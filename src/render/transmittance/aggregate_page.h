/* Builds a page of the deep shadow map that all aggregated containers share. */
#ifndef TY_RENDER_TRANSMITTANCE_AGGREGATE_PAGE_H
#define TY_RENDER_TRANSMITTANCE_AGGREGATE_PAGE_H

#include "render/transmittance/page_layout.h"

/* A ty_page_builder (shadow_page.h) for the medium of ty_aggregate_caster(). */
ty_shadow_page *ty_aggregate_page_build(ty_arena *arena, ty_transmittance_thread *thread,
                                        const ty_medium *medium, const ty_light_point *light_point,
                                        const ty_shadow_page_key *key);

#endif
