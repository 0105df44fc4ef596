#include "cli/console.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { BAR_WIDTH = 40, LINE_WIDTH = 70, ERROR_SIZE = 8192 };

static const double seconds_between_bars = 0.05;

double cli_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

bool cli_console_open(cli_console *console)
{
    for (cli_stream stream = 0; stream < CLI_STREAM_COUNT; stream++) {
        const char *path = console->paths[stream];
        console->files[stream] = path ? fopen(path, "w") : NULL;
        if (path && !console->files[stream])
            return cli_console_error(console, "cannot write '%s': %s", path, strerror(errno));
    }
    return true;
}

bool cli_console_close(cli_console *console)
{
    bool written = true;
    for (cli_stream stream = 0; stream < CLI_STREAM_COUNT; stream++) {
        FILE *file = console->files[stream];
        console->files[stream] = NULL;
        bool lost = file && ferror(file);
        if ((file && fclose(file) != 0) || lost)
            written = cli_console_error(console, "cannot write '%s'", console->paths[stream]);
        free(console->paths[stream]);
    }
    return written;
}

void cli_console_erase_bar(cli_console *console)
{
    if (console->bar_shown)
        fprintf(stderr, "\r%*s\r", LINE_WIDTH, "");
    console->bar_shown = false;
}

/* The lock of standard error also guards the bar's state. */
void cli_console_write(cli_console *console, cli_stream stream, const char *text)
{
    flockfile(stderr);
    if (!console->hidden[stream]) {
        cli_console_erase_bar(console);
        fputs(text, stderr);
    }
    if (console->files[stream])
        fputs(text, console->files[stream]);
    if (console->files[CLI_ALL])
        fputs(text, console->files[CLI_ALL]);
    funlockfile(stderr);
}

bool cli_console_error(cli_console *console, const char *format, ...)
{
    char reason[ERROR_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    cli_console_write(console, CLI_FATAL, "tyndall: error: ");
    cli_console_write(console, CLI_FATAL, reason);
    cli_console_write(console, CLI_FATAL, "\n");
    return false;
}

static void show_message(void *context, tyndall_message_kind kind, const char *text)
{
    cli_console_write(context, kind == TYNDALL_DEBUG ? CLI_DEBUG : CLI_WARNING, text);
}

static void draw_bar(cli_console *console, double done, double elapsed)
{
    char bar[BAR_WIDTH + 1] = "";
    memset(bar, '#', (size_t)(done * BAR_WIDTH));
    long left = done > 0 ? (long)(elapsed * (1 - done) / done + 0.5) : 0;
    flockfile(stderr);
    fprintf(stderr, "\r[%-*s] %3d%% %4ld:%02ld left", BAR_WIDTH, bar, (int)(100 * done), left / 60,
            left % 60);
    console->bar_shown = true;
    funlockfile(stderr);
}

static bool show_progress(void *context, double done)
{
    cli_console *console = context;
    double now = cli_clock();
    if (console->started == 0)
        console->started = now;
    if (now - console->drawn >= seconds_between_bars) {
        console->drawn = now;
        draw_bar(console, done, now - console->started);
    }
    return true;
}

void cli_console_announce(const cli_console *console, const char *path)
{
    if (console->started > 0)
        fprintf(stderr, "Wrote %s\n", path);
}

void cli_console_attach(cli_console *console, tyndall_job *job)
{
    tyndall_on_message(job, show_message, console);
    if (!console->no_progress && isatty(STDERR_FILENO))
        tyndall_on_progress(job, show_progress, console);
}
