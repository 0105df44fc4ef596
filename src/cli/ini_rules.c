#include "cli/ini_rules.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool cli_is_confined(const cli_request *request)
{
    return request->place.path && tyndall_get(request->job, TYNDALL_SANDBOX) != 0;
}

/* With no links, whether the file exists or not, and a slash at the end of a folder. From malloc().
 */
static char *resolved(const char *path)
{
    const char *name = cli_base_name(path);
    char *folder = cli_format("%.*s.", (int)(name - path), path);
    char *whole = *name ? realpath(path, NULL) : NULL, *above = realpath(folder, NULL);
    char *real = whole ? cli_format("%s%s", whole, cli_is_file(whole) ? "" : "/")
                       : cli_format("%s/%s", above ? above : folder, name);
    free(folder);
    free(whole);
    free(above);
    return real;
}

/* Whether a path is under the INI file's folder, and whether it is hidden after leaving the way
 * there. */
static void locate(const cli_request *request, const char *path, bool *within, bool *hidden)
{
    const char *ini = request->place.path;
    char *named = cli_format("%.*s", (int)(cli_base_name(ini) - ini), ini);
    char *folder = resolved(named), *real = resolved(path);
    size_t shared = 0;
    for (size_t i = 0; folder[i] && folder[i] == real[i]; i++)
        shared = folder[i] == '/' ? i : shared;
    *within = strncmp(real, folder, strlen(folder)) == 0;
    *hidden = strstr(real + shared, "/.");
    free(named);
    free(folder);
    free(real);
}

bool cli_may_read(cli_request *request, const char *path)
{
    bool within = true, hidden = false;
    if (cli_is_confined(request))
        locate(request, path, &within, &hidden);
    request->unreadable = !within || hidden;
    return !request->unreadable ||
           cli_refuse(request,
                      "under --sandbox an INI file may name only what is in its own folder");
}

bool cli_is_hidden(const cli_request *request, const char *path)
{
    bool within = false, hidden = false;
    if (request->place.path)
        locate(request, path, &within, &hidden);
    return hidden;
}

bool cli_may_write(cli_request *request, const char *path)
{
    bool executable = request->place.path && cli_is_file(path) && access(path, X_OK) == 0;
    const char *denial = cli_is_confined(request) ? "under --sandbox an INI file writes no files"
                         : executable || cli_is_hidden(request, path)
                             ? "an INI file may not write to a hidden path or an executable file"
                             : NULL;
    request->unreadable = denial;
    return !denial || cli_refuse(request, "%s; give this option on the command line", denial);
}
