#include "cli/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { LONGEST_NAME = 40 };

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

bool cli_is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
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

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Levenshtein's distance; `name` has at most LONGEST_NAME letters. */
static size_t distance(const char *word, const char *name)
{
    size_t row[LONGEST_NAME + 1] = {0}, length = strnlen(name, LONGEST_NAME);
    for (size_t i = 0; i <= length; i++)
        row[i] = i;
    for (; *word; word++) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i <= length; i++) {
            bool differs = tolower((unsigned char)*word) != tolower((unsigned char)name[i - 1]);
            size_t best = least(diagonal + differs, least(row[i], row[i - 1]) + 1);
            diagonal = row[i];
            row[i] = best;
        }
    }
    return row[length];
}

void cli_guess_try(cli_guess *guess, const char *candidate)
{
    size_t edits = distance(guess->word, candidate);
    if (edits <= (strlen(candidate) + 2) / 3 && (!guess->nearest || edits < guess->distance)) {
        guess->nearest = candidate;
        guess->distance = edits;
    }
}
