/* A file that is written under another name and renamed when whole, so that a failed or
 * interrupted run leaves the earlier one as it was. */
#ifndef TY_CLI_OUTPUT_H
#define TY_CLI_OUTPUT_H

#include "cli/request.h"

typedef struct cli_output {
    FILE *file;
    char *path;
    char *temporary; /* NULL for a device or a pipe, which is written directly. */
} cli_output;

/* Whether the path is "-", a device or a pipe. */
bool cli_output_is_stream(const char *path);

/* Opening claims the path, and returns false after reporting a fault or a refusal; close the output
 * even then. Closing returns whether a whole file is now in place. */
bool cli_output_open(cli_output *output, cli_request *request, const char *path);
bool cli_output_close(cli_output *output, cli_console *console, bool whole);

/* Opens the output and discards it, to find a fault before any work is done. */
bool cli_output_try(cli_request *request, const char *path);

#endif
