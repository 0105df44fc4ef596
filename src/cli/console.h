/* Everything that the program says: POV-Ray's message streams, above a panel of progress. */
#ifndef TY_CLI_CONSOLE_H
#define TY_CLI_CONSOLE_H

#include "tyndall.h"

#define CLI_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

typedef enum cli_stream {
    CLI_DEBUG,
    CLI_WARNING,
    CLI_FATAL,
    CLI_PROGRESS,
    CLI_STATISTICS,
    CLI_ALL,
    CLI_STREAM_COUNT
} cli_stream;

/* All zero shows every stream on standard error. */
typedef struct cli_console {
    bool hidden[CLI_ALL];
    FILE *files[CLI_STREAM_COUNT]; /* Each also gets its stream, unless it is NULL. */

    bool mid_line, panel_shown;
    int picture_lines; /* Of the panel, above its last. */
} cli_console;

/* Seconds of wall time since some fixed moment. */
double cli_clock(void);

/* Writes to standard error, with '?' for what could steer a terminal. */
void cli_show_text(const char *text);

void cli_console_write(cli_console *console, cli_stream stream, const char *text);
void cli_console_print(cli_console *console, cli_stream stream, const char *format, ...)
    CLI_PRINTF(3);

/* Reports an error that has no place in a file. Returns false. */
bool cli_console_error(cli_console *console, const char *format, ...) CLI_PRINTF(2);

/* Sends the job's messages to the console. */
void cli_console_attach(cli_console *console, tyndall_job *job);

/* For a terminal: shows a picture of whole lines and a last line, until the next message. A picture
 * that is not `fresh` is only drawn if it is not there. */
void cli_console_show_panel(cli_console *console, const char *picture, int lines, bool fresh,
                            const char *last);
void cli_console_erase_panel(cli_console *console);

/* Flushes standard output. Returns false after reporting a fault. */
bool cli_console_flush_result(cli_console *console);

#endif
