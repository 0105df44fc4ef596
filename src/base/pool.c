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
typedef struct assignment {
    job *job;
    ty_worker *worker;
} assignment;

/* The threads of all workers but the first. They sleep between jobs, since some last only
 * microseconds. */
typedef struct ty_pool_threads {
    pthread_t *items;
    size_t count;

    pthread_mutex_t lock; /* Held for all that follows. */
    pthread_cond_t wanted, finished;
    size_t named; /* The threads that have taken a worker. */
    job *job;
    size_t vacancies; /* So many more may join it. */
    size_t busy;
    bool is_closing;
} threads;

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
    pool->threads = TY_NEW(arena, threads);
    *pool->threads =
        (threads){TY_NEW_ARRAY(arena, pthread_t, pool->size), .lock = PTHREAD_MUTEX_INITIALIZER,
                  PTHREAD_COND_INITIALIZER, PTHREAD_COND_INITIALIZER};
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
    const assignment *own = context;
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

static void work_on(job *shared, ty_worker *worker)
{
    if (!ty_protect(&worker->errors, take_tasks, &(assignment){shared, worker}))
        shared->failed = worker;
}

static void free_arenas(ty_worker *worker)
{
    ty_arena_free(&worker->persistent);
    ty_arena_free(&worker->scratch);
}

static void *serve(void *context)
{
    const ty_pool *pool = context;
    threads *all = pool->threads;
    pthread_mutex_lock(&all->lock);
    ty_worker *worker = &pool->workers[++all->named];
    while (!all->is_closing) {
        if (all->vacancies == 0) {
            pthread_cond_wait(&all->wanted, &all->lock);
            continue;
        }
        job *shared = all->job;
        all->vacancies--, all->busy++;
        pthread_mutex_unlock(&all->lock);
        work_on(shared, worker);
        pthread_mutex_lock(&all->lock);
        all->vacancies = 0;
        if (--all->busy == 0)
            pthread_cond_signal(&all->finished);
    }
    pthread_mutex_unlock(&all->lock);
    free_arenas(worker);
    return NULL;
}

/* If the system refuses a thread, the others do its share. */
static void start_threads(ty_pool *pool, size_t count)
{
    threads *all = pool->threads;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    while (all->count < count &&
           pthread_create(&all->items[all->count], &attributes, serve, pool) == 0)
        all->count++;
    pthread_attr_destroy(&attributes);
}

static void share_out(ty_pool *pool, job *shared)
{
    threads *all = pool->threads;
    size_t helpers = ty_fewer(shared->count, pool->size) - 1;
    pthread_mutex_lock(&all->lock);
    all->job = shared;
    all->vacancies = helpers;
    pthread_mutex_unlock(&all->lock);
    for (size_t i = 0; i < helpers; i++)
        pthread_cond_signal(&all->wanted);
    start_threads(pool, helpers);
    work_on(shared, pool->workers);
    pthread_mutex_lock(&all->lock);
    all->vacancies = 0;
    while (all->busy > 0)
        pthread_cond_wait(&all->finished, &all->lock);
    pthread_mutex_unlock(&all->lock);
}

void ty_pool_run(ty_pool *pool, size_t count, ty_task *task, void *context)
{
    job shared = {.task = task,
                  .context = context,
                  .count = count,
                  .pass = pool->pass,
                  .lock = PTHREAD_MUTEX_INITIALIZER};
    if (count == 0)
        return;
    share_out(pool, &shared);

    const ty_worker *failed = shared.failed;
    if (failed && pool->pass)
        ty_fail(pool->errors, failed->errors.place, "%s (%zu%% into the pass '%s')",
                failed->errors.reason, 100 * shared.done / count, pool->pass);
    if (failed)
        ty_fail(pool->errors, failed->errors.place, "%s", failed->errors.reason);
}

void ty_pool_run_or_loop(ty_pool *pool, size_t count, ty_task *task, void *context)
{
    if (pool) {
        ty_pool_run(pool, count, task, context);
        return;
    }
    for (size_t i = 0; i < count; i++)
        task(context, i, NULL);
}

/* Memory is zeroed in pieces of this many bytes. */
enum { CLEARED_PIECE = 1 << 18 };

typedef struct clearing {
    char *bytes;
    size_t size;
} clearing;

static void clear_piece(void *context, size_t number, ty_worker *worker)
{
    (void)worker;
    const clearing *all = context;
    size_t start = number * CLEARED_PIECE;
    ty_heap_clear(all->bytes + start, ty_fewer(all->size - start, CLEARED_PIECE));
}

void *ty_pool_alloc(ty_pool *pool, ty_arena *arena, size_t count, size_t size)
{
    if (!pool)
        return ty_arena_alloc(arena, count, size);
    clearing all = {ty_arena_reserve(arena, count, size), count * size};
    ty_pool_run(pool, ty_parts_for(all.size, CLEARED_PIECE), clear_piece, &all);
    return all.bytes;
}

void ty_pool_free(ty_pool *pool)
{
    threads *all = pool->threads;
    pthread_mutex_lock(&all->lock);
    all->is_closing = true;
    pthread_cond_broadcast(&all->wanted);
    pthread_mutex_unlock(&all->lock);
    free_arenas(pool->workers);
    for (; all->count > 0; all->count--)
        pthread_join(all->items[all->count - 1], NULL);
    for (size_t i = 1; i < pool->size; i++)
        free_arenas(&pool->workers[i]);
}

void ty_pool_use(ty_pool *pool, void (*body)(void *context), void *context)
{
    bool finished = ty_protect(pool->errors, body, context);
    ty_pool_free(pool);
    if (!finished)
        ty_fail_again(pool->errors);
}
