/* The third pass: a segment's veil, panel by panel from front to back. */
#ifndef TY_RENDER_MARCH_MARCH_H
#define TY_RENDER_MARCH_MARCH_H

#include "render/march/panel.h"

/* Finds how the lights fall on the stretch where anything scatters, at most `strength` for each
 * unit of length. Here and below, `max_radiance` is the brightest that anything on the ray can be.
 */
void ty_march_find_lightings(ty_march *march, ty_range along, double strength, float max_radiance,
                             double tolerance);

/* Whether nothing behind the veil could show. */
bool ty_segment_radiance_is_opaque(const ty_segment_radiance *integral, float max_radiance,
                                   double tolerance);

typedef struct ty_gathered {
    ty_segment_radiance integral;
    ty_range lengths;    /* The veil would be within the tolerance for a segment of any of these. */
    bool high_frequency; /* Neighbouring rays may meet detail that this one gives no sign of. */
} ty_gathered;

ty_gathered ty_gather(ty_media_cursor *cursor, const ty_segment *segment);

/* The part of a light's light that media let through to one point. */
ty_light_transmittance ty_gather_transmittance(ty_media_cursor *cursor, size_t light,
                                               ty_vec3 point);

#endif
