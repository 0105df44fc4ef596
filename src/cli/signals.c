#include "cli/signals.h"

#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

/* A signal handler can be given nothing, so these are global. */
static _Atomic(tyndall_job *) job_to_cancel;
static atomic_int caught;
static atomic_llong caught_at;
static char temporary[PATH_MAX];
static atomic_bool has_temporary;

void cli_signals_set_temporary(const char *path)
{
    has_temporary = false;
    has_temporary = *path && snprintf(temporary, sizeof temporary, "%s", path) < PATH_MAX;
}

static _Noreturn void end_at_once(int status)
{
    if (has_temporary)
        unlink(temporary);
    _exit(status);
}

static void handle(int number)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    long long milliseconds = now.tv_sec * 1000LL + now.tv_nsec / 1000000;
    if (!caught) {
        caught_at = milliseconds;
        caught = number;
    } else if (milliseconds - caught_at >= 1000) {
        end_at_once(128 + number);
    }
    tyndall_job *job = job_to_cancel;
    if (job)
        tyndall_cancel(job);
}

/* Calls are not restarted, so that a wait for a pipe ends too. */
void cli_signals_catch(tyndall_job *job)
{
    static const int numbers[] = {SIGHUP, SIGINT, SIGTERM, SIGXCPU};
    job_to_cancel = job;
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction before;
        if (sigaction(numbers[i], NULL, &before) == 0 &&
            before.sa_handler != SIG_IGN) /* As under nohup. */
            sigaction(numbers[i], &(struct sigaction){.sa_handler = handle}, NULL);
    }
    signal(SIGXFSZ, SIG_IGN);
}

static void give_up(int number)
{
    static const char message[] =
        "tyndall: error: the time limit has passed, in work that cannot be stopped\n";
    (void)number;
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    end_at_once(1);
}

void cli_signals_set_alarm(double limit)
{
    const double grace = 5;
    if (limit > 0)
        signal(SIGALRM, give_up);
    alarm(limit > 0 ? (unsigned)(1.02 * limit + grace) : 0);
}

int cli_signal_caught(void)
{
    return caught;
}
