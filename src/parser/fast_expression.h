/* A fast evaluator for plain arithmetic, which is most of what a scene's loops do.
 *
 * It evaluates tokens where they lie, several times faster than the expander and the grammar, which
 * remain the definition of the language. At anything else (a directive, a macro, a string, a
 * missing comma, a fault of syntax) it returns false, having consumed and changed nothing. */
#ifndef TY_PARSER_FAST_EXPRESSION_H
#define TY_PARSER_FAST_EXPRESSION_H

#include "parser/interpreter.h"

/* An expression that is followed by `,`, `;`, `)` or `]`. */
bool ty_fast_operand(ty_parser *p, ty_number *result);

/* An expression in parentheses, or a vector in angle brackets. */
bool ty_fast_bracketed(ty_parser *p, ty_number *result);

static inline bool ty_is_separator(const ty_token *token)
{
    return token->kind == TY_TOKEN_SYMBOL &&
           (token->code == ',' || token->code == ';' || token->code == ')' || token->code == ']');
}

#endif
