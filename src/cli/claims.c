#include "cli/claims.h"

#include <stdlib.h>
#include <string.h>

#include "cli/names.h"

static bool judge(cli_request *request, const cli_name *name, const char *verb, const char *path,
                  tyndall_status status)
{
    if (status != TYNDALL_DENIED)
        return cli_judge(request, status) == TYNDALL_OK;
    cli_console_print(&request->console, CLI_FATAL, "%s: error: cannot %s '%s': %s\n",
                      name->where ? name->where : "tyndall", verb, path,
                      tyndall_error(request->job));
    return false;
}

bool cli_claim_input(cli_request *request, const cli_name *name)
{
    return judge(request, name, "read", name->path,
                 tyndall_claim_input(request->job, name->path, name->ini));
}

/* Whoever names the scene also chooses the picture's default name. */
static bool claim_beside_picture(cli_request *request, const char *path, tyndall_output_kind kind)
{
    const cli_name *name = request->output.path ? &request->output : &request->input;
    char *usual = cli_output_name(request);
    bool spelt = request->output.path && !request->output.derived && strcmp(path, usual) == 0;
    free(usual);
    tyndall_output output = {path, kind, name->ini, !spelt};
    return judge(request, name, "write", path, tyndall_claim_output(request->job, &output));
}

bool cli_claim_picture(cli_request *request, const char *path)
{
    return request->discard || strcmp(path, "-") == 0 ||
           claim_beside_picture(request, path, TYNDALL_OUTPUT_PICTURE);
}

bool cli_claim_progress(cli_request *request, const char *path)
{
    return claim_beside_picture(request, path, TYNDALL_OUTPUT_PROGRESS);
}

bool cli_claim_text(cli_request *request, const cli_name *name, tyndall_output_kind kind,
                    FILE **file)
{
    tyndall_output output = {name->path, kind, name->ini, name->derived};
    bool append = kind == TYNDALL_OUTPUT_LOG && request->append_logs;
    return judge(request, name, "write", name->path,
                 file ? tyndall_open_text(request->job, &output, append, file)
                      : tyndall_claim_output(request->job, &output));
}

bool cli_close_text(cli_request *request, const cli_name *name, FILE *file)
{
    return judge(request, name, "write", name->path, tyndall_close_text(request->job, file));
}
