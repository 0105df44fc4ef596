/* The tyndall program. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli/commands.h"
#include "cli/help.h"
#include "cli/output.h"
#include "cli/signals.h"
#include "cli/surroundings.h"

static cli_command command_named(const char *word)
{
    static const char *const names[] = {
        [CLI_COMPARE] = "compare", [CLI_MERGE] = "merge", [CLI_FARM] = "farm"};
    for (size_t i = CLI_RENDER + 1; i < CLI_COUNT(names); i++)
        if (strcmp(word, names[i]) == 0)
            return (cli_command)i;
    return CLI_RENDER;
}

static bool write_ini(cli_request *request)
{
    const char *scene = request->input;
    char *path = *request->ini_path
                     ? cli_format("%s", request->ini_path)
                     : cli_format("%.*s.ini", (int)(cli_ending(scene) - scene), scene);
    cli_output output;
    bool open = cli_output_open(&output, &request->console, path);
    for (size_t i = 0; i < request->keys.count && open; i++)
        fprintf(output.file, "%s\n", request->keys.items[i]);
    free(path);
    return cli_output_close(&output, &request->console, open);
}

static tyndall_status work_on_scene(cli_request *request)
{
    if (!request->input)
        return cli_misuse(request, "no scene is named; see tyndall --help");
    tyndall_status status = cli_settle_in(request);
    if (status != TYNDALL_OK)
        return status;
    if (request->ini_path && !write_ini(request))
        return TYNDALL_FAILED;
    return request->command == CLI_FARM ? cli_farm(request)
           : request->watch             ? cli_watch(request)
                                        : cli_render(request);
}

static tyndall_status work(cli_request *request)
{
    cli_console *console = &request->console;
    if (request->quiet)
        console->hidden[CLI_DEBUG] = console->hidden[CLI_WARNING] = console->hidden[CLI_PROGRESS] =
            true;
    if (!cli_console_open(console))
        return TYNDALL_FAILED;
    cli_console_attach(console, request->job);
    if (request->warnings)
        cli_console_write(console, CLI_WARNING, request->warnings);
    return request->command == CLI_COMPARE ? cli_compare(request)
           : request->command == CLI_MERGE ? cli_merge(request)
                                           : work_on_scene(request);
}

/* The sandbox holds for the INI files before it on the command line too, though not for POVINI. */
static bool read_options(cli_request *request, int count, char **arguments)
{
    bool sandbox = false;
    for (int i = 1; i < count; i++)
        sandbox |= strcasecmp(arguments[i], "--sandbox") == 0;
    bool renders = request->command == CLI_RENDER || request->command == CLI_FARM;
    bool as_povray =
        count > 0 && strncmp(cli_base_name(*arguments), "povray", strlen("povray")) == 0;
    if (renders && !cli_read_first_ini(request, as_povray && !sandbox))
        return false;
    tyndall_set(request->job, TYNDALL_SANDBOX, sandbox);
    int skipped = request->command == CLI_RENDER ? 1 : 2;
    return cli_read_arguments(request, count - skipped, arguments + skipped);
}

static tyndall_status obey(cli_request *request, int count, char **arguments)
{
    if (count > 1 && strcmp(arguments[1], "mie") == 0)
        return cli_mie(request, count - 2, arguments + 2);
    request->command = count > 1 ? command_named(arguments[1]) : CLI_RENDER;
    if (!read_options(request, count, arguments))
        return request->unreadable ? TYNDALL_FAILED : TYNDALL_INVALID;
    if (!request->help && !request->version)
        return work(request);
    if (request->help)
        fputs(cli_help(request->command), stdout);
    else
        printf("tyndall %s\n", tyndall_version());
    return cli_console_flush_result(&request->console) ? TYNDALL_OK : TYNDALL_FAILED;
}

int main(int argc, char **argv)
{
    cli_request request = cli_request_create();
    if (!request.job) {
        cli_console_error(&request.console, "out of memory");
        return EXIT_FAILURE;
    }
    cli_signals_catch(request.job);
    tyndall_status status = obey(&request, argc, argv);
    if (!cli_console_close(&request.console) && status == TYNDALL_OK)
        status = TYNDALL_FAILED;
    cli_signals_catch(NULL);
    cli_request_free(&request);
    if (cli_signal_caught())
        return 128 + cli_signal_caught();
    return status == TYNDALL_OK ? 0 : status == TYNDALL_INVALID ? 2 : 1;
}
