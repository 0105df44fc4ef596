/* The wording of errors, and the rationing of warnings. */
#ifndef TY_PARSER_MESSAGES_H
#define TY_PARSER_MESSAGES_H

#include "parser/interpreter.h"

/* As in "the float 'Size'". The token is one of the current frame. */
const char *ty_describe_token(ty_parser *p, const ty_token *token);

/* Fails at the next token, which is not the `expected` thing. */
_Noreturn void ty_fail_expecting(ty_parser *p, const char *expected);

/* Fails at a token that the grammar refused. `expected` has the grammar's names for those that it
 * would have taken, and "a numeric expression" for all that start one. */
_Noreturn void ty_fail_syntax(ty_parser *p, ty_place place, const char *const *expected,
                              size_t count);

_Noreturn void ty_fail_undeclared(ty_parser *p, const ty_name *name);
_Noreturn void ty_fail_directive(ty_parser *p, const ty_name *name, ty_place place);

/* The error context's failure, with its source line, hints and the chain of calls and includes. */
void ty_print_failure(ty_parser *p, FILE *out);

/* A log that passes each warning once, and only so many. */
ty_log ty_rationed_log(ty_parser *p);

/* Costs next to nothing when a loop comes back to the place. */
void ty_warn_once(ty_parser *p, ty_place place, const char *text);

#endif
