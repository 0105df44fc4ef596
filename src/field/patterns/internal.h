/* The functions that `internal(number)` names. */
#ifndef TY_FIELD_PATTERNS_INTERNAL_H
#define TY_FIELD_PATTERNS_INTERNAL_H

#include "field/patterns/formula.h"

/* `k` is the parameters after x, y and z. */
typedef ty_ssa_value ty_internal_emitter(ty_compiler *c, ty_triple p, const ty_ssa_value *k);

/* It has either a formula or an emitter. */
typedef struct ty_internal {
    const char *name;
    int parameters; /* After x, y and z. */
    const char *formula;
    ty_internal_emitter *emit;
} ty_internal;

/* Fails if there is none of that number. */
const ty_internal *ty_internal_find(ty_error_context *errors, int number);

ty_internal_emitter ty_emit_scene_noise, ty_emit_chosen_noise;
ty_internal_emitter ty_emit_hetero_mf, ty_emit_ridge, ty_emit_ridged_mf;

/* Reads one of Tyndall's own formulas; it is not meant for users' text.
 *
 * A formula is steps separated by `;`, and has the value of the last. `r=...` names a step's value
 * with a letter, and `_` is the step before. The parameters are x, y, z, then A, B, C and so on.
 * There are `+ - * / ^`, brackets, numbers, pi, and the built-ins of user functions. */
const ty_expression *ty_notation_read(ty_arena *arena, const char *formula);

#endif
