/* How work tells its owner what it is doing, and learns that it must stop. All the error contexts
 * of one job point to one monitor; under an error context with none, these functions do nothing. */
#ifndef TY_BASE_MONITOR_H
#define TY_BASE_MONITOR_H

#include <stdatomic.h>
#include <time.h>

#include "base/diagnostics.h"

enum { TY_STOP_CANCELLED = 1, TY_STOP_LATE = 2 };

typedef struct ty_monitor {
    atomic_int stop; /* The reasons so far. Any thread or signal handler may add one. */

    double seconds;           /* The time allowed, or 0 for any, */
    struct timespec deadline; /* and when it ends, by CLOCK_MONOTONIC. */
    size_t most_bytes;        /* 0 for any. */
    atomic_size_t bytes;
    double most_processors; /* For a pool of the usual size; 0 for any. */

    /* Either may be NULL. */
    void (*progress)(void *context, const char *pass, double done);
    void (*file)(void *context, const char *path, bool written);
    void *context;
} ty_monitor;

/* Starts the clock of the time limit afresh. */
void ty_monitor_allow(ty_monitor *monitor, double seconds);

/* As ty_protect(), with a thread that stops the work at the monitor's deadline. */
bool ty_supervise(ty_error_context *errors, void (*body)(void *context), void *context);

_Noreturn void ty_fail_stopped(ty_error_context *errors);

static inline bool ty_must_stop(const ty_error_context *errors)
{
    return errors->monitor && atomic_load_explicit(&errors->monitor->stop, memory_order_relaxed);
}

/* Fails if the work must stop. Every loop whose length a scene decides calls it. */
static inline void ty_check_cancel(ty_error_context *errors)
{
    if (ty_must_stop(errors))
        ty_fail_stopped(errors);
}

/* The same with the thread's innermost error context, for code that is handed none. */
void ty_check_cancel_here(void);

/* `done` runs from 0 to 1. Calls must not overlap. */
static inline void ty_report_progress(const ty_error_context *errors, const char *pass, double done)
{
    if (errors->monitor && errors->monitor->progress)
        errors->monitor->progress(errors->monitor->context, pass, done);
}

/* Call it before the file is sought, read or written. */
static inline void ty_report_file(const ty_error_context *errors, const char *path, bool written)
{
    if (errors->monitor && errors->monitor->file)
        errors->monitor->file(errors->monitor->context, path, written);
}

#endif
