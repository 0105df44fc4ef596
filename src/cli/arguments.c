/* Walks the command line and the INI files that it names. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli/output.h"
#include "cli/scanner.h"

enum { MAX_INI_DEPTH = 10, MAX_INI_SIZE = 1 << 24 };

static bool apply_item(cli_request *request, const cli_item *item);

/* Drops the quotation marks around a text's end, as in "a b" and in O"a b". */
static char *unquoted(cli_span text)
{
    const char *last = text.start + (text.length > 0 ? text.length - 1 : 0), *first = NULL;
    if (*last == '"' || *last == '\'')
        first = memchr(text.start, *last, (size_t)(last - text.start));
    if (!first)
        return cli_format("%.*s", text.length, text.start);
    return cli_format("%.*s%.*s", (int)(first - text.start), text.start, (int)(last - first - 1),
                      first + 1);
}

static bool is_section(cli_span name, const char *section)
{
    return section && strlen(section) == (size_t)name.length &&
           strncasecmp(name.start, section, (size_t)name.length) == 0;
}

static bool read_ini_text(cli_request *request, const char *path, const char *text,
                          const char *section)
{
    cli_place outer = request->place;
    bool wanted = !section, found = wanted;
    const char *at = text;
    for (cli_item item = cli_scan_ini(&at); item.kind != CLI_END; item = cli_scan_ini(&at)) {
        request->place = (cli_place){path, text, item.start, at};
        if (item.kind == CLI_UNCLOSED)
            return cli_refuse(request, "the section's name lacks its ']'");
        if (item.kind == CLI_SECTION)
            wanted = is_section(item.name, section);
        else if (wanted && !apply_item(request, &item))
            return false;
        found |= wanted;
    }
    request->place = outer;
    return found || cli_refuse(request, "the file has no such section");
}

static char *load_ini(cli_request *request, const char *path)
{
    if (tyndall_claim_input(request->job, path, cli_untrusted_ini(request)) != TYNDALL_OK) {
        request->unreadable = true;
        cli_refuse(request, "cannot read the INI file: %s", tyndall_error(request->job));
        return NULL;
    }
    size_t size = 0;
    bool plain = !request->place.path || !cli_output_is_stream(path);
    FILE *file = plain ? fopen(path, "rb") : NULL;
    char *text = file ? cli_read_all(file, MAX_INI_SIZE, &size) : NULL;
    const char *fault = text ? NULL : plain ? strerror(errno) : "it is not a plain file";
    if (file)
        fclose(file);
    if (text && strlen(text) != size)
        fault = "it holds zero bytes; if it is UTF-16, save it as UTF-8";
    if (!fault)
        return text;
    free(text);
    request->unreadable = true;
    cli_refuse(request, "cannot read the INI file: %s", fault);
    return NULL;
}

bool cli_read_ini(cli_request *request, const char *name, const char *section)
{
    if (request->ini_depth == MAX_INI_DEPTH)
        return cli_refuse(request, "INI files are nested more than %d deep", MAX_INI_DEPTH);
    char *path = cli_seek(request, name, ".ini");
    path = path ? path : cli_format("%s", name);
    char *text = load_ini(request, path);
    request->ini_depth++;
    bool read = text && read_ini_text(request, path, text, section);
    request->ini_depth--;
    free(text);
    free(path);
    return read;
}

static bool names_ini(const cli_request *request, const char *word)
{
    char *scene = cli_seek(request, word, ".pov"), *local = cli_format("%s.ini", word);
    char *found = scene && (cli_is_file(word) || !cli_is_file(local))
                      ? NULL
                      : cli_seek(request, word, ".ini");
    bool ini = strcasecmp(cli_ending(found ? found : word), ".ini") == 0;
    free(scene);
    free(local);
    free(found);
    return ini;
}

/* A scene, an INI file, or "file[section]". */
static bool apply_word(cli_request *request, char *word)
{
    char *bracket = strrchr(word, '['), *end = word + strlen(word);
    if (bracket && end[-1] == ']' && !cli_is_file(word)) {
        *bracket = end[-1] = '\0';
        return cli_read_ini(request, word, bracket + 1);
    }
    if (names_ini(request, word))
        return cli_read_ini(request, word, NULL);
    if (request->place.path && strcasecmp(cli_ending(word), ".pov") != 0)
        return cli_refuse(request, "expected Key=Value, a switch, or a .pov or .ini file");
    if (request->named_scene)
        return cli_refuse(request, "one scene is rendered at a time, and '%s' came first",
                          request->input.path);
    request->named_scene = true;
    return cli_apply_key(request, "Input_File_Name", word);
}

static bool apply_item(cli_request *request, const cli_item *item)
{
    char *name = unquoted(item->name), *value = unquoted(item->value);
    bool applied = false;
    if (item->kind == CLI_SWITCH)
        applied = cli_apply_switch(request, *name == '+', value);
    else if (item->kind == CLI_WORD)
        applied = apply_word(request, value);
    else if (strcasecmp(name, "Include_Ini") == 0)
        applied = cli_read_ini(request, value, NULL);
    else
        applied = cli_apply_key(request, name, value);
    free(name);
    free(value);
    return applied;
}

static const char *usual_spelling(const char *argument)
{
    static const char *const others[][2] = {
        {"-h", "--help"}, {"-?", "--help"}, {"-help", "--help"}, {"-version", "--version"}};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (strcmp(argument, others[i][0]) == 0)
            return others[i][1];
    return argument;
}

/* An option that takes `*next` as its value sets it to NULL. */
static bool apply_argument(cli_request *request, const char *argument, const char **next)
{
    request->place = (cli_place){.start = argument, .end = argument + strlen(argument)};
    if (strncmp(argument, "--", 2) == 0)
        return cli_apply_long_option(request, argument, next);
    cli_item item = cli_scan_argument(argument);
    bool takes_files = request->command == CLI_COMPARE || request->command == CLI_MERGE;
    if (takes_files && (item.kind == CLI_WORD || cli_is_file(argument))) {
        cli_list_add(&request->words, cli_format("%s", argument));
        return true;
    }
    if (item.kind != CLI_SWITCH || !cli_switch_lacks_value(item.value.start) || !*next ||
        cli_scan_argument(*next).kind != CLI_WORD)
        return apply_item(request, &item);
    char *joined = cli_format("%s %s", item.value.start, *next);
    bool applied = cli_apply_switch(request, true, joined);
    free(joined);
    *next = NULL;
    return applied;
}

bool cli_read_arguments(cli_request *request, int count, char **arguments)
{
    for (int i = 0; i < count && !request->help && !request->version;) {
        const char *next = i + 1 < count ? arguments[i + 1] : NULL;
        if (!apply_argument(request, usual_spelling(arguments[i]), &next))
            return false;
        bool passed_on = !cli_is_farm_option(arguments[i]);
        for (int end = next || i + 1 == count ? i + 1 : i + 2; i < end; i++)
            if (passed_on)
                cli_list_add(&request->passed_on, cli_format("%s", arguments[i]));
    }
    return true;
}
