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

/* Ends the threads, and frees the workers' arenas. It must be called before the pool's arena is
 * freed. */
void ty_pool_free(ty_pool *pool);

/* Calls `body`, and then frees the pool, even if that fails. */
void ty_pool_use(ty_pool *pool, void (*body)(void *context), void *context);

#endif
