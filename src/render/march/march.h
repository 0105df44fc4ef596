/* The one stepper. It integrates the radiative transfer equation along a segment, from front to
 * back, in panels whose lengths follow from the media's iterators and from an error estimate. */
#ifndef TY_RENDER_MARCH_MARCH_H
#define TY_RENDER_MARCH_MARCH_H

#include "render/march/query.h"

typedef struct ty_march_result {
    ty_segment_radiance integral;

    /* For the screen cache. The integral would be within the tolerance for a segment of any of
     * these lengths. It has high frequencies if neighbouring rays may meet detail that it shows no
     * sign of. */
    ty_range lengths;
    bool high_frequency;
} ty_march_result;

ty_march_result ty_march(ty_march_thread *thread, const ty_march_query *query);

#endif
