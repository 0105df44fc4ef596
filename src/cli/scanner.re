#include "cli/scanner.h"

#include <string.h>
#include <strings.h>

/*!re2c
    re2c:define:YYCTYPE = "unsigned char";
    re2c:define:YYCURSOR = at;
    re2c:define:YYMARKER = marker;
    re2c:yyfill:enable = 0;

    blank = [ \t];
    line = [^\x00\r\n];
    key = [A-Za-z][A-Za-z0-9_]*;
    plain = line \ [ \t;\x1a];
    double_quoted = ["] (line \ ["])* ["];
    single_quoted = ['] (line \ ['])* ['];
*/

static cli_span span(const char *start, const char *end)
{
    return (cli_span){start, (int)(end - start)};
}

/* Skips blanks, comments, a byte-order mark and the end-of-file mark of DOS. */
static const char *skip_filling(const char *at)
{
    for (;;) {
        const char *start = at, *marker = at;
        /*!re2c
            [ \t\r\n\f\x1a]+ | [;#] line* | "\xef\xbb\xbf" { continue; }
            * { return start; }
        */
    }
}

/* Blanks end a word, except between quotation marks or the brackets of a section's name. An
 * apostrophe is a quotation mark only if its partner ends the word. */
static const char *end_of_word(const char *at)
{
    for (;;) {
        const char *start = at, *marker = at;
        /*!re2c
            plain | double_quoted | "[" (line \ [\[\]])* "]" { continue; }
            single_quoted [ \t;\r\n\x00] { return at - 1; }
            * { return start; }
        */
    }
}

/* A value may hold blanks: it runs on to the line's end, a comment or the next option. */
static const char *end_of_value(const char *at)
{
    for (;;) {
        const char *end = end_of_word(at), *marker = end;
        at = end;
        /*!re2c
            blank+ ([+-] [A-Za-z] | key blank* "=" | "#") { return end; }
            blank+ plain { at--; continue; }
            * { return end; }
        */
    }
}

/* Tells the kind of the item at `at`, and where its value starts. */
static cli_item scan_head(const char *at)
{
    const char *start = at, *marker = at;
    cli_item item = {CLI_WORD, {start, 0}, {start, 0}, start};
    /*!re2c
        [+-] [A-Za-z] {
            return (cli_item){CLI_SWITCH, span(start, start + 1), {start + 1, 0}, start};
        }
        key blank* "=" blank* {
            cli_span name = span(start, start + strcspn(start, " \t="));
            return (cli_item){CLI_KEY, name, {at, 0}, start};
        }
        * { return item; }
    */
}

/* A shell command has switches of its own, so it takes the rest of its line. */
static bool is_command(cli_span key)
{
    const int length = sizeof "_Command" - 1;
    return key.length > length &&
           strncasecmp(key.start + key.length - length, "_Command", length) == 0;
}

cli_item cli_scan_ini(const char **text)
{
    cli_item item = scan_head(skip_filling(*text));
    const char *value = item.value.start;
    *text = item.kind != CLI_KEY    ? end_of_word(value)
            : is_command(item.name) ? value + strcspn(value, "\r\n")
                                    : end_of_value(value);
    item.value = span(value, *text);
    if (*item.start == '\0') {
        item.kind = CLI_END;
    } else if (*item.start == '[') {
        item.name = span(value + 1, value + strcspn(value, "]\r\n"));
        item.kind = item.name.start[item.name.length] == ']' ? CLI_SECTION : CLI_UNCLOSED;
    }
    return item;
}

cli_item cli_scan_argument(const char *argument)
{
    cli_item item = scan_head(argument);
    item.value.length = (int)strlen(item.value.start);
    return item;
}
