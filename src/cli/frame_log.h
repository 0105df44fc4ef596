/* Notes which frames of an animation are done, so that +C can skip them. */
#ifndef TY_CLI_FRAME_LOG_H
#define TY_CLI_FRAME_LOG_H

#include "tyndall.h"

/* All zero notes nothing. */
typedef struct cli_frame_log {
    char *path;
    char *earlier; /* What earlier runs noted, less the frames that this one has skipped. */
    char *next;
    bool resume;
} cli_frame_log;

void cli_frame_log_open(cli_frame_log *frame_log, const char *path, bool resume);

/* Whether the file was written for the job's present scene, and not touched since. */
bool cli_frame_log_has(cli_frame_log *frame_log, tyndall_job *job, const char *path);

void cli_frame_log_add(const cli_frame_log *frame_log, tyndall_job *job, const char *path);

/* A finished run removes the frame log, unless it still lists frames of another that was stopped.
 */
void cli_frame_log_close(cli_frame_log *frame_log, bool finished);

#endif
