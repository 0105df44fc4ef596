/* Tasks that a pool runs again and again. Each run starts with those that took longest in the last,
 * so that no worker is left with a long one at the end (Graham 1969). */
#ifndef TY_BASE_SCHEDULE_H
#define TY_BASE_SCHEDULE_H

#include "base/pool.h"

typedef struct ty_schedule {
    struct ty_timed_task *tasks;
    size_t count;
} ty_schedule;

/* The first run is in the order of the tasks' numbers. */
ty_schedule ty_schedule_create(ty_arena *arena, size_t count);

/* As ty_pool_run_or_loop(), for tasks whose order changes no result. */
void ty_schedule_run(const ty_schedule *schedule, ty_pool *pool, ty_task *task, void *context);

#endif
