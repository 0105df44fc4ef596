/* Formats by their letters and endings, and the names of the files that a run writes. */
#ifndef TY_CLI_NAMES_H
#define TY_CLI_NAMES_H

#include "cli/request.h"

/* Both return false if there is no such format. */
bool cli_format_by_letter(char letter, tyndall_format *format);
bool cli_format_by_ending(const char *ending, tyndall_format *format);

char cli_format_letter(tyndall_format format);
tyndall_format cli_output_format(const cli_request *request);

/* Both return a string from malloc(). The first has no frame's number yet. */
char *cli_output_name(const cli_request *request);
char *cli_frame_name(const char *name, int frame, int digits);

#endif
