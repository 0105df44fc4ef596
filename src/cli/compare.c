/* The subcommand `tyndall compare`. */
#include <stdlib.h>

#include "cli/commands.h"
#include "cli/names.h"
#include "cli/output.h"

tyndall_status cli_compare(cli_request *request)
{
    cli_console *console = &request->console;
    if (request->words.count != 2)
        return cli_misuse(request,
                          "the form is: tyndall compare A B [--output DIFFERENCE] [--gain G]");
    if (!request->output.path) {
        request->output.path = cli_format("difference");
        request->output.derived = true;
    }
    char *name = cli_output_name(request), **paths = request->words.items;
    tyndall_difference found = {0};
    cli_output output;
    tyndall_status status = TYNDALL_FAILED;
    if (cli_output_open(&output, request, name))
        status = cli_judge(request,
                           tyndall_compare(request->job, paths[0], paths[1], &found, output.file,
                                           cli_output_format(request), request->gain));
    FILE *out = output.file == stdout ? stderr : stdout;
    free(name);
    if (!cli_output_close(&output, console, status == TYNDALL_OK))
        return status == TYNDALL_OK ? TYNDALL_FAILED : status;
    fprintf(out, "rms %.6f\nmax %.6f\ndiffering %zu of %zu\n", found.rms, found.max,
            found.differing_pixels, found.pixels);
    if (!cli_console_flush_result(console))
        return TYNDALL_FAILED;
    if (found.rms > request->most_difference)
        cli_console_error(console, "the pictures differ by more than %g", request->most_difference);
    return found.rms > request->most_difference ? TYNDALL_FAILED : TYNDALL_OK;
}
