/* Shows how far the work has come: a bar and perhaps the picture on a terminal, and elsewhere a
 * line now and then. */
#ifndef TY_CLI_PROGRESS_H
#define TY_CLI_PROGRESS_H

#include "cli/preview.h"
#include "cli/request.h"

typedef struct cli_progress {
    cli_request *request;
    bool on_terminal, spoke;
    char subject[40]; /* Such as "frame 3: ". */

    const char *pass;
    double done, first_done;
    double started, drawn, logged, previewed; /* By cli_clock(). */
    cli_preview preview;
} cli_progress;

void cli_progress_start(cli_progress *self, cli_request *request);

/* Where progress was shown, says which file was written. */
void cli_progress_announce(cli_progress *self, const char *path);

/* Removes the bar, and leaves the picture. */
void cli_progress_finish(cli_progress *self);

#endif
