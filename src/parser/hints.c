#include "parser/hints.h"

#include <string.h>

#include "base/spelling.h"
#include "parser/symbols.h"

enum { SHORTEST_WRAPPED_LINE = 60 };

/* A scene has so many names that only a close match is likely to be the right one. */
static void consider(ty_suggestion *s, const char *candidate)
{
    size_t length = strlen(s->word);
    ty_suggest_within(s, candidate, length < 3 ? 0 : length < 7 ? 1 : 2);
}

static void consider_words(ty_suggestion *s, bool directives)
{
    for (ty_word word = TY_NO_WORD + 1; word < TY_WORD_COUNT; word++)
        if ((ty_word_group_of(word) == TY_DIRECTIVE_WORD) == directives &&
            strcmp(ty_word_spelling(word), s->word) != 0)
            consider(s, ty_word_spelling(word));
}

const char *ty_near_name(const ty_names *names, const ty_name *name, const char *const *likely,
                         size_t likely_count)
{
    ty_suggestion s = {.word = name->text};
    for (size_t i = 0; i < likely_count; i++)
        if (!strpbrk(likely[i], " '"))
            consider(&s, likely[i]);
    for (size_t i = 0; i < names->capacity; i++)
        if (names->slots[i] && ty_lookup(names->slots[i]))
            consider(&s, names->slots[i]->text);
    consider_words(&s, false);
    return s.nearest;
}

const char *ty_near_directive(const ty_name *name)
{
    ty_suggestion s = {.word = name->text};
    consider_words(&s, true);
    return s.nearest;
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

static const char curly_quote[] = "a curly quote (type a straight \")";

/* Each in UTF-8, and in Windows-1252. */
const char *ty_typographic_character(const char *text)
{
    static const char dash[] = "a typographic dash (type a plain -)";
    static const char invisible[] = "an invisible character, such as a byte-order mark (delete it)";
    static const char *const characters[][3] = {
        {"\u201c", "\x93", curly_quote},
        {"\u201d", "\x94", curly_quote},
        {"\u201e", "\x84", curly_quote},
        {"\u2018", "\x91", curly_quote},
        {"\u2019", "\x92", curly_quote},
        {"\u00a0", "\xa0", "a no-break space (type a plain space)"},
        {"\u2013", "\x96", dash},
        {"\u2014", "\x97", dash},
        {"\u2212", "\u2212", dash},
        {"\u200b", "\ufeff", invisible},
    };
    for (size_t i = 0; i < TY_COUNT(characters); i++)
        for (int k = 0; k < 2; k++)
            if (strncmp(text, characters[i][k], strlen(characters[i][k])) == 0)
                return characters[i][2];
    return NULL;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_comma_in_number(const char *text, const char *at)
{
    return at > text && *at == ',' && is_digit(at[-1]) && is_digit(at[1]);
}

/* Whether the vector at or around a place has commas both within numbers and between them. */
static bool mixes_commas(const char *text, const char *at)
{
    bool tight = false, loose = false;
    while (at > text && !strchr("<>\n", *at))
        at--;
    for (const char *end = at + strcspn(at, ">\n"); at < end; at++) {
        tight |= is_comma_in_number(text, at);
        loose |= (at[0] == ',' || at[0] == ';') && at[1] == ' ';
    }
    return tight && loose;
}

const char *ty_typing_hint(ty_place place)
{
    const char *text = place.source->text, *at = text + place.offset, *line = line_start(text, at);
    if (!ty_typographic_character(at) && (memmem(line, strcspn(line, "\r\n"), "\u201d", 3) ||
                                          memmem(line, strcspn(line, "\r\n"), "\u201c", 3)))
        return "this line has a curly quote, which neither opens nor closes a string";
    const char *after_number = at + strspn(at, "0123456789");
    if (is_comma_in_number(text, after_number) || (at > text && is_comma_in_number(text, at - 1)) ||
        mixes_commas(text, at))
        return "if this is a decimal comma, write a point instead: 0.5, not 0,5";
    return NULL;
}
