/* Cuts an INI file, or one argument of the command line, into options. */
#ifndef TY_CLI_SCANNER_H
#define TY_CLI_SCANNER_H

#include <stdbool.h>

typedef struct cli_span {
    const char *start;
    int length;
} cli_span;

typedef enum cli_item_kind {
    CLI_END,
    CLI_SWITCH,  /* +W320: the name is the sign, the value all the rest. */
    CLI_KEY,     /* Width=320 */
    CLI_SECTION, /* [name] */
    CLI_WORD,    /* A file's name, as the value. */
    CLI_UNCLOSED /* A bracket that its line does not close. */
} cli_item_kind;

/* Quotation marks stay in the value. */
typedef struct cli_item {
    cli_item_kind kind;
    cli_span name, value;
    const char *start;
} cli_item;

/* Takes the next item from a zero-terminated INI text. */
cli_item cli_scan_ini(const char **text);

/* The shell has already cut the command line, so an argument is one item, blanks and all. */
cli_item cli_scan_argument(const char *argument);

#endif
