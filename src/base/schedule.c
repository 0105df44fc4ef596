#include "base/schedule.h"

#include <stdlib.h>

#include "base/stats.h"

typedef struct ty_timed_task {
    size_t number;
    double seconds;
} timed_task;

typedef struct run {
    timed_task *tasks;
    ty_task *task;
    void *context;
} run;

ty_schedule ty_schedule_create(ty_arena *arena, size_t count)
{
    timed_task *tasks = TY_NEW_ARRAY(arena, timed_task, count);
    for (size_t i = 0; i < count; i++)
        tasks[i].number = i;
    return (ty_schedule){tasks, count};
}

static void time_task(void *context, size_t turn, ty_worker *worker)
{
    const run *all = context;
    double start = ty_stats_clock();
    all->task(all->context, all->tasks[turn].number, worker);
    all->tasks[turn].seconds = ty_stats_clock() - start;
}

static int longest_first(const void *left, const void *right)
{
    const timed_task *a = left, *b = right;
    return (a->seconds < b->seconds) - (a->seconds > b->seconds);
}

void ty_schedule_run(const ty_schedule *schedule, ty_pool *pool, ty_task *task, void *context)
{
    ty_pool_run_or_loop(pool, schedule->count, time_task, &(run){schedule->tasks, task, context});
    qsort(schedule->tasks, schedule->count, sizeof(timed_task), longest_first);
}
