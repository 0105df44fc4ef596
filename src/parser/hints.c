#include "parser/hints.h"

#include <ctype.h>
#include <string.h>

#include "parser/symbols.h"

enum { LONGEST_COMPARED = 64, SHORTEST_WRAPPED_LINE = 60 };

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool alike(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* The insertions, deletions, replacements and exchanges between two words, whatever their case. */
static size_t slips_between(const char *a, const char *b)
{
    size_t m = strlen(a), n = strlen(b), cost[LONGEST_COMPARED][LONGEST_COMPARED];
    if (m >= LONGEST_COMPARED || n >= LONGEST_COMPARED)
        return SIZE_MAX;
    for (size_t i = 0; i <= m; i++)
        for (size_t j = 0; j <= n; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0)
                best = least(least(cost[i - 1][j], cost[i][j - 1]) + 1,
                             cost[i - 1][j - 1] + !alike(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1]))
                best = least(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    return cost[m][n];
}

typedef struct search {
    const char *wanted, *best;
    size_t bound; /* A better candidate has fewer slips than this. */
} search;

static search search_for(const ty_name *name)
{
    return (search){.wanted = name->text, .bound = name->size < 3 ? 1 : name->size < 7 ? 2 : 3};
}

static void consider(search *s, const char *candidate)
{
    size_t slips = slips_between(s->wanted, candidate);
    if (slips < s->bound)
        *s = (search){s->wanted, candidate, slips};
}

static void consider_words(search *s, bool directives)
{
    for (ty_word word = TY_NO_WORD + 1; word < TY_WORD_COUNT; word++)
        if ((ty_word_group_of(word) == TY_DIRECTIVE_WORD) == directives &&
            strcmp(ty_word_spelling(word), s->wanted) != 0)
            consider(s, ty_word_spelling(word));
}

const char *ty_near_name(const ty_names *names, const ty_name *name, const char *const *likely,
                         size_t likely_count)
{
    search s = search_for(name);
    for (size_t i = 0; i < likely_count; i++)
        if (!strpbrk(likely[i], " '"))
            consider(&s, likely[i]);
    for (size_t i = 0; i < names->capacity; i++)
        if (names->slots[i] && ty_lookup(names->slots[i]))
            consider(&s, names->slots[i]->text);
    consider_words(&s, false);
    return s.best;
}

const char *ty_near_directive(const ty_name *name)
{
    search s = search_for(name);
    consider_words(&s, true);
    return s.best;
}

static const char *line_start(const char *text, const char *at)
{
    while (at > text && at[-1] != '\n')
        at--;
    return at;
}

bool ty_may_continue_comment(ty_place place)
{
    const char *text = place.source->text, *line = line_start(text, text + place.offset);
    if (line == text)
        return false;
    const char *above = line_start(text, line - 1);
    if (!memmem(above, (size_t)(line - above), "//", 2))
        return false;
    bool prose = strcspn(line, "{};#\n") == strcspn(line, "\n");
    bool wrapped = line - above > SHORTEST_WRAPPED_LINE && line == text + place.offset;
    return prose || wrapped;
}
