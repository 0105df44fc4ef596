/* Asks the library's policy about each file that the program reads or writes itself. Each function
 * returns false after reporting a refusal, at the place of the option that named the file. */
#ifndef TY_CLI_CLAIMS_H
#define TY_CLI_CLAIMS_H

#include "cli/request.h"

bool cli_claim_input(cli_request *request, const cli_name *name);

/* `path` is the output's name, or one that follows from it. */
bool cli_claim_picture(cli_request *request, const char *path);
bool cli_claim_progress(cli_request *request, const char *path);

/* For a log or an INI file. Unless `file` is NULL, it is also opened. */
bool cli_claim_text(cli_request *request, const cli_name *name, tyndall_output_kind kind,
                    FILE **file);
bool cli_close_text(cli_request *request, const cli_name *name, FILE *file);

#endif
