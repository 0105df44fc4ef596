/* The ray marcher as a tracer's media. */
#ifndef TY_RENDER_MARCH_TRACER_MEDIA_H
#define TY_RENDER_MARCH_TRACER_MEDIA_H

#include "render/march/marcher.h"
#include "render/surface/hooks.h"

/* For rays that start at the camera, and for those of the multiple-scattering solver. */
ty_tracer_media ty_marcher_tracer_media(ty_media_cursor *cursor);

/* For rays that light surfaces, which are marched coarsely. If the tracer has sky light, that holds
 * the in-scattered radiance already, and only the transmittance towards the sky is found. */
ty_tracer_media ty_marcher_indirect_tracer_media(ty_media_cursor *cursor, bool has_skylight);

#endif
