/* Suggests the word that a misspelt one was meant to be.
 *
 * The parser and the command line share it. The command line sees no other internal header, so this
 * file must stay inline and include only standard headers. */
#ifndef TY_BASE_SPELLING_H
#define TY_BASE_SPELLING_H

#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { TY_LONGEST_SPELLING = 63 };

/* The best match so far. Start with the word alone; `nearest` stays NULL if nothing is near. */
typedef struct ty_suggestion {
    const char *word, *nearest;
    size_t distance;
} ty_suggestion;

static inline bool ty_same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static inline size_t ty_fewer_edits(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* The restricted Damerau-Levenshtein distance: how many insertions, deletions, replacements and
 * swaps of neighbours turn one word into the other, whatever their case. It is SIZE_MAX if either
 * is longer than TY_LONGEST_SPELLING. */
static inline size_t ty_edit_distance(const char *a, const char *b)
{
    size_t m = strlen(a), n = strlen(b), cost[TY_LONGEST_SPELLING + 1][TY_LONGEST_SPELLING + 1];
    if (m > TY_LONGEST_SPELLING || n > TY_LONGEST_SPELLING)
        return SIZE_MAX;
    for (size_t i = 0; i <= m; i++)
        for (size_t j = 0; j <= n; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0)
                best = ty_fewer_edits(ty_fewer_edits(cost[i - 1][j], cost[i][j - 1]) + 1,
                                      cost[i - 1][j - 1] + !ty_same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && ty_same_letter(a[i - 1], b[j - 2]) &&
                ty_same_letter(a[i - 2], b[j - 1]))
                best = ty_fewer_edits(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    return cost[m][n];
}

/* Keeps the candidate if it is within `most_edits` of the word, and nearer than any before. */
static inline void ty_suggest_within(ty_suggestion *suggestion, const char *candidate,
                                     size_t most_edits)
{
    size_t edits = ty_edit_distance(suggestion->word, candidate);
    if (edits <= most_edits && (!suggestion->nearest || edits < suggestion->distance))
        *suggestion = (ty_suggestion){suggestion->word, candidate, edits};
}

/* The same for a short list of candidates, where a third of the letters may be wrong. */
static inline void ty_suggest(ty_suggestion *suggestion, const char *candidate)
{
    ty_suggest_within(suggestion, candidate, (strlen(candidate) + 2) / 3);
}

#endif
