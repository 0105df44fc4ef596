/* Strings. They are kept as UTF-8 and counted in characters. Each function's result is held by the
 * innermost operand. */
#ifndef TY_PARSER_TEXT_H
#define TY_PARSER_TEXT_H

#include "parser/memory.h"
#include "parser/state.h"

/* `now` and datetime() count days from the start of 2000. */
enum { TY_YEAR_2000 = 946684800, TY_DAY_SECONDS = 86400 };

typedef struct ty_text {
    ty_counted counted;
    size_t size, length; /* In bytes and in characters. */
    char bytes[];        /* With a zero after them. */
} ty_text;

const ty_text *ty_text_copy(ty_parser *p, const char *bytes, size_t size);

/* The `size` bytes after the quote at `place`, with their escapes decoded. */
const ty_text *ty_text_literal(ty_parser *p, ty_place place, size_t size);

/* The same bytes as they stand, since a backslash in a file's name is no escape. */
const ty_text *ty_text_verbatim(ty_parser *p, ty_place place, size_t size);

/* Puts an argument of concat() on the stack of strings. */
void ty_push_text(ty_parser *p, const ty_text *text);

/* The language's functions, by their names. */
const ty_text *ty_text_concat(ty_parser *p, size_t count);
const ty_text *ty_text_str(ty_parser *p, double value, int width, int precision);
const ty_text *ty_text_vstr(ty_parser *p, int count, const ty_number *vector,
                            const ty_text *separator, int width, int precision);
const ty_text *ty_text_substr(ty_parser *p, const ty_text *text, int first, int length);
const ty_text *ty_text_recase(ty_parser *p, const ty_text *text, bool upper);
const ty_text *ty_text_chr(ty_parser *p, int code);
const ty_text *ty_text_datetime(ty_parser *p, double days, const char *format);
const int *ty_text_characters(ty_arena *arena, const ty_text *text); /* `length` of them. */
int ty_text_asc(const ty_text *text);
int ty_text_strcmp(const ty_text *a, const ty_text *b);

#endif
