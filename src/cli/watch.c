/* Renders again whenever a file that the scene sought has changed. Polling sees every way in which
 * editors save, on every file system. */
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "cli/commands.h"
#include "cli/signals.h"

static const struct timespec interval = {.tv_nsec = 100000000};

typedef struct watcher {
    tyndall_job *job;
    pthread_mutex_t lock;
    cli_list sought, states, written; /* The first two go in step. */
    bool changed, dismissed;
} watcher;

static char *state_of(const char *path)
{
    struct stat status = {0};
    stat(path, &status);
    return cli_format("%ju %jd %jd %ld", (uintmax_t)status.st_ino, (intmax_t)status.st_size,
                      (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

static void note_file(void *context, const char *path, bool written)
{
    watcher *self = context;
    cli_list *list = written ? &self->written : &self->sought;
    pthread_mutex_lock(&self->lock);
    if (!cli_list_has(list, path)) {
        cli_list_add(list, cli_format("%s", path));
        if (!written)
            cli_list_add(&self->states, state_of(path));
    }
    pthread_mutex_unlock(&self->lock);
}

static bool was_written(const watcher *self, const char *path)
{
    for (size_t i = 0; i < self->written.count; i++)
        if (cli_is_same_file(path, self->written.items[i]))
            return true;
    return false;
}

/* Whether any file has changed since the last look. */
static bool look(watcher *self)
{
    bool changed = false;
    pthread_mutex_lock(&self->lock);
    for (size_t i = 0; i < self->sought.count; i++) {
        char *state = state_of(self->sought.items[i]);
        changed |=
            strcmp(state, self->states.items[i]) != 0 && !was_written(self, self->sought.items[i]);
        cli_replace(&self->states.items[i], state);
    }
    pthread_mutex_unlock(&self->lock);
    return changed;
}

static bool is_dismissed(watcher *self)
{
    pthread_mutex_lock(&self->lock);
    bool dismissed = self->dismissed;
    pthread_mutex_unlock(&self->lock);
    return dismissed || cli_signal_caught();
}

/* Ends once a change has come and the files have been left alone for a moment. */
static void *keep_watch(void *context)
{
    watcher *self = context;
    while (!is_dismissed(self)) {
        nanosleep(&interval, NULL);
        bool changing = look(self);
        if (changing && !self->changed)
            tyndall_cancel(self->job);
        if (!changing && self->changed)
            break;
        self->changed |= changing;
    }
    return NULL;
}

/* A cancellation that came too late for one round ends the next at once, and that is started again.
 */
static tyndall_status run_round(cli_request *request)
{
    watcher self = {request->job, .lock = PTHREAD_MUTEX_INITIALIZER};
    pthread_t thread;
    if (pthread_create(&thread, NULL, keep_watch, &self) != 0) {
        cli_console_error(&request->console, "cannot start a thread");
        return TYNDALL_FAILED;
    }
    note_file(&self, request->input.path, false);
    tyndall_on_file(request->job, note_file, &self);
    tyndall_status status = cli_render(request);
    tyndall_on_file(request->job, NULL, NULL);
    if (status == TYNDALL_OK || status == TYNDALL_FAILED)
        cli_console_write(&request->console, CLI_PROGRESS, "Watching for changes; Ctrl-C ends.\n");
    pthread_mutex_lock(&self.lock);
    self.dismissed = status == TYNDALL_INVALID || status == TYNDALL_CANCELLED;
    pthread_mutex_unlock(&self.lock);
    pthread_join(thread, NULL);
    cli_list_free(&self.sought);
    cli_list_free(&self.states);
    cli_list_free(&self.written);
    return status == TYNDALL_INVALID ? status : TYNDALL_OK;
}

tyndall_status cli_watch(cli_request *request)
{
    if (strcmp(request->input.path, "-") == 0)
        return cli_misuse(request, "--watch needs a file, not standard input");
    tyndall_status status = TYNDALL_OK;
    while (status == TYNDALL_OK && !cli_signal_caught())
        status = run_round(request);
    return status;
}
