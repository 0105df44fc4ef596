#include "cli/text.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

char *cli_format(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        abort();
    return text;
}

void cli_replace(char **slot, char *text)
{
    free(*slot);
    *slot = text;
}

void cli_list_add(cli_list *list, char *text)
{
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 8;
        list->items = reallocarray(list->items, list->capacity, sizeof *list->items);
        if (!list->items)
            abort();
    }
    list->items[list->count++] = text;
}

bool cli_list_has(const cli_list *list, const char *text)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], text) == 0)
            return true;
    return false;
}

void cli_list_free(cli_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
}

char *cli_read_all(FILE *file, size_t limit, size_t *size)
{
    char *text = NULL, block[BUFSIZ];
    FILE *copy = open_memstream(&text, size);
    if (!copy)
        return NULL;
    size_t count = 0, total = 0;
    do {
        count = fread(block, 1, sizeof block, file);
        total += count;
    } while (count > 0 && total <= limit && fwrite(block, 1, count, copy) == count);
    if (fclose(copy) != 0 || count > 0 || ferror(file))
        cli_replace(&text, NULL);
    if (total > limit)
        errno = EFBIG;
    return text;
}

bool cli_copy(FILE *in, FILE *out)
{
    char block[1 << 16];
    size_t size = 0;
    while ((size = fread(block, 1, sizeof block, in)) > 0 && fwrite(block, 1, size, out) == size)
        continue;
    return size == 0 && !ferror(in);
}

bool cli_is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

bool cli_is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

const char *cli_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *cli_ending(const char *path)
{
    const char *dot = strrchr(cli_base_name(path), '.');
    return dot ? dot : path + strlen(path);
}
