/* The picture as text for the terminal on standard error. */
#ifndef TY_CLI_PREVIEW_H
#define TY_CLI_PREVIEW_H

#include "tyndall.h"

/* All zero has no picture yet. */
typedef struct cli_preview {
    char *text; /* Whole lines, from malloc(). */
    int lines;
    unsigned id; /* By which kitty replaces one picture with the next. */
} cli_preview;

/* Replaces the text by the job's picture so far, if it is making one. */
bool cli_preview_draw(cli_preview *preview, const tyndall_job *job);

#endif
