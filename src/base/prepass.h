/* What is solved for the whole picture before its first pixel, and shared by its shards through the
 * cache folder. Shards that run at the same time divide the work, and later ones read its results.
 *
 * Every shard goes through the same stages in the same order. So the bytes mean something only to
 * the same program on the same picture, and the key must tell both. Each function takes NULL for no
 * prepass, and then just does the work. */
#ifndef TY_BASE_PREPASS_H
#define TY_BASE_PREPASS_H

#include "base/archive.h"
#include "base/digest.h"
#include "base/pool.h"

typedef struct ty_prepass ty_prepass;

/* No file is touched before the first stage. Trouble with the folder is a warning, and never an
 * error. */
ty_prepass *ty_prepass_open(ty_arena *arena, const char *folder, ty_digest key, ty_log log);

/* `exchange` passes all that later work needs of `solve` through the archive. */
typedef struct ty_prepass_stage {
    void (*solve)(void *context);
    void (*exchange)(void *context, ty_archive *archive);
    void *context;
} ty_prepass_stage;

/* One shard solves the stage, and the others wait for it. */
void ty_prepass_solve_alone(ty_prepass *prepass, ty_prepass_stage stage);

/* Every shard that comes before the stage is finished calls `solve`. That may call
 * ty_prepass_share() and ty_prepass_solve_alone(), but not this function. */
void ty_prepass_solve_together(ty_prepass *prepass, ty_prepass_stage stage);

/* `exchange` passes all that a task has changed through the archive. */
typedef struct ty_prepass_tasks {
    size_t count;
    ty_task *run;
    void (*exchange)(void *context, size_t number, ty_worker *worker, ty_archive *archive);
    void *context;
} ty_prepass_tasks;

/* As ty_pool_run(), but each task is run by the first shard to come to it. */
void ty_prepass_share(ty_prepass *prepass, ty_pool *pool, ty_prepass_tasks tasks);

/* Call it after the last stage. It gives the warnings. */
void ty_prepass_close(ty_prepass *prepass);

/* Ends this shard's claims, so that others take them over. It may be repeated, and must be called
 * if the render fails. */
void ty_prepass_release(ty_prepass *prepass);

#endif
