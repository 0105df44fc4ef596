/* What a run takes from outside its command line: variables, usual files and folders. */
#ifndef TY_CLI_ENVIRONMENT_H
#define TY_CLI_ENVIRONMENT_H

#include "cli/request.h"

/* Reads the INI file that comes before the command line, if there is one. */
bool cli_read_first_ini(cli_request *request, bool as_povray);

/* Adds the folders that follow those of the options, and finds the scene. */
tyndall_status cli_apply_environment(cli_request *request);

#endif
