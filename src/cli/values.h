/* The values of POV-Ray's options, read as leniently as it reads them. What is likely a mistake
 * gets a warning that says how it was taken. Tyndall's own --options stay strict.
 *
 * All concern the option being read. Those that return a bool return false after refusing it. */
#ifndef TY_CLI_VALUES_H
#define TY_CLI_VALUES_H

#include "cli/request.h"

bool cli_is_strict(const cli_request *request);

/* 1 or 0, or -1 if the text is not one of the words for on and off. */
int cli_truth_of(const char *text);

/* No value at all means on. */
bool cli_read_flag(cli_request *request, const char *text, bool *on);

/* As cli_set_number(), but a number beyond the setting's range is brought into it, or else is
 * POV-Ray's way to ask for the default. */
bool cli_set_clamped(cli_request *request, int setting, const char *text);

/* The number at the start of the text, or else 0. */
bool cli_read_declared(cli_request *request, const char *text, double *number);

#endif
