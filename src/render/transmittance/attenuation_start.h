/* Where the light of a bulb without media_attenuation starts to be dimmed.
 *
 * POV-Ray dims a shadow ray piece by piece between surfaces, and leaves out the last piece. So a
 * container that holds such a bulb dims its light only beyond the first wall or clear surface. */
#ifndef TY_RENDER_TRANSMITTANCE_ATTENUATION_START_H
#define TY_RENDER_TRANSMITTANCE_ATTENUATION_START_H

#include "render/march/state.h"

/* The distance to that wall along a ray that leaves the bulb, or `reach` if it is no nearer. */
double ty_attenuation_start(ty_media_cursor *cursor, const ty_ray *ray, double reach);

#endif
