/* What the program can be asked to do. Each has reported any fault when it returns;
 * TYNDALL_INVALID means a wrong command line. */
#ifndef TY_CLI_COMMANDS_H
#define TY_CLI_COMMANDS_H

#include "cli/request.h"

/* Renders or checks the scene; or, if the job has shards, joins them. */
tyndall_status cli_render(cli_request *request);

/* Renders again and again, until a signal comes. */
tyndall_status cli_watch(cli_request *request);

tyndall_status cli_merge(cli_request *request);
tyndall_status cli_compare(cli_request *request);
tyndall_status cli_farm(cli_request *request);

/* Takes the arguments after `mie`. */
tyndall_status cli_mie(cli_request *request, int count, char **arguments);

#endif
