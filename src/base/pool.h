/* A pool of workers that share out numbered tasks. */
#ifndef TY_BASE_POOL_H
#define TY_BASE_POOL_H

#include "base/arena.h"
#include "base/monitor.h"

/* What a task may use without a lock. Both arenas fail through the worker's error context. */
typedef struct ty_worker {
    _Alignas(64) size_t index; /* Worker 0 runs on the thread that calls ty_pool_run(). */
    ty_error_context errors;
    ty_arena persistent; /* Lives as long as the pool. */
    ty_arena scratch;    /* Emptied after each task. */
} ty_worker;

typedef struct ty_pool {
    ty_error_context *errors;
    ty_worker *workers;
    size_t size;
    struct ty_pool_threads *threads;
    const char *pass; /* Unless NULL, each run reports its progress under this name. */
} ty_pool;

typedef void ty_task(void *context, size_t number, ty_worker *worker);

/* A size of 0 means one worker for each processor that this process may use, and has the time
 * for by the quota of its control groups. */
ty_pool *ty_pool_create(ty_arena *arena, size_t size);

/* Starts tasks 0 to count - 1 in order, and returns when all have ended. If one fails, no more are
 * started, and the failure passes to the error context of the pool's arena on the calling thread.
 */
void ty_pool_run(ty_pool *pool, size_t count, ty_task *task, void *context);

/* The same, but if `pool` is NULL the tasks run on this thread, and have no worker. So it serves
 * work that is sometimes itself a task. */
void ty_pool_run_or_loop(ty_pool *pool, size_t count, ty_task *task, void *context);

/* As ty_arena_alloc(), for a large table. The workers share the zeroing, in which the system also
 * finds its pages. `pool` may be NULL, as it must be in a task. */
void *ty_pool_alloc(ty_pool *pool, ty_arena *arena, size_t count, size_t size);

#define TY_POOL_ARRAY(pool, arena, type, count) \
    ((type *)ty_pool_alloc(pool, arena, count, sizeof(type)))

/* Ends the threads, and frees the workers' arenas. It must be called before the pool's arena is
 * freed. */
void ty_pool_free(ty_pool *pool);

/* Calls `body`, and then frees the pool, even if that fails. */
void ty_pool_use(ty_pool *pool, void (*body)(void *context), void *context);

#endif
