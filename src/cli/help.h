/* The text of --help, which fits 24 lines of 80 columns. */
#ifndef TY_CLI_HELP_H
#define TY_CLI_HELP_H

#include "cli/request.h"

const char *cli_help(cli_command command);

#endif
