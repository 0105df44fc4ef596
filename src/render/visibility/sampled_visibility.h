/* Turns a survey into shade with shadow rays: one between each two cuts, and more where it is
 * rough, with bisection wherever two neighbours differ. */
#ifndef TY_RENDER_VISIBILITY_SAMPLED_VISIBILITY_H
#define TY_RENDER_VISIBILITY_SAMPLED_VISIBILITY_H

#include "render/visibility/events.h"
#include "render/visibility/visibility_function.h"

typedef struct ty_visibility_sampler {
    ty_rgb (*passes)(void *context, double distance); /* The shadow ray from one place. */
    void *context;
    double precision, min_sigma_t; /* As in a ty_visibility_query, */
    double start;                  /* whose stretch starts here. */
} ty_visibility_sampler;

void ty_visibility_sample(const ty_visibility_sampler *sounder, ty_visibility_events *survey,
                          ty_visibility_function *lit);

#endif
