/* The picture's file. It is written under another name and renamed when whole, so a failed or
 * interrupted run leaves the earlier picture as it was. */
#ifndef TY_CLI_OUTPUT_H
#define TY_CLI_OUTPUT_H

#include "cli/request.h"

typedef struct cli_output {
    FILE *file;
    char *path;
    char *draft; /* NULL for a device or a pipe, which is written directly. */
} cli_output;

/* Makes an interrupt remove the draft, and exit with 128 plus the signal's number. */
void cli_output_catch_signals(void);

/* Both return false after reporting a fault. Close the output even if it did not open. `frame` is
 * the number that goes before the name's ending, or "". */
bool cli_output_open(cli_output *output, cli_request *request, const char *frame);
bool cli_output_close(cli_output *output, cli_request *request, bool whole);

#endif
