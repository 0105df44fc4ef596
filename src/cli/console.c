#include "cli/console.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { MESSAGE_SIZE = 8192 };

double cli_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void go_to_panel_top(const cli_console *console)
{
    fputc('\r', stderr);
    if (console->picture_lines > 0)
        fprintf(stderr, "\033[%dA", console->picture_lines);
}

void cli_console_erase_panel(cli_console *console)
{
    if (console->panel_shown) {
        go_to_panel_top(console);
        fputs("\033[J", stderr);
    }
    console->panel_shown = false;
    console->picture_lines = 0;
}

/* The lock of standard error also guards the panel's state. */
void cli_console_show_panel(cli_console *console, const char *picture, int lines, bool fresh,
                            const char *last)
{
    flockfile(stderr);
    if (console->mid_line)
        fputc('\n', stderr);
    if (picture && (fresh || console->picture_lines == 0)) {
        go_to_panel_top(console);
        fputs(console->picture_lines == 0 ? "\033[K" : "", stderr);
        fputs(picture, stderr);
        console->picture_lines = lines;
    }
    fprintf(stderr, "\r%s\033[J", last);
    console->mid_line = false;
    console->panel_shown = true;
    funlockfile(stderr);
}

/* How many bytes of a control character start a text. Those that begin a sequence always count,
 * since a log may be shown later; so do the rest on a terminal. `follows` tells whether a character
 * of UTF-8 is open. */
static int control_length(const unsigned char *at, bool follows, bool on_terminal)
{
    if (at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0)
        return 2;
    if (*at >= 0x80)
        return *at < 0xa0 && !follows;
    return *at == '\033' || (on_terminal && (*at < ' ' || *at == 0x7f) && !strchr("\t\n\r", *at));
}

void cli_show_text(const char *text)
{
    bool on_terminal = isatty(STDERR_FILENO);
    const unsigned char *at = (const unsigned char *)text, *plain = at;
    for (int open = 0; *at;) {
        int length = control_length(at, open > 0, on_terminal);
        if (length > 0) {
            fprintf(stderr, "%.*s?", (int)(at - plain), plain);
            plain = at + length;
        }
        open = length > 0 || *at < 0x80 ? 0
               : *at >= 0xf0            ? 3
               : *at >= 0xe0            ? 2
               : *at >= 0xc0            ? 1
                                        : open - 1;
        at += length > 0 ? length : 1;
    }
    fputs((const char *)plain, stderr);
}

void cli_console_write(cli_console *console, cli_stream stream, const char *text)
{
    flockfile(stderr);
    if (!console->hidden[stream] && *text) {
        cli_console_erase_panel(console);
        cli_show_text(text);
        console->mid_line = text[strlen(text) - 1] != '\n';
    }
    if (console->files[stream])
        fputs(text, console->files[stream]);
    if (console->files[CLI_ALL] && (stream <= CLI_FATAL || !console->hidden[stream]))
        fputs(text, console->files[CLI_ALL]);
    funlockfile(stderr);
}

void cli_console_print(cli_console *console, cli_stream stream, const char *format, ...)
{
    char text[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    cli_console_write(console, stream, text);
}

bool cli_console_error(cli_console *console, const char *format, ...)
{
    char reason[MESSAGE_SIZE / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    cli_console_print(console, CLI_FATAL, "tyndall: error: %s\n", reason);
    return false;
}

static void show_message(void *context, tyndall_message_kind kind, const char *text)
{
    cli_console_write(context, kind == TYNDALL_DEBUG ? CLI_DEBUG : CLI_WARNING, text);
}

void cli_console_attach(cli_console *console, tyndall_job *job)
{
    tyndall_on_message(job, show_message, console);
}

bool cli_console_flush_result(cli_console *console)
{
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           cli_console_error(console, "cannot write the result: %s", strerror(errno));
}
