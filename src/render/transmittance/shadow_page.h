/* Builds a page of one medium's deep shadow map. */
#ifndef TY_RENDER_TRANSMITTANCE_SHADOW_PAGE_H
#define TY_RENDER_TRANSMITTANCE_SHADOW_PAGE_H

#include "render/transmittance/page_layout.h"

/* The page is allocated from `arena`. */
typedef ty_shadow_page *ty_page_builder(ty_arena *arena, ty_transmittance_thread *thread,
                                        const ty_medium *medium, const ty_light_point *light_point,
                                        const ty_shadow_page_key *key);

/* Built for each instruction set. */
typedef struct ty_shadow_page_kernels {
    ty_page_builder *build;
} ty_shadow_page_kernels;

TY_DECLARE_KERNELS(ty_shadow_page_kernels, ty_shadow_page_kernels);

#endif
