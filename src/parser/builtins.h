/* The built-in floats, and the built-in functions of floats and vectors. */
#ifndef TY_PARSER_BUILTINS_H
#define TY_PARSER_BUILTINS_H

#include "parser/number.h"

/* The word is one of TY_CONSTANT_WORDS. */
double ty_constant(ty_parser *p, ty_word word);

/* The word is one of TY_UNARY_WORDS. */
double ty_call_unary(ty_parser *p, ty_word word, double a, ty_place place);

/* Puts an argument on the stack of numbers. */
void ty_push_number(ty_parser *p, const ty_number *number);

/* Takes the last `count` numbers off the stack. They are valid until the next push. */
const ty_number *ty_pop_numbers(ty_parser *p, size_t count);

/* The word is one of TY_BUILTIN_WORDS. */
ty_number ty_call_builtin(ty_parser *p, ty_word word, const ty_number *arguments, size_t count,
                          ty_place place);

/* Fails unless the count of a call's arguments is from `least` to `most`. */
void ty_check_count(ty_parser *p, const char *callee, size_t count, size_t least, size_t most,
                    ty_place place);

#endif
