/* Estimates and reduces the interpolation error of a deep shadow map's page. */
#ifndef TY_RENDER_TRANSMITTANCE_PAGE_ERROR_H
#define TY_RENDER_TRANSMITTANCE_PAGE_ERROR_H

#include "base/simd.h"
#include "render/transmittance/page_layout.h"

#define ty_shadow_page_is_coarse TY_KERNEL(ty_shadow_page_is_coarse)
#define ty_shadow_page_prefilter TY_KERNEL(ty_shadow_page_prefilter)

/* Whether a page, which must hold values, misses the tolerance. */
bool ty_shadow_page_is_coarse(const ty_shadow_page *page, const ty_medium *medium,
                              const ty_light *light, double tolerance);

/* Adjusts the values of one slice so that bilinear interpolation between them is unbiased. */
void ty_shadow_page_prefilter(float *slice, size_t channels);

#endif
