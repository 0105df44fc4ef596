#include "cli/environment.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/claims.h"
#include "cli/names.h"
#include "cli/output.h"

/* A povray.ini that was written for POV-Ray only counts when the program stands in for it. */
bool cli_read_first_ini(cli_request *request, bool as_povray)
{
    const char *named = getenv("POVINI"), *home = getenv("HOME");
    char *paths[] = {cli_format("%s", named ? named : ""), cli_format("povray.ini"),
                     cli_format("%s/.povray/3.7/povray.ini", home ? home : "")};
    size_t count = as_povray ? CLI_COUNT(paths) : 1, i = 0;
    while (i < count && !cli_is_file(paths[i]))
        i++;
    if (*paths[0] && i > 0) {
        request->place = (cli_place){.start = paths[0], .end = paths[0] + strlen(paths[0])};
        cli_warn(request, "ignored: POVINI names no file");
    }
    bool read = true;
    if (i < count) {
        request->place = (cli_place){.start = paths[i], .end = paths[i] + strlen(paths[i])};
        request->trusting = i != 1; /* That in the current folder may have come with the scene. */
        if (request->trusting ||
            tyndall_claim_input(request->job, paths[i], paths[i]) == TYNDALL_OK)
            read = cli_read_ini(request, paths[i], NULL);
        else
            cli_warn(request, "ignored: %s", tyndall_error(request->job));
        request->trusting = false;
    }
    request->named_scene = false;
    for (i = 0; i < CLI_COUNT(paths); i++)
        free(paths[i]);
    return read;
}

/* The standard includes lie beside the program where it was built, and under share/ wherever an
 * installed tree is moved. */
static tyndall_status add_own_includes(tyndall_job *job)
{
    static const char *const places[] = {"stdlib", "../share/tyndall/stdlib"};
    tyndall_status status = TYNDALL_OK;
    char *program = realpath("/proc/self/exe", NULL);
    for (size_t i = 0; program && i < sizeof places / sizeof *places && !status; i++) {
        int folder_length = (int)(cli_base_name(program) - program);
        char *folder = cli_format("%.*s%s", folder_length, program, places[i]);
        if (access(folder, X_OK) == 0)
            status = tyndall_add_include_folder(job, folder);
        free(folder);
    }
    free(program);
    return status;
}

/* As the XDG Base Directory Specification has it. */
static tyndall_status set_usual_cache(tyndall_job *job)
{
    const char *caches = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    char *folder = caches && *caches == '/' ? cli_format("%s/tyndall", caches)
                   : home && *home          ? cli_format("%s/.cache/tyndall", home)
                                            : NULL;
    tyndall_status status = tyndall_set_cache(job, folder);
    free(folder);
    return status;
}

/* Only the user can give the scene another folder to write in. */
static tyndall_status open_output_folder(cli_request *request)
{
    char *output = cli_output_name(request);
    char *folder = cli_format("%.*s.", (int)(cli_base_name(output) - output), output);
    bool by_user = request->output.path && !request->output.ini && !cli_output_is_stream(output);
    tyndall_status status = by_user ? tyndall_allow_writing(request->job, folder) : TYNDALL_OK;
    free(output);
    free(folder);
    return status;
}

static bool find_scene(cli_request *request)
{
    bool piped = strcmp(request->input.path, "-") == 0;
    char *found = piped ? NULL : cli_seek(request, request->input.path, ".pov");
    if (found)
        cli_replace(&request->input.path, found);
    const char *scene = request->input.path;
    cli_name *ini = &request->created_ini;
    if (ini->path && ini->derived)
        cli_replace(&ini->path, cli_format("%.*s.ini", (int)(cli_ending(scene) - scene), scene));
    return piped || cli_claim_input(request, &request->input);
}

tyndall_status cli_apply_environment(cli_request *request)
{
    if (!request->input.path)
        return cli_misuse(request, "no scene is named; see tyndall --help");
    const char *folder = getenv("POVINC");
    tyndall_status status =
        folder && *folder ? tyndall_add_include_folder(request->job, folder) : TYNDALL_OK;
    if (status == TYNDALL_OK)
        status = add_own_includes(request->job);
    if (status == TYNDALL_OK && !request->cache_stated &&
        tyndall_get(request->job, TYNDALL_SANDBOX) == 0)
        status = set_usual_cache(request->job);
    if (status == TYNDALL_OK)
        status = open_output_folder(request);
    if (status != TYNDALL_OK)
        return cli_judge(request, status);
    return find_scene(request) ? TYNDALL_OK : TYNDALL_FAILED;
}
