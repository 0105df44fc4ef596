/* What an INI file may do. It may have come from a stranger along with its scene, where the command
 * line is the user's own. */
#ifndef TY_CLI_INI_RULES_H
#define TY_CLI_INI_RULES_H

#include "cli/request.h"

/* Both concern the option being read, and return false after refusing it. */
bool cli_may_read(cli_request *request, const char *path);
bool cli_may_write(cli_request *request, const char *path);

/* Whether the option being read is in an INI file, and names a hidden path. */
bool cli_is_hidden(const cli_request *request, const char *path);

/* Whether the option being read is in an INI file under --sandbox. */
bool cli_is_confined(const cli_request *request);

#endif
