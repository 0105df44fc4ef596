/* Everything that the program says: POV-Ray's message streams, and the progress bar. */
#ifndef TY_CLI_CONSOLE_H
#define TY_CLI_CONSOLE_H

#include "tyndall.h"

#define CLI_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

typedef enum cli_stream { CLI_DEBUG, CLI_WARNING, CLI_FATAL, CLI_ALL, CLI_STREAM_COUNT } cli_stream;

/* All zero shows every stream on standard error. */
typedef struct cli_console {
    bool hidden[CLI_ALL];
    char *paths[CLI_STREAM_COUNT]; /* Files that also get a stream; from malloc(). */
    FILE *files[CLI_STREAM_COUNT];
    bool no_progress;
    bool bar_shown;
    double started, drawn; /* When rendering began, and when the bar last changed. */
} cli_console;

/* Seconds of wall time since some fixed moment. */
double cli_clock(void);

/* Opens the streams' files. Both return false after reporting a fault. */
bool cli_console_open(cli_console *console);
bool cli_console_close(cli_console *console);

void cli_console_write(cli_console *console, cli_stream stream, const char *text);

/* Reports an error that has no place in a file. Returns false. */
bool cli_console_error(cli_console *console, const char *format, ...) CLI_PRINTF(2);

/* Sends the job's messages to the console, and its progress if that is a terminal. */
void cli_console_attach(cli_console *console, tyndall_job *job);

void cli_console_erase_bar(cli_console *console);

/* Where progress was shown, says which file was written. */
void cli_console_announce(const cli_console *console, const char *path);

#endif
