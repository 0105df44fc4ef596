/* A request's life, and messages about the option being read. */
#include "cli/request.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

enum { REASON_SIZE = 1024, QUOTED_LENGTH = 200, MAX_WARNINGS = 100 };

cli_request cli_request_create(void)
{
    return (cli_request){.job = tyndall_create(),
                         .console.hidden[CLI_STATISTICS] = true,
                         .integrator = cli_format("adaptive"),
                         .gain = 16,
                         .most_difference = INFINITY};
}

static void free_name(const cli_name *name)
{
    free(name->path);
    free(name->ini);
    free(name->where);
}

void cli_request_free(cli_request *request)
{
    cli_list *lists[] = {&request->folders, &request->keys, &request->words, &request->passed_on,
                         &request->sbatch};
    free(request->integrator);
    free(request->warnings);
    free_name(&request->input);
    free_name(&request->output);
    free_name(&request->created_ini);
    for (size_t i = 0; i < CLI_STREAM_COUNT; i++)
        free_name(&request->logs[i]);
    for (size_t i = 0; i < CLI_COUNT(lists); i++)
        cli_list_free(lists[i]);
    tyndall_destroy(request->job);
}

tyndall_status cli_judge(cli_request *request, tyndall_status status)
{
    if (status == TYNDALL_FAILED)
        cli_console_write(&request->console, CLI_FATAL, tyndall_error(request->job));
    return status == TYNDALL_INVALID ? cli_misuse(request, tyndall_error(request->job)) : status;
}

tyndall_status cli_misuse(cli_request *request, const char *reason)
{
    cli_console_error(&request->console, "%s", reason);
    return TYNDALL_INVALID;
}

static char *seek_in(const char *folder, const char *name, const char *ending)
{
    char *path = cli_format("%s%s%s", folder, *folder ? "/" : "", name);
    if (!cli_is_file(path))
        cli_replace(&path, cli_format("%s%s", path, ending));
    if (!cli_is_file(path))
        cli_replace(&path, NULL);
    return path;
}

char *cli_seek(const cli_request *request, const char *name, const char *ending)
{
    static const char *const installed[] = {"/usr/local/share/povray-3.7/ini",
                                            "/usr/share/povray-3.7/ini"};
    char *path = seek_in("", name, ending);
    for (size_t i = 0; i < request->folders.count && !path && *name != '/'; i++)
        path = seek_in(request->folders.items[i], name, ending);
    for (size_t i = 0; i < CLI_COUNT(installed) && !path && *name != '/'; i++)
        path = seek_in(installed[i], name, ending);
    return path;
}

static char *locate(const cli_place *place)
{
    if (!place->path)
        return cli_format("tyndall");
    unsigned line = 1, column = 1;
    for (const char *at = place->text; at < place->start; at++) {
        bool ends_line = *at == '\n' || (*at == '\r' && at[1] != '\n');
        line += ends_line;
        column = ends_line ? 1 : column + 1;
    }
    return cli_format("%s:%u:%u", place->path, line, column);
}

bool cli_is_animated(const cli_request *request)
{
    return request->has_initial_frame || tyndall_get(request->job, TYNDALL_FINAL_FRAME) > 0;
}

const char *cli_untrusted_ini(const cli_request *request)
{
    return request->trusting ? NULL : request->place.path;
}

void cli_set_name(const cli_request *request, cli_name *name, const char *path, bool derived)
{
    const char *ini = cli_untrusted_ini(request);
    free_name(name);
    *name = (cli_name){path ? cli_format("%s", path) : NULL, ini ? cli_format("%s", ini) : NULL,
                       locate(&request->place), derived};
}

static char *compose(const cli_place *place, const char *severity, const char *reason)
{
    char *where = locate(place);
    int length = (int)fmin((double)(place->end - place->start), QUOTED_LENGTH);
    char *text = cli_format("%s: %s: '%.*s': %s\n", where, severity, length, place->start, reason);
    free(where);
    return text;
}

bool cli_refuse(cli_request *request, const char *format, ...)
{
    char reason[REASON_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    char *text = compose(&request->place, "error", reason);
    cli_show_text(text);
    free(text);
    return false;
}

void cli_warn(cli_request *request, const char *format, ...)
{
    if (request->warning_count++ >= MAX_WARNINGS)
        return;
    char reason[REASON_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    char *text = compose(&request->place, "warning", reason);
    cli_replace(&request->warnings,
                cli_format("%s%s", request->warnings ? request->warnings : "", text));
    free(text);
}

bool cli_refuse_unknown(cli_request *request, const char *prefix, const char *nearest)
{
    if (nearest)
        return cli_refuse(request, "unknown option; did you mean %s%s?", prefix, nearest);
    return cli_refuse(request, "unknown option; see tyndall --help");
}

bool cli_accept_status(cli_request *request, tyndall_status status)
{
    return status == TYNDALL_OK || cli_refuse(request, "%s", tyndall_error(request->job));
}

bool cli_read_number(cli_request *request, const char *text, double *number)
{
    char *end = NULL;
    *number = strtod(text, &end);
    if (end > text && *end == ',')
        return cli_refuse(request, "a number is written with a decimal point, and no comma");
    if (end == text || *end || !isfinite(*number))
        return cli_refuse(request, "the value must be a number");
    return true;
}

bool cli_set_number(cli_request *request, int setting, const char *text)
{
    double number = 0;
    return cli_read_number(request, text, &number) &&
           cli_accept_status(request, tyndall_set(request->job, (tyndall_setting)setting, number));
}
