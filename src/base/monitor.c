#include "base/monitor.h"

#include <errno.h>
#include <pthread.h>

void ty_monitor_allow(ty_monitor *monitor, double seconds)
{
    const long billion = 1000000000;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    long long nanoseconds = now.tv_nsec + (long long)(seconds * (double)billion);
    monitor->seconds = seconds;
    monitor->deadline =
        (struct timespec){now.tv_sec + nanoseconds / billion, nanoseconds % billion};
    monitor->stop &= ~TY_STOP_LATE;
}

void ty_fail_stopped(ty_error_context *errors)
{
    if (errors->monitor->stop & TY_STOP_CANCELLED)
        ty_fail(errors, TY_NOWHERE, "cancelled");
    ty_fail(errors, TY_NOWHERE, "the time limit of %g s has passed", errors->monitor->seconds);
}

void ty_check_cancel_here(void)
{
    ty_error_context *errors = ty_innermost_error_context();
    if (errors)
        ty_check_cancel(errors);
}

typedef struct watchdog {
    ty_monitor *monitor;
    pthread_mutex_t lock;
    pthread_cond_t wake;
    bool dismissed;
} watchdog;

static void *keep_time(void *context)
{
    watchdog *self = context;
    pthread_mutex_lock(&self->lock);
    while (!self->dismissed && !(self->monitor->stop & TY_STOP_LATE))
        if (pthread_cond_timedwait(&self->wake, &self->lock, &self->monitor->deadline) == ETIMEDOUT)
            self->monitor->stop |= TY_STOP_LATE;
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

static void refuse_to_start(void *errors)
{
    ty_fail(errors, TY_NOWHERE, "cannot start the thread that keeps the time limit");
}

bool ty_supervise(ty_error_context *errors, void (*body)(void *context), void *context)
{
    if (!errors->monitor || errors->monitor->seconds == 0)
        return ty_protect(errors, body, context);
    watchdog self = {.monitor = errors->monitor, .lock = PTHREAD_MUTEX_INITIALIZER};
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&self.wake, &attributes);
    pthread_t thread;
    bool started = pthread_create(&thread, NULL, keep_time, &self) == 0;
    bool finished =
        started ? ty_protect(errors, body, context) : ty_protect(errors, refuse_to_start, errors);
    pthread_mutex_lock(&self.lock);
    self.dismissed = true;
    pthread_cond_signal(&self.wake);
    pthread_mutex_unlock(&self.lock);
    if (started)
        pthread_join(thread, NULL);
    pthread_cond_destroy(&self.wake);
    return finished;
}
