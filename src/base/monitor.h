/* How work tells its owner what it is doing, and learns that it must stop. All the traps of one job
 * point to one monitor; under a trap with none, these functions do nothing. */
#ifndef TY_BASE_MONITOR_H
#define TY_BASE_MONITOR_H

#include <stdatomic.h>

#include "base/diagnostics.h"

typedef struct ty_monitor {
    atomic_bool cancelled; /* Any thread or signal handler may set it. */

    /* Either may be NULL. */
    void (*progress)(void *context, const char *pass, double done);
    void (*file)(void *context, const char *path, bool written);
    void *context;
} ty_monitor;

/* Fails if the work must stop. Every loop whose length a scene decides calls it. */
static inline void ty_heed(ty_trap *trap)
{
    if (trap->monitor && atomic_load_explicit(&trap->monitor->cancelled, memory_order_relaxed))
        ty_fail(trap, TY_NOWHERE, "cancelled");
}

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
