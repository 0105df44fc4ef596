#include "cli/logs.h"

#include <errno.h>
#include <string.h>

#include "cli/claims.h"

static bool claim_all(cli_request *request)
{
    for (cli_stream stream = 0; stream < CLI_STREAM_COUNT; stream++)
        if (request->logs[stream].path &&
            !cli_claim_text(request, &request->logs[stream], TYNDALL_OUTPUT_LOG, NULL))
            return false;
    return !request->created_ini.path ||
           cli_claim_text(request, &request->created_ini, TYNDALL_OUTPUT_OPTIONS, NULL);
}

bool cli_logs_hold(cli_request *request)
{
    cli_console *console = &request->console;
    request->logs_held = claim_all(request);
    for (cli_stream stream = 0; stream < CLI_STREAM_COUNT && request->logs_held; stream++)
        if (request->logs[stream].path && !(console->files[stream] = tmpfile()))
            return cli_console_error(console, "cannot make a temporary file: %s", strerror(errno));
    return request->logs_held;
}

static bool write_ini(cli_request *request)
{
    FILE *file = NULL;
    if (!cli_claim_text(request, &request->created_ini, TYNDALL_OUTPUT_OPTIONS, &file))
        return false;
    for (size_t i = 0; i < request->keys.count; i++)
        fprintf(file, "%s\n", request->keys.items[i]);
    return cli_close_text(request, &request->created_ini, file);
}

/* Puts `file`, which may be NULL, in the place of the stream's temporary one. */
static bool release(cli_request *request, cli_stream stream, FILE *file)
{
    FILE *held = request->console.files[stream];
    request->console.files[stream] = file;
    if (!held)
        return true;
    bool copied = !file || (!ferror(held) && fseek(held, 0, SEEK_SET) == 0 && cli_copy(held, file));
    fclose(held);
    return copied || cli_console_error(&request->console, "cannot write '%s': %s",
                                       request->logs[stream].path, strerror(errno));
}

/* Two streams may share a file, so all are opened, and emptied, before any is written. */
bool cli_logs_open(cli_request *request)
{
    if (!request->logs_held)
        return true;
    request->logs_held = false;
    FILE *files[CLI_STREAM_COUNT] = {0};
    bool sound = claim_all(request);
    for (cli_stream stream = 0; stream < CLI_STREAM_COUNT && sound; stream++)
        sound = !request->logs[stream].path ||
                cli_claim_text(request, &request->logs[stream], TYNDALL_OUTPUT_LOG, &files[stream]);
    for (cli_stream stream = 0; stream < CLI_STREAM_COUNT; stream++)
        sound &= release(request, stream, files[stream]);
    return sound && (!request->created_ini.path || write_ini(request));
}

bool cli_logs_close(cli_request *request)
{
    bool sound = cli_logs_open(request);
    for (cli_stream stream = 0; stream < CLI_STREAM_COUNT; stream++) {
        FILE *file = request->console.files[stream];
        request->console.files[stream] = NULL;
        sound &= !file || cli_close_text(request, &request->logs[stream], file);
    }
    return sound;
}
