/* How work tells its owner what it is doing, and learns that it must stop. All the traps of one job
 * point to one monitor; under a trap with none, these functions do nothing. */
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
bool ty_supervise(ty_trap *trap, void (*body)(void *context), void *context);

_Noreturn void ty_fail_stopped(ty_trap *trap);

static inline bool ty_must_stop(const ty_trap *trap)
{
    return trap->monitor && atomic_load_explicit(&trap->monitor->stop, memory_order_relaxed);
}

/* Fails if the work must stop. Every loop whose length a scene decides calls it. */
static inline void ty_heed(ty_trap *trap)
{
    if (ty_must_stop(trap))
        ty_fail_stopped(trap);
}

/* The same with the thread's innermost trap, for code that is handed none. */
void ty_heed_here(void);

/* `done` runs from 0 to 1. Calls must not overlap. */
static inline void ty_report_progress(const ty_trap *trap, const char *pass, double done)
{
    if (trap->monitor && trap->monitor->progress)
        trap->monitor->progress(trap->monitor->context, pass, done);
}

/* Call it before the file is sought, read or written. */
static inline void ty_report_file(const ty_trap *trap, const char *path, bool written)
{
    if (trap->monitor && trap->monitor->file)
        trap->monitor->file(trap->monitor->context, path, written);
}

#endif
