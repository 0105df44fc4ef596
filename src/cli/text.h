/* Strings on the heap, lists of them, and paths. */
#ifndef TY_CLI_TEXT_H
#define TY_CLI_TEXT_H

#include "cli/console.h"

/* Returns a string from malloc(), or aborts: the program cannot even report a fault without memory.
 */
char *cli_format(const char *format, ...) CLI_PRINTF(1);

/* Frees `*slot`, and puts `text` there. */
void cli_replace(char **slot, char *text);

#define CLI_COUNT(array) (sizeof(array) / sizeof *(array))

/* Owns its strings. All zero is empty. */
typedef struct cli_list {
    char **items;
    size_t count, capacity;
} cli_list;

void cli_list_add(cli_list *list, char *text);
bool cli_list_has(const cli_list *list, const char *text);
void cli_list_free(cli_list *list);

/* Reads to the end, and puts a zero byte after it. Returns NULL and sets errno on failure. */
char *cli_read_all(FILE *file, size_t limit, size_t *size);

/* Copies the rest of `in`. Returns false and sets errno on failure. */
bool cli_copy(FILE *in, FILE *out);

/* Whether the path leads to anything but a folder. */
bool cli_is_file(const char *path);
bool cli_is_same_file(const char *a, const char *b);

/* The last part of a path, and its ending from the last dot on ("" if it has none). */
const char *cli_base_name(const char *path);
const char *cli_ending(const char *path);

#endif
