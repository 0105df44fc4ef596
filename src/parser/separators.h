/* What stands between the values of a file for #read. Commas, semicolons, tabs and blanks all
 * separate values, so a decimal comma would cut a number in two unless it were caught. */
#ifndef TY_PARSER_SEPARATORS_H
#define TY_PARSER_SEPARATORS_H

#include "lexer/lexer.h"

/* What has been seen of a file. All zero is nothing. */
typedef struct ty_separators {
    uint32_t next_line;   /* The offset of the first token that is not checked yet. */
    uint32_t tight_comma; /* That of the latest comma between two digits, or 0. */
    bool has_columns;     /* Tabs or semicolons part some values. */
} ty_separators;

/* Checks the line that starts with `first`, the scanner's latest token, unless that is done. Fails
 * if it seems to hold a decimal comma, or numbers that touch. */
void ty_separators_check(ty_separators *seen, ty_error_context *errors, ty_scanner scanner,
                         ty_token first);

/* Whether a line ends between two offsets. */
bool ty_line_ends_between(const ty_source *source, size_t from, size_t to);

#endif
