/* Finds the clear air in a sparse, noisy medium, so that panels and tiles need not creep through
 * it.
 *
 * Even steps would read nothing there, and reading the density alone is far cheaper than a panel.
 * Where the medium has a margin (see ty_field_margin()), one reading of that clears many steps. */
#ifndef TY_MEDIUM_EMPTY_SPACE_H
#define TY_MEDIUM_EMPTY_SPACE_H

#include "render/march/state.h"

/* How far from a point with this margin the density is surely 0. It is negative if that is unsure
 * even at the point. */
static inline double ty_clearance(const ty_medium *medium, float margin)
{
    return -margin * medium->per_margin;
}

/* Where the first thing in a stretch begins that steps of this length can see, or else its end. */
double ty_clearing_end(ty_media_cursor *cursor, const ty_medium *medium, const ty_ray *ray,
                       ty_range along, double step);

#endif
