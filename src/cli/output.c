#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/claims.h"
#include "cli/signals.h"

enum { MOST_TEMPORARIES = 1000, NAME_LENGTH = 200 };

bool cli_output_is_stream(const char *path)
{
    struct stat status;
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0 ||
           strcmp(path, "/dev/stderr") == 0 ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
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

/* A run locks its temporary file, so one that is not locked was left by a killed run and can be
 * used again. Its last owner may have renamed it meanwhile. */
static bool claim(int descriptor, const char *temporary)
{
    struct stat held, named;
    return flock(descriptor, LOCK_EX | LOCK_NB) == 0 && fstat(descriptor, &held) == 0 &&
           lstat(temporary, &named) == 0 && held.st_ino == named.st_ino && held.st_nlink == 1 &&
           held.st_uid == geteuid() && ftruncate(descriptor, 0) == 0;
}

static int open_unclaimed(const char *temporary)
{
    int flags = O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
    int descriptor = open(temporary, flags | O_CREAT | O_EXCL, 0600);
    bool fresh = descriptor >= 0;
    if (!fresh && errno != EEXIST)
        return -1;
    /* A new file needs no lock to be ours, on a file system that has none. */
    if (fresh && (flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK))
        return descriptor;
    descriptor = fresh ? descriptor : open(temporary, flags);
    if (!fresh && descriptor >= 0 && claim(descriptor, temporary))
        return descriptor;
    if (descriptor >= 0)
        close(descriptor);
    errno = EEXIST;
    return -1;
}

static FILE *open_temporary(cli_output *output)
{
    char *target = realpath(output->path, NULL); /* A link stays a link. */
    if (target)
        cli_replace(&output->path, target);
    mode_t mode = 0;
    if (!choose_mode(output->path, &mode))
        return NULL;
    const char *name = cli_base_name(output->path);
    int descriptor = -1;
    for (int i = 1; i <= MOST_TEMPORARIES && descriptor < 0 && (i == 1 || errno == EEXIST); i++) {
        cli_replace(&output->temporary, cli_format("%.*s.%.*s.draft%d", (int)(name - output->path),
                                                   output->path, NAME_LENGTH, name, i));
        descriptor = open_unclaimed(output->temporary);
    }
    if (descriptor < 0)
        return NULL;
    cli_signals_set_temporary(output->temporary);
    fchmod(descriptor, mode);
    return fdopen(descriptor, "wb");
}

static bool report(const cli_output *output, cli_console *console)
{
    return cli_console_error(console, "cannot write '%s': %s", output->path, strerror(errno));
}

bool cli_output_open(cli_output *output, cli_request *request, const char *path)
{
    *output = (cli_output){.path = cli_format("%s", path)};
    if (!cli_claim_picture(request, path))
        return false;
    if (strcmp(path, "-") == 0)
        output->file = stdout;
    else /* It appends, since /dev/stdout may lead to a file that the shell appends to. */
        output->file = cli_output_is_stream(path) ? fopen(path, "abe") : open_temporary(output);
    return output->file || report(output, &request->console);
}

static bool put_in_place(const cli_output *output)
{
    return fflush(output->file) == 0 && !ferror(output->file) &&
           (!output->temporary ||
            (fsync(fileno(output->file)) == 0 && rename(output->temporary, output->path) == 0));
}

bool cli_output_close(cli_output *output, cli_console *console, bool whole)
{
    cli_signals_set_temporary("");
    bool kept = whole && output->file && (put_in_place(output) || report(output, console));
    if (!kept && output->file && output->temporary)
        unlink(output->temporary);
    if (output->file && output->file != stdout)
        fclose(output->file);
    free(output->temporary);
    free(output->path);
    return kept;
}

/* A pipe's reader would take the close for the end, so a stream is only claimed. */
bool cli_output_try(cli_request *request, const char *path)
{
    if (cli_output_is_stream(path))
        return cli_claim_picture(request, path);
    cli_output output;
    bool writable = cli_output_open(&output, request, path);
    cli_output_close(&output, &request->console, false);
    return writable;
}
