#include "parser/separators.h"

#include <ctype.h>
#include <string.h>

/* The values of one line, or the components of one vector. */
typedef struct sequence {
    uint32_t tight_comma;
    bool has_columns, has_blanks; /* Blanks count only between two numbers. */
    bool has_value, after_number, after_comma, after_semicolon;
} sequence;

bool ty_line_ends_between(const ty_source *source, size_t from, size_t to)
{
    return memchr(source->text + from, '\n', to - from) ||
           memchr(source->text + from, '\r', to - from);
}

static void note_value(sequence *values, bool is_number, bool after_tab)
{
    if (values->has_value && !values->after_comma) {
        values->has_columns |= after_tab || values->after_semicolon;
        values->has_blanks |= is_number && values->after_number;
    }
    values->has_value = true;
    values->after_number = is_number;
    values->after_comma = values->after_semicolon = false;
}

static void note_comma(sequence *values, const char *text, uint32_t offset)
{
    values->after_comma = true;
    if (!values->tight_comma && values->after_number && isdigit((unsigned char)text[offset - 1]) &&
        isdigit((unsigned char)text[offset + 1]))
        values->tight_comma = offset;
}

static void refuse_mixture(ty_error_context *errors, const ty_source *source,
                           const sequence *values)
{
    if (values->tight_comma && (values->has_columns || values->has_blanks))
        ty_fail(errors, (ty_place){source, values->tight_comma},
                "this looks like a decimal comma or a thousands separator, since %s part other "
                "values; write numbers as 1234.5, or part all values with commas",
                values->has_columns ? "tabs or semicolons" : "blanks");
}

void ty_separators_check(ty_separators *seen, ty_error_context *errors, ty_scanner scanner,
                         ty_token first)
{
    if (first.offset < seen->next_line)
        return;
    const ty_source *source = scanner.source;
    sequence line = {0}, vector = {0}, *values = &line;
    ty_token token = first;
    size_t gap = first.offset; /* Where the token before ends. */
    for (bool after_sign = false;
         token.kind != TY_TOKEN_END && !ty_line_ends_between(source, gap, token.offset);
         gap = (size_t)(scanner.cursor - source->text), token = ty_scan(&scanner)) {
        bool is_sign = ty_token_is(&token, '-') || ty_token_is(&token, '+');
        bool starts_number = is_sign || (token.kind == TY_TOKEN_NUMBER && !after_sign);
        if (starts_number && gap == token.offset && values->after_number &&
            isdigit((unsigned char)source->text[gap - 1]))
            ty_fail(errors, (ty_place){source, token.offset},
                    "nothing parts this number from the one before; put a date in quotes");
        if (starts_number || token.kind == TY_TOKEN_STRING || ty_token_is(&token, '<'))
            note_value(values, starts_number, memchr(source->text + gap, '\t', token.offset - gap));
        if (ty_token_is(&token, ','))
            note_comma(values, source->text, token.offset);
        values->after_semicolon |= ty_token_is(&token, ';');
        if (ty_token_is(&token, '<') || ty_token_is(&token, '>')) {
            refuse_mixture(errors, source, &vector);
            vector = (sequence){0};
            values = ty_token_is(&token, '<') ? &vector : &line;
        }
        after_sign = is_sign;
    }
    refuse_mixture(errors, source, &line);
    *seen = (ty_separators){token.offset, line.tight_comma ? line.tight_comma : seen->tight_comma,
                            line.has_columns || seen->has_columns};
    refuse_mixture(errors, source,
                   &(sequence){.tight_comma = seen->tight_comma, .has_columns = seen->has_columns});
}
