/* Guesses at what a faulty scene meant. */
#ifndef TY_PARSER_HINTS_H
#define TY_PARSER_HINTS_H

#include "lexer/names.h"

/* The spelling that is nearest to a name, if it is near enough to be a misspelling, or NULL. It is
 * sought among `likely`, then the declared names, then the reserved words. */
const char *ty_near_name(const ty_names *names, const ty_name *name, const char *const *likely,
                         size_t likely_count);
const char *ty_near_directive(const ty_name *name);

/* Whether the place's line looks like the tail of a `//` comment that was wrapped. */
bool ty_may_continue_comment(ty_place place);

/* Names a character that word processors put in, and says what to type instead; or gives NULL. */
const char *ty_typographic_character(const char *text);

/* A guess that the place's line was typed as prose is, with curly quotes or a decimal comma; or
 * NULL. */
const char *ty_typing_hint(ty_place place);

#endif
