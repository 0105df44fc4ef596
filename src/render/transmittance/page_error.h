/* The error of interpolating in a tile: how large it is, and how to lessen it. */
#ifndef TY_RENDER_TRANSMITTANCE_PAGE_ERROR_H
#define TY_RENDER_TRANSMITTANCE_PAGE_ERROR_H

#include "render/transmittance/shadow_page.h"

/* Whether a tile that holds values misses the tolerance. */
bool ty_shadow_page_is_coarse(const ty_shadow_page *page, const ty_medium *medium,
                              const ty_light *light, double tolerance);

/* Moves the values of one plane so that straight lines between them have no bias. */
void ty_shadow_page_prefilter(float *plane, size_t channels);

#endif
