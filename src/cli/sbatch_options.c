#include "cli/sbatch_options.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef enum treatment { ARRAY, ARRAY_ONLY, WAIT, DROPPED, REFUSED } treatment;

typedef struct rule {
    const char *name;
    size_t shortest; /* How many letters of the name sbatch needs. */
    char letter;
    treatment treatment;
} rule;

/* Every other option goes to both jobs. The merge has its own dependency, with which it must end,
 * and --quiet would hide the numbers of the jobs. */
static const rule rules[] = {
    {"array", 2, 'a', ARRAY},
    {"dependency", 3, 'd', ARRAY_ONLY},
    {"kill-on-invalid-dep", 1, '\0', ARRAY_ONLY},
    {"wait", 4, 'W', WAIT},
    {"quiet", 2, 'Q', DROPPED},
    {"test-only", 2, '\0', REFUSED},
    {"wrap", 2, '\0', REFUSED},
    {"help", 2, 'h', REFUSED},
    {"usage", 3, '\0', REFUSED},
    {"version", 4, 'V', REFUSED},
};

/* The short options that take no value, so that more may follow in the same word. */
static const char flags[] = "hHOQsvVW";

typedef struct reader {
    cli_request *request;
    cli_sbatch_options *options;
} reader;

/* Returns 0 unless the text starts with a number above 0. */
static int read_count(const char **text)
{
    char *end = NULL;
    long count = isdigit((unsigned char)**text) ? strtol(*text, &end, 10) : 0;
    *text = end ? end : *text;
    return count <= INT_MAX ? (int)count : 0;
}

static bool read_array(reader *r, const char *source, const char *value)
{
    const char *at = value;
    int first = read_count(&at), last = first, throttle = 0;
    if (*at == '-') {
        at++;
        last = read_count(&at);
    }
    if (at[0] == '%' && isdigit((unsigned char)at[1])) {
        at++;
        throttle = read_count(&at);
    }
    int shards = r->request->shards;
    if (*at || first != 1 || last == 0 || (shards > 0 && last != shards))
        return cli_console_error(&r->request->console,
                                 "%s=%s does not give each shard one task: the form is 1-N, or "
                                 "1-N%%K for K tasks at once, with the N of --shards",
                                 source, value);
    r->options->tasks = last;
    r->options->throttle = throttle;
    return true;
}

/* `found` is NULL for an option that has no rule. */
static bool apply(reader *r, const rule *found, const char *word, const char *value)
{
    if (!found) {
        cli_list_add(&r->options->for_array, cli_format("%s", word));
        cli_list_add(&r->options->for_merge, cli_format("%s", word));
        return true;
    }
    switch (found->treatment) {
    case ARRAY: return read_array(r, "--sbatch=--array", value);
    case ARRAY_ONLY: cli_list_add(&r->options->for_array, cli_format("%s", word)); return true;
    case WAIT: r->options->wait = true; return true;
    case DROPPED: return true;
    case REFUSED: break;
    }
    return cli_console_error(&r->request->console,
                             "with --%s, sbatch would not submit the farm's scripts; "
                             "--dry-run prints them",
                             found->name);
}

static bool read_long_option(reader *r, const char *word)
{
    const char *name = word + strlen("--");
    size_t length = strcspn(name, "=");
    const rule *found = NULL;
    for (size_t i = 0; i < CLI_COUNT(rules); i++)
        if (length >= rules[i].shortest && strncmp(rules[i].name, name, length) == 0)
            found = &rules[i];
    return apply(r, found, word, name[length] ? name + length + 1 : "");
}

static const rule *rule_of_letter(char letter)
{
    for (size_t i = 0; i < CLI_COUNT(rules); i++)
        if (rules[i].letter == letter)
            return &rules[i];
    return NULL;
}

/* As in "-HQ" or "-vplong". */
static bool read_short_options(reader *r, const char *word)
{
    const char *at = word + 1;
    for (; *at && strchr(flags, *at); at++)
        if (!apply(r, rule_of_letter(*at), (char[]){'-', *at, '\0'}, ""))
            return false;
    if (!*at)
        return true;
    char *rest = cli_format("-%s", at);
    bool applied = apply(r, rule_of_letter(*at), rest, at + 1);
    free(rest);
    return applied;
}

/* Each word starts with a dash. sbatch would take dashes alone for the end of its options. */
static bool read_word(reader *r, const char *word)
{
    if (strcmp(word, "-") == 0 || strcmp(word, "--") == 0)
        return cli_console_error(&r->request->console, "--sbatch=%s is no option of sbatch", word);
    return word[1] == '-' ? read_long_option(r, word) : read_short_options(r, word);
}

/* An option on the command line overrides its variable. */
static bool read_variables(reader *r)
{
    const char *array = getenv("SBATCH_ARRAY_INX"), *wait = getenv("SBATCH_WAIT");
    if (array && r->options->tasks == 0 && !read_array(r, "SBATCH_ARRAY_INX", array))
        return false;
    if (wait && (!*wait || strcasecmp(wait, "yes") == 0 || strtol(wait, NULL, 10) != 0))
        r->options->wait = true;
    unsetenv("SBATCH_ARRAY_INX");
    unsetenv("SBATCH_WAIT");
    return true;
}

bool cli_sbatch_read_options(cli_request *request, cli_sbatch_options *options)
{
    reader r = {request, options};
    for (size_t i = 0; i < request->sbatch.count; i++)
        if (!read_word(&r, request->sbatch.items[i]))
            return false;
    return read_variables(&r);
}

void cli_sbatch_free_options(cli_sbatch_options *options)
{
    cli_list_free(&options->for_array);
    cli_list_free(&options->for_merge);
}
