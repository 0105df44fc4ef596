/* Finds visibility by tracing shadow rays: one between each two events, and several in an unknown
 * interval, with bisection wherever two neighbours differ. */
#ifndef TY_RENDER_VISIBILITY_SAMPLED_VISIBILITY_H
#define TY_RENDER_VISIBILITY_SAMPLED_VISIBILITY_H

#include "render/visibility/events.h"
#include "render/visibility/visibility_function.h"

typedef struct ty_visibility_sampler {
    ty_rgb (*transmittance)(void *context, double distance); /* Traces one shadow ray. */
    void *context;
    double precision, min_sigma_t; /* As in ty_visibility_query. */
    double start;                  /* The near end of the query's range. */
} ty_visibility_sampler;

void ty_visibility_sample(const ty_visibility_sampler *sampler, ty_visibility_events *events,
                          ty_visibility_function *lit);

#endif
