/* Parses a scene's text and checks what it says. */
#ifndef TY_TESTS_PARSER_HARNESS_H
#define TY_TESTS_PARSER_HARNESS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "parser/parser.h"

/* A parse returns its error, which the tests record as if it were one more severity. */
#define FAILURE ((ty_severity)(TY_WARNING + 1))

typedef struct transcript {
    char said[FAILURE + 1][4096]; /* By severity. */
} transcript;

static inline void record(void *context, ty_severity severity, const char *text)
{
    char *said = ((transcript *)context)->said[severity];
    size_t used = strlen(said);
    snprintf(said + used, sizeof((transcript *)context)->said[0] - used, "%s", text);
}

/* A scene may print a float with F(), and a vector of some width with V(). */
static const char printers[] =
    "#macro F(N_) #debug concat(str(N_, 0, 2), \" \") #end "
    "#macro V(W_, N_) #debug concat(vstr(W_, N_, \",\", 0, 1), \" \") #end ";

static inline transcript parse_with(ty_parse_options options, const char *text)
{
    transcript result = {0};
    char *whole = NULL;
    bool prints = strstr(text, "F(") || strstr(text, "V(");
    int size = asprintf(&whole, "%s%s", prints ? printers : "", text);
    assert_true(size > 0);
    options.text = whole;
    options.text_size = (size_t)size;
    options.log = (ty_log){record, &result};
    ty_parsed parsed = ty_parse(&options);
    assert_true(!parsed.scene != !parsed.error);
    if (parsed.error)
        record(&result, FAILURE, parsed.error);
    ty_parsed_free(&parsed);
    free(whole);
    return result;
}

static inline transcript parse(const char *text)
{
    return parse_with((ty_parse_options){.files.scene_path = "a.pov"}, text);
}

static inline void assert_prints(const char *text, const char *expected)
{
    transcript result = parse(text);
    assert_string_equal(result.said[FAILURE], "");
    assert_string_equal(result.said[TY_DEBUG], expected);
}

static inline void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("\"%s\" is not in:\n%s", part, text);
}

static inline void assert_refused(const char *text, const char *part)
{
    transcript result = parse(text);
    assert_contains(result.said[FAILURE], part);
}

#endif
