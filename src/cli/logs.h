/* The files for the message streams, and the one that Create_Ini asks for. The scene may turn out
 * to read one of them, so messages are held in temporary files until it has been parsed.
 *
 * Each function returns false after reporting a fault. */
#ifndef TY_CLI_LOGS_H
#define TY_CLI_LOGS_H

#include "cli/request.h"

/* Checks the names, and begins to hold messages. */
bool cli_logs_hold(cli_request *request);

/* Opens the files and writes what was held. Only the first call does anything. */
bool cli_logs_open(cli_request *request);

/* Opens them too, if the run never came so far. */
bool cli_logs_close(cli_request *request);

#endif
