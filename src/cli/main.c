/* The tyndall program. */
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli/claims.h"
#include "cli/commands.h"
#include "cli/environment.h"
#include "cli/help.h"
#include "cli/logs.h"
#include "cli/signals.h"

static cli_command command_named(const char *word)
{
    static const char *const names[] = {
        [CLI_COMPARE] = "compare", [CLI_MERGE] = "merge", [CLI_FARM] = "farm"};
    for (size_t i = CLI_RENDER + 1; i < CLI_COUNT(names); i++)
        if (strcmp(word, names[i]) == 0)
            return (cli_command)i;
    return CLI_RENDER;
}

static tyndall_status claim_files(cli_request *request)
{
    for (size_t i = 0; i < request->words.count; i++)
        if (!cli_claim_input(request, &(cli_name){.path = request->words.items[i]}))
            return TYNDALL_FAILED;
    cli_replace(&request->created_ini.path, NULL); /* There is no scene for it to repeat. */
    return TYNDALL_OK;
}

static tyndall_status work(cli_request *request)
{
    cli_console *console = &request->console;
    if (request->quiet)
        console->hidden[CLI_DEBUG] = console->hidden[CLI_WARNING] = console->hidden[CLI_PROGRESS] =
            true;
    cli_console_attach(console, request->job);
    bool has_scene = request->command == CLI_RENDER || request->command == CLI_FARM;
    tyndall_status status = has_scene ? cli_apply_environment(request) : claim_files(request);
    if (status == TYNDALL_OK && !cli_logs_hold(request))
        status = TYNDALL_FAILED;
    if (request->warnings)
        cli_console_write(console, CLI_WARNING, request->warnings);
    if (status != TYNDALL_OK)
        return status;
    double first = tyndall_get(request->job, TYNDALL_INITIAL_FRAME),
           last = tyndall_get(request->job, TYNDALL_FINAL_FRAME);
    if (last > 0 && last < first)
        cli_console_print(console, CLI_WARNING,
                          "tyndall: warning: the final frame, %.0f, is before the initial one, so "
                          "only frame %.0f is rendered\n",
                          last, first);
    switch (request->command) {
    case CLI_COMPARE: return cli_compare(request);
    case CLI_MERGE: return cli_merge(request);
    case CLI_FARM: return cli_farm(request);
    case CLI_RENDER: break;
    }
    return request->watch ? cli_watch(request) : cli_render(request);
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

/* Each pass frees tables and the next asks for others. Memory that has gone back to the system in
 * between costs a fault for each page, so glibc is told to keep some. */
static void keep_freed_memory(void)
{
#ifdef M_TRIM_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
}

int main(int argc, char **argv)
{
    keep_freed_memory();
    cli_request request = cli_request_create();
    if (!request.job) {
        cli_console_error(&request.console, "out of memory");
        return EXIT_FAILURE;
    }
    cli_signals_catch(request.job);
    tyndall_status status = obey(&request, argc, argv);
    if (!cli_logs_close(&request) && status == TYNDALL_OK)
        status = TYNDALL_FAILED;
    cli_signals_catch(NULL);
    cli_request_free(&request);
    if (cli_signal_caught())
        return 128 + cli_signal_caught();
    return status == TYNDALL_OK ? 0 : status == TYNDALL_INVALID ? 2 : 1;
}
