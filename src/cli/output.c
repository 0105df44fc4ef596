#include "cli/output.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/text.h"

/* A signal handler can be given nothing, so this one variable is global. */
static _Atomic(const char *) draft_to_remove;

static void give_up(int number)
{
    const char *draft = draft_to_remove;
    if (draft)
        unlink(draft);
    _exit(128 + number);
}

void cli_output_catch_signals(void)
{
    static const int numbers[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (signal(numbers[i], give_up) == SIG_IGN) /* As under nohup. */
            signal(numbers[i], SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

static bool is_special(const char *path)
{
    struct stat status;
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0 ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

/* POV-Ray's rules: beside the scene, or in the folder that a final slash names; always .png. */
static char *choose_path(const cli_request *request)
{
    const char *name = request->output;
    const char *scene = strcmp(request->input, "-") == 0 ? "stdin" : request->input;
    if (request->discard)
        return cli_format("/dev/null");
    if (name && *cli_base_name(name)) {
        bool complete = request->exact_output || strcasecmp(cli_ending(name), ".png") == 0;
        return cli_format("%s%s", name, complete || is_special(name) ? "" : ".png");
    }
    const char *stem = name ? cli_base_name(scene) : scene;
    return cli_format("%s%.*s.png", name ? name : "", (int)(cli_ending(stem) - stem), stem);
}

/* The permissions of the file to be replaced, or of a new one. False if it may not be written. */
static bool choose_mode(const char *path, mode_t *mode)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        mode_t mask = umask(0);
        umask(mask);
        *mode = DEFFILEMODE & ~mask;
        return errno == ENOENT;
    }
    *mode = status.st_mode & ACCESSPERMS;
    errno = EISDIR;
    return !S_ISDIR(status.st_mode) && access(path, W_OK) == 0;
}

static FILE *open_draft(cli_output *output)
{
    char *target = realpath(output->path, NULL); /* A link stays a link. */
    if (target)
        cli_replace(&output->path, target);
    mode_t mode = 0;
    if (!choose_mode(output->path, &mode))
        return NULL;
    int folder_length = (int)(cli_base_name(output->path) - output->path);
    output->draft = cli_format("%.*s.tyndall-XXXXXX", folder_length, output->path);
    draft_to_remove = output->draft;
    int descriptor = mkstemp(output->draft);
    if (descriptor < 0)
        return NULL;
    fchmod(descriptor, mode);
    return fdopen(descriptor, "wb");
}

static bool report(const cli_output *output, cli_request *request)
{
    return cli_console_error(&request->console, "cannot write '%s': %s", output->path,
                             strerror(errno));
}

bool cli_output_open(cli_output *output, cli_request *request, const char *frame)
{
    *output = (cli_output){.path = choose_path(request)};
    const char *path = output->path, *ending = cli_ending(path);
    if (!is_special(path))
        cli_replace(&output->path,
                    cli_format("%.*s%s%s", (int)(ending - path), path, frame, ending));
    if (strcmp(output->path, "-") == 0)
        output->file = stdout;
    else
        output->file = is_special(output->path) ? fopen(output->path, "wb") : open_draft(output);
    return output->file || report(output, request);
}

bool cli_output_close(cli_output *output, cli_request *request, bool whole)
{
    bool closed = output->file && (output->file == stdout ? fflush : fclose)(output->file) == 0;
    bool kept = whole && closed && (!output->draft || rename(output->draft, output->path) == 0);
    if (whole && !kept)
        report(output, request);
    if (kept && output->draft)
        cli_console_announce(&request->console, output->path);
    if (!kept && output->draft)
        unlink(output->draft);
    draft_to_remove = NULL;
    free(output->draft);
    free(output->path);
    return kept || !whole;
}
