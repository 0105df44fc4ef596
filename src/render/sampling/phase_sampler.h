/* Importance sampling of phase functions. */
#ifndef TY_RENDER_SAMPLING_PHASE_SAMPLER_H
#define TY_RENDER_SAMPLING_PHASE_SAMPLER_H

#include "base/arena.h"
#include "base/rgba.h"
#include "base/vector.h"
#include "optics/phase.h"

/* The Henyey-Greenstein and isotropic functions are inverted exactly. Any other is sampled from a
 * piecewise-constant table, and weighted by its ratio to that. */
typedef struct ty_phase_sampler {
    ty_phase phase;
    const struct ty_phase_cdf *table; /* NULL if exact. */
    float peak;
} ty_phase_sampler;

typedef TY_LIST(ty_phase_sampler) ty_phase_samplers;

/* Shares the table of a `known` sampler of the same function, or else joins them. */
ty_phase_sampler ty_phase_sampler_for(ty_arena *arena, ty_phase_samplers *known,
                                      const ty_phase *phase);

/* ty_phase_at() for one angle. */
ty_rgba ty_phase_rgba(const ty_phase *phase, double mu);

/* Samples a direction about `axis`, from a mixture of the channels in proportion to `weight`. */
ty_vec3 ty_phase_sample(const ty_phase_sampler *sampler, ty_vec3 axis, ty_rgba weight,
                        const double unit[2]);

/* The probability density of ty_phase_sample() at the cosine `mu`, relative to a uniform one. */
float ty_phase_pdf(const ty_phase_sampler *sampler, double mu, ty_rgba weight);

/* The phase function, scaled to a mean of 1. */
ty_rgba ty_phase_value(const ty_phase_sampler *sampler, double mu);

#endif
