/* The frames of an animation that a run renders. */
#ifndef TY_CLI_FRAMES_H
#define TY_CLI_FRAMES_H

#include "cli/console.h"

typedef enum cli_frame_option {
    CLI_INITIAL_FRAME,
    CLI_FINAL_FRAME,
    CLI_SUBSET_START,
    CLI_SUBSET_END,
    CLI_FRAME_STEP,
    CLI_FRAME_OPTION_COUNT
} cli_frame_option;

/* As the options give them. All zero is a still picture. */
typedef struct cli_frame_options {
    double values[CLI_FRAME_OPTION_COUNT];
    bool stated[CLI_FRAME_OPTION_COUNT];
    bool cyclic;
} cli_frame_options;

typedef struct cli_frames {
    int first, last, step;
    int digits; /* In a file's name; 0 for a still picture. */
} cli_frames;

/* Returns false after reporting that the options leave no frame. */
bool cli_frames_choose(const cli_frame_options *options, cli_console *console, cli_frames *frames);

#endif
