/* Choosing directions as a phase function turns light. */
#ifndef TY_RENDER_PATH_TURN_H
#define TY_RENDER_PATH_TURN_H

#include "base/arena.h"
#include "base/vector.h"
#include "optics/phase.h"
#include "render/tone.h"

/* Henyey-Greenstein's function and the isotropic one are inverted exactly. Any other is drawn from
 * a table of steps, and weighed by its ratio to that. */
typedef struct ty_turner {
    ty_phase phase;
    const struct ty_turn_table *table; /* NULL if exact. */
    float peak;
} ty_turner;

ty_turner ty_turner_make(ty_arena *arena, const ty_phase *phase);

/* ty_phase_at() for one angle. */
ty_tone ty_phase_tone(const ty_phase *phase, double mu);

/* A direction about `axis`. Each channel has a say in proportion to `weight`. */
ty_vec3 ty_turn_sample(const ty_turner *turner, ty_vec3 axis, ty_tone weight, const double unit[2]);

/* How likely that is to have the cosine `mu`, as a multiple of an even spread. */
float ty_turn_likelihood(const ty_turner *turner, double mu, ty_tone weight);

/* The phase function, scaled to a mean of 1. */
ty_tone ty_turn_value(const ty_turner *turner, double mu);

#endif
