/* Text to runs of tokens in which every directive is linked to its partners, so that skipping a
 * branch or repeating a loop is one jump, and a macro is a pointer. */
#ifndef TY_LEXER_LEXER_H
#define TY_LEXER_LEXER_H

#include "lexer/scanner.h"

/* Scans the next run, which ends in TY_TOKEN_MORE or TY_TOKEN_END. `more` is the end of the run
 * before it, or NULL. Fails if the directives do not balance.
 *
 * A long text is cut, after a comma, semicolon or closing brace outside all blocks but those of
 * #if, so that the tokens of a large mesh are never in memory together. A branch that is cut links
 * to a stub: a TY_TOKEN_MORE that stands `size` tokens after the run's end. Its #if is repeated as
 * many tokens before the next run's start, and links on from there. */
const ty_token *ty_lex(ty_scanner *scanner, ty_arena *arena, const ty_token *more);

static inline bool ty_token_is(const ty_token *token, int symbol)
{
    return token->kind == TY_TOKEN_SYMBOL && token->code == symbol;
}

/* The #end of the loop, macro or #switch that a directive opens. */
static inline const ty_token *ty_block_end(const ty_token *directive)
{
    while (directive->code != TY_WORD_end)
        directive += directive->links.next;
    return directive;
}

#endif
