/* What stands behind the public handle. */
#ifndef TY_API_JOB_H
#define TY_API_JOB_H

#include "parser/parser.h"
#include "render/render.h"
#include "tyndall.h"

enum { TY_SETTING_COUNT = TYNDALL_FRAME + 1 };

struct tyndall_job {
    ty_trap trap;
    ty_arena arena; /* Lives as long as the job. */

    double settings[TY_SETTING_COUNT];
    bool clock_on, animated;
    ty_simd simd;
    ty_integrator integrator;
    TY_LIST(ty_definition) definitions;
    TY_LIST(const char *) folders;
    const char *header, *cache;

    tyndall_message_function *on_message;
    tyndall_progress_function *on_progress;
    void *message_context, *progress_context;

    ty_shelf shelf;
    ty_parsed parsed;
    ty_arena scene_arena; /* Lives as long as the scene. */
    ty_stats stats;

    char *text; /* The last error or table, from malloc(). */
    size_t text_size;
};

/* Starts the job's text afresh; the caller closes the stream. NULL if there is no memory. */
FILE *ty_job_open_text(tyndall_job *job);

/* Records an error, and returns `status`. */
tyndall_status ty_job_refuse(tyndall_job *job, tyndall_status status, const char *format, ...)
    TY_PRINTF(3, 4);

/* Calls `body` under the job's trap, and records its failure. */
tyndall_status ty_job_protect(tyndall_job *job, void (*body)(void *context), void *context);

ty_log ty_job_log(tyndall_job *job);
void ty_job_set_defaults(tyndall_job *job);
ty_animation ty_job_animation(const tyndall_job *job);
ty_render_options ty_job_render_options(tyndall_job *job);

#endif
