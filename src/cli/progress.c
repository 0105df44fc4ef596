#include "cli/progress.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BAR_WIDTH = 28, LINE_SIZE = 120 };

static const double seconds_between_bars = 0.05, seconds_between_lines = 10,
                    seconds_between_previews = 0.5;

static void describe_time_left(const cli_progress *self, double now, char text[LINE_SIZE])
{
    double gained = self->done - self->first_done;
    long left = gained > 0 ? (long)((now - self->started) * (1 - self->done) / gained + 0.5) : -1;
    if (left >= 3600)
        snprintf(text, LINE_SIZE, ", %ld:%02ld:%02ld left", left / 3600, left / 60 % 60, left % 60);
    else if (left >= 0)
        snprintf(text, LINE_SIZE, ", %ld:%02ld left", left / 60, left % 60);
}

static void draw(cli_progress *self, double now, const char *left, bool last)
{
    char bar[BAR_WIDTH + 1] = "", line[2 * LINE_SIZE] = "";
    memset(bar, '#', (size_t)(self->done * BAR_WIDTH));
    if (!self->request->console.hidden[CLI_PROGRESS])
        snprintf(line, sizeof line, "%s%-8s [%-*s] %3d%%%s", self->subject, self->pass, BAR_WIDTH,
                 bar, (int)(100 * self->done), left);
    bool fresh = self->request->preview && strcmp(self->pass, "trace") == 0 &&
                 (last || now - self->previewed >= seconds_between_previews) &&
                 cli_preview_draw(&self->preview, self->request->job);
    self->previewed = fresh ? now : self->previewed;
    self->drawn = now;
    self->spoke = true;
    if (*line || self->preview.text)
        cli_console_show_panel(&self->request->console, self->preview.text, self->preview.lines,
                               fresh, line);
}

static void show_pass(void *context, const char *pass, double done)
{
    cli_progress *self = context;
    double now = cli_clock();
    if (!self->pass || strcmp(pass, self->pass) != 0 || done < self->done) {
        self->started = now;
        self->first_done = done;
    }
    self->pass = pass;
    self->done = done;
    bool last = done == 1 && strcmp(pass, "trace") == 0;
    if (self->on_terminal ? !last && now - self->drawn < seconds_between_bars
                          : now - self->logged < seconds_between_lines)
        return;
    char left[LINE_SIZE] = "";
    describe_time_left(self, now, left);
    if (self->on_terminal) {
        draw(self, now, left, last);
        return;
    }
    cli_console_print(&self->request->console, CLI_PROGRESS, "%s%s%s %d%%%s\n",
                      self->request->console.mid_line ? "\n" : "", self->subject, pass,
                      (int)(100 * done), left);
    self->logged = now;
    self->spoke = true;
}

void cli_progress_start(cli_progress *self, cli_request *request)
{
    const char *terminal = getenv("TERM");
    *self = (cli_progress){.request = request,
                           .logged = cli_clock(),
                           .on_terminal = isatty(STDERR_FILENO) &&
                                          !(terminal && strcmp(terminal, "dumb") == 0)};
    tyndall_on_pass(request->job, show_pass, self);
}

void cli_progress_announce(cli_progress *self, const char *path)
{
    if (self->spoke || self->request->watch || self->request->console.files[CLI_PROGRESS])
        cli_console_print(&self->request->console, CLI_PROGRESS, "%sWrote %s\n", self->subject,
                          path);
}

void cli_progress_finish(cli_progress *self)
{
    tyndall_on_pass(self->request->job, NULL, NULL);
    cli_console_erase_panel(&self->request->console);
    if (self->preview.text)
        fputs(self->preview.text, stderr);
    free(self->preview.text);
}
