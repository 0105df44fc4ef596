#include "cli/frame_log.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/text.h"

/* The end of a frame's line. */
static char *size_and_time(const struct stat *status)
{
    return cli_format(" %jd %jd.%09ld\n", (intmax_t)status->st_size,
                      (intmax_t)status->st_mtim.tv_sec, status->st_mtim.tv_nsec);
}

/* Each line starts with the version of its format. */
static char *line_for(tyndall_job *job, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return NULL;
    char *end = size_and_time(&status),
         *line = cli_format("TYFRAME 1 %s%s", tyndall_fingerprint(job), end);
    free(end);
    return line;
}

void cli_frame_log_open(cli_frame_log *frame_log, const char *path, bool resume)
{
    *frame_log = (cli_frame_log){.path = cli_format("%s", path), .resume = resume};
    FILE *file = fopen(path, "re");
    if (file) {
        frame_log->next = frame_log->earlier = cli_read_all(file, INT32_MAX, &(size_t){0});
        fclose(file);
    }
}

bool cli_frame_log_has(cli_frame_log *frame_log, tyndall_job *job, const char *path)
{
    char *line = frame_log->resume && frame_log->earlier ? line_for(job, path) : NULL;
    char *found = line ? strstr(frame_log->next, line) : NULL;
    found = line && !found ? strstr(frame_log->earlier, line) : found;
    if (found)
        frame_log->next = memset(found, '\n', strlen(line));
    free(line);
    return found;
}

/* A line that is lost only costs its frame's time again. */
void cli_frame_log_add(const cli_frame_log *frame_log, tyndall_job *job, const char *path)
{
    char *line = frame_log->path ? line_for(job, path) : NULL;
    int flags = O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC;
    int descriptor = line ? open(frame_log->path, flags, DEFFILEMODE) : -1;
    if (descriptor >= 0) {
        dprintf(descriptor, "%s", line);
        close(descriptor);
    }
    free(line);
}

/* Whether an earlier run noted a frame that this one has neither skipped nor replaced. */
static bool lists_other_frames(const cli_frame_log *frame_log)
{
    if (!frame_log->earlier || !strstr(frame_log->earlier, "TYFRAME"))
        return false;
    char *name = cli_format("%.*s.", (int)(cli_base_name(frame_log->path) - frame_log->path),
                            frame_log->path);
    DIR *folder = opendir(name);
    bool found = false;
    struct stat status;
    for (const struct dirent *entry; folder && !found && (entry = readdir(folder));) {
        char *end =
            fstatat(dirfd(folder), entry->d_name, &status, 0) == 0 ? size_and_time(&status) : NULL;
        found = end && strstr(frame_log->earlier, end);
        free(end);
    }
    if (folder)
        closedir(folder);
    free(name);
    return found;
}

void cli_frame_log_close(cli_frame_log *frame_log, bool finished)
{
    if (frame_log->path && finished && !lists_other_frames(frame_log))
        unlink(frame_log->path);
    free(frame_log->path);
    free(frame_log->earlier);
}
