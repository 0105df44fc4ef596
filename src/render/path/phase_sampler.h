/* Choosing directions as a phase function turns light. */
#ifndef TY_RENDER_PATH_PHASE_SAMPLER_H
#define TY_RENDER_PATH_PHASE_SAMPLER_H

#include "base/arena.h"
#include "base/rgba.h"
#include "base/vector.h"
#include "optics/phase.h"

/* Henyey-Greenstein's function and the isotropic one are inverted exactly. Any other is drawn from
 * a table of steps, and weighed by its ratio to that. */
typedef struct ty_phase_sampler {
    ty_phase phase;
    const struct ty_phase_cdf *table; /* NULL if exact. */
    float peak;
} ty_phase_sampler;

ty_phase_sampler ty_phase_sampler_make(ty_arena *arena, const ty_phase *phase);

/* ty_phase_at() for one angle. */
ty_rgba ty_phase_rgba(const ty_phase *phase, double mu);

/* A direction about `axis`. Each channel has a say in proportion to `weight`. */
ty_vec3 ty_phase_sample(const ty_phase_sampler *turner, ty_vec3 axis, ty_rgba weight,
                        const double unit[2]);

/* How likely that is to have the cosine `mu`, as a multiple of an even spread. */
float ty_phase_pdf(const ty_phase_sampler *turner, double mu, ty_rgba weight);

/* The phase function, scaled to a mean of 1. */
ty_rgba ty_phase_value(const ty_phase_sampler *turner, double mu);

#endif
