/* The third pass: a segment's veil, panel by panel from front to back. */
#ifndef TY_RENDER_MEDIA_GATHER_H
#define TY_RENDER_MEDIA_GATHER_H

#include "render/media/panel.h"

/* Finds how the lamps fall on the stretch where anything scatters, at most `strength` for each unit
 * of length. Here and below, `gleam` is the brightest that anything on the ray can be. */
void ty_march_find_lightings(ty_march *march, ty_range along, double strength, float gleam,
                             double tolerance);

/* Whether nothing behind the veil could show. */
bool ty_veil_is_opaque(const ty_veil *veil, float gleam, double tolerance);

typedef struct ty_gathered {
    ty_veil veil;
    ty_range lengths; /* The veil would be within the tolerance for a segment of any of these. */
    bool intricate;   /* Neighbouring rays may meet detail that this one gives no sign of. */
} ty_gathered;

ty_gathered ty_gather(ty_media_cursor *cursor, const ty_segment *segment);

/* The part of a lamp's light that media let through to one point. */
ty_beam_share ty_gather_transmittance(ty_media_cursor *cursor, size_t lamp, ty_vec3 point);

#endif
