#include "cli/frames.h"

#include <math.h>

static double value_or(const cli_frame_options *options, cli_frame_option option, double usual)
{
    return options->stated[option] ? options->values[option] : usual;
}

/* A value between 0 and 1 is a part of the whole animation. */
static int frame_at(double value, int initial, int final)
{
    if (value > 0 && value < 1)
        value = initial - 1 + floor(value * (final - initial + 1) + 1e-9);
    return (int)fmax(value, initial);
}

bool cli_frames_choose(const cli_frame_options *options, cli_console *console, cli_frames *frames)
{
    *frames = (cli_frames){.step = 1};
    if (!options->stated[CLI_INITIAL_FRAME] && !options->stated[CLI_FINAL_FRAME])
        return true;
    int initial = (int)value_or(options, CLI_INITIAL_FRAME, 1);
    int final = (int)value_or(options, CLI_FINAL_FRAME, initial);
    if (final < initial)
        return cli_console_error(console, "the final frame, %d, is before the initial one, %d",
                                 final, initial);
    *frames = (cli_frames){
        .first = frame_at(value_or(options, CLI_SUBSET_START, initial), initial, final),
        .last = frame_at(fmin(value_or(options, CLI_SUBSET_END, final), final), initial, final),
        .step = (int)fmax(value_or(options, CLI_FRAME_STEP, 1), 1),
        .digits = snprintf(NULL, 0, "%d", final + options->cyclic)};
    return frames->first <= frames->last ||
           cli_console_error(console, "the subset starts at frame %d, after its end at %d",
                             frames->first, frames->last);
}
