/* The subcommand `tyndall mie`. */
#ifndef TY_CLI_MIE_H
#define TY_CLI_MIE_H

#include "cli/request.h"

/* Takes the arguments after `mie`. Any fault has been reported when it returns; TYNDALL_INVALID
 * means a wrong command line. */
tyndall_status cli_mie(cli_request *request, int count, char **arguments);

#endif
