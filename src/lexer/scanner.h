/* Bytes to tokens, one at a time. */
#ifndef TY_LEXER_SCANNER_H
#define TY_LEXER_SCANNER_H

#include "lexer/names.h"

typedef enum ty_token_kind {
    TY_TOKEN_NUMBER,
    TY_TOKEN_SYMBOL, /* `code` is its character, or a ty_long_symbol. */
    TY_TOKEN_WORD,   /* `code` is the reserved word; `name` is set too. */
    TY_TOKEN_NAME,
    TY_TOKEN_STRING,    /* Its `size` bytes, escapes and all, follow the opening quote. */
    TY_TOKEN_STRAY,     /* `size` bytes that mean nothing. A skipped branch may hold them. */
    TY_TOKEN_DIRECTIVE, /* Made by ty_lex(). `code` is its word. */
    TY_TOKEN_MORE,      /* Made by ty_lex(): the run ends, and the text goes on. */
    TY_TOKEN_END
} ty_token_kind;

typedef enum ty_long_symbol { TY_LESS_EQUAL = 1, TY_GREATER_EQUAL, TY_NOT_EQUAL } ty_long_symbol;

/* Distances in tokens from a directive to its partners. */
typedef struct ty_links {
    int32_t next;   /* The next #elseif, #else, #case, #range or #end of the same block. */
    int32_t opener; /* The directive that opens the block. For #break, 0 if there is none. */
} ty_links;

typedef struct ty_token {
    uint8_t kind;
    uint16_t code;
    uint32_t offset;
    union {
        double number;
        ty_name *name;
        uint32_t size;
        ty_links links;
    };
} ty_token;

typedef struct ty_scanner {
    const ty_source *source;
    ty_names *names;
    const char *cursor;
} ty_scanner;

/* A zero byte must follow the source's text. A byte-order mark is taken off it. */
ty_scanner ty_scanner_start(ty_source *source, ty_names *names);

/* Fails, through the error context of the names' arena, on a comment or string that is never
 * closed. */
ty_token ty_scan(ty_scanner *scanner);

#endif
