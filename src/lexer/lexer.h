/* Text to runs of tokens in which every directive is linked to its partners, so that skipping a
 * branch or repeating a loop is one jump, and a macro is a pointer. */
#ifndef TY_LEXER_LEXER_H
#define TY_LEXER_LEXER_H

#include "lexer/scanner.h"

/* Scans the next run, which ends in TY_TOKEN_MORE or TY_TOKEN_END. A long text is cut, after a
 * comma, semicolon or closing brace outside all directives' blocks, so that the tokens of a large
 * mesh are never in memory together. Fails if the directives do not balance. */
const ty_token *ty_lex(ty_scanner *scanner, ty_arena *arena);

static inline bool ty_token_is(const ty_token *token, int symbol)
{
    return token->kind == TY_TOKEN_SYMBOL && token->code == symbol;
}

/* The #end of the block that a directive opens or continues. */
static inline const ty_token *ty_block_end(const ty_token *directive)
{
    while (directive->code != TY_WORD_end)
        directive += directive->links.next;
    return directive;
}

#endif
