#include "base/pool.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "base/heap.h"

/* As much as the first thread usually has, since both run the same recursions. */
enum { STACK_SIZE = 8 << 20 };

typedef struct job {
    ty_task *task;
    void *context;
    size_t count;
    atomic_size_t next;
    _Atomic(ty_worker *) failed;

    const char *pass;
    pthread_mutex_t lock; /* Held for `done`, and to report it. */
    size_t done;
} job;

/* One worker's part in a job. */
typedef struct worker_thread {
    job *job;
    ty_worker *worker;
    pthread_t thread;
} worker_thread;

static size_t processor_count(const ty_monitor *monitor)
{
    cpu_set_t allowed;
    int count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    bool limited = monitor && monitor->most_processors > 0;
    return (size_t)(limited ? fmin(count, ceil(monitor->most_processors)) : count);
}

ty_pool *ty_pool_create(ty_arena *arena, size_t size)
{
    ty_pool *pool = TY_NEW(arena, ty_pool);
    pool->errors = arena->errors;
    pool->size = size > 0 ? size : processor_count(arena->errors->monitor);
    pool->workers = TY_NEW_ARRAY(arena, ty_worker, pool->size);
    for (size_t i = 0; i < pool->size; i++) {
        ty_worker *worker = &pool->workers[i];
        worker->index = i;
        worker->errors.monitor = arena->errors->monitor;
        worker->persistent = worker->scratch = (ty_arena){.errors = &worker->errors};
    }
    return pool;
}

static void count_task(job *shared, const ty_worker *worker)
{
    pthread_mutex_lock(&shared->lock);
    ty_report_progress(&worker->errors, shared->pass,
                       (double)++shared->done / (double)shared->count);
    pthread_mutex_unlock(&shared->lock);
}

static void take_tasks(void *context)
{
    const worker_thread *own = context;
    job *shared = own->job;
    for (size_t number = shared->next++; number < shared->count && !shared->failed;
         number = shared->next++) {
        ty_check_cancel(&own->worker->errors);
        shared->task(shared->context, number, own->worker);
        ty_arena_rewind(&own->worker->scratch, (ty_arena_mark){0});
        if (shared->pass)
            count_task(shared, own->worker);
    }
}

static void *work(void *context)
{
    worker_thread *own = context;
    if (!ty_protect(&own->worker->errors, take_tasks, own))
        own->job->failed = own->worker;
    return NULL;
}

static bool start_thread(worker_thread *own)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    bool started = pthread_create(&own->thread, &attributes, work, own) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

void ty_pool_run(ty_pool *pool, size_t count, ty_task *task, void *context)
{
    job shared = {.task = task,
                  .context = context,
                  .count = count,
                  .pass = pool->pass,
                  .lock = PTHREAD_MUTEX_INITIALIZER};
    worker_thread *threads = ty_heap_zeroed(pool->errors, pool->size * sizeof *threads);
    for (size_t i = 0; i < pool->size; i++)
        threads[i] = (worker_thread){.job = &shared, .worker = &pool->workers[i]};

    size_t busy = 1; /* If the system refuses a thread, the others do its share. */
    while (busy < pool->size && busy < count && start_thread(&threads[busy]))
        busy++;
    work(&threads[0]);
    for (size_t i = 1; i < busy; i++)
        pthread_join(threads[i].thread, NULL);
    ty_heap_free(threads);

    const ty_worker *failed = shared.failed;
    if (failed && pool->pass)
        ty_fail(pool->errors, failed->errors.place, "%s (%zu%% into the pass '%s')",
                failed->errors.reason, 100 * shared.done / count, pool->pass);
    if (failed)
        ty_fail(pool->errors, failed->errors.place, "%s", failed->errors.reason);
}

void ty_pool_free(ty_pool *pool)
{
    for (size_t i = 0; i < pool->size; i++) {
        ty_arena_free(&pool->workers[i].persistent);
        ty_arena_free(&pool->workers[i].scratch);
    }
}
