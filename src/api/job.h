/* What stands behind the public handle. */
#ifndef TY_API_JOB_H
#define TY_API_JOB_H

#include "image/writer.h"
#include "parser/parser.h"
#include "render/render.h"
#include "tyndall.h"

enum { TY_SETTING_COUNT = TYNDALL_STOCHASTIC_SEED + 1 };

/* What a setting changes. */
typedef enum ty_setting_role { TY_OF_PICTURE, TY_OF_FILE, TY_OF_RUN } ty_setting_role;

/* What is known of the latest key frame; see key_frames.h. */
typedef struct ty_key_frame {
    ty_digest name, world;
    ty_vec3 eye;
    ty_kept_light light;

    /* Only while it is solved for another frame. */
    ty_parsed parsed;
    ty_arena work;
} ty_key_frame;

struct tyndall_job {
    ty_error_context errors;
    ty_monitor monitor;
    ty_arena arena; /* Lives as long as the job. */

    double settings[TY_SETTING_COUNT];
    bool stated[TY_SETTING_COUNT];
    size_t usual_memory; /* The limit, unless one is set. */
    ty_simd simd;
    ty_integrator integrator;
    TY_LIST(ty_definition) definitions;
    ty_path_list folders, writable, replaceable;
    const char *header, *cache, *checkpoint;
    char *checkpoints_used[2]; /* By the last render. Either may be NULL; from malloc(). */

    ty_file_uses uses;
    int last_frame; /* That was parsed. */
    TY_LIST(struct ty_claimed_input) claimed_inputs;
    TY_LIST(struct ty_open_text) open_texts;

    tyndall_message_function *on_message;
    tyndall_progress_function *on_progress;
    tyndall_pass_function *on_pass;
    tyndall_file_function *on_file;
    void *message_context, *progress_context, *pass_context, *file_context;

    ty_frame_cache frame_cache;
    ty_key_frame key_frame;
    ty_parse_options parse_options; /* Those of an animation live as long as the scene. */
    ty_parsed parsed;
    struct ty_shards *shards; /* In place of a scene. */
    const ty_canvas *canvas;  /* While a picture is being made. */
    ty_arena scene_arena;     /* Lives as long as the scene. */
    ty_stats stats;

    char *text; /* The last error or table, from malloc(). */
    size_t text_size;
};

/* Starts the job's text afresh; the caller closes the stream. NULL if there is no memory. */
FILE *ty_job_open_text(tyndall_job *job);

/* Records an error, and returns `status`. */
tyndall_status ty_job_refuse(tyndall_job *job, tyndall_status status, const char *format, ...)
    TY_PRINTF(3, 4);

/* Calls `body` under the job's error context, and records its failure. */
tyndall_status ty_job_protect(tyndall_job *job, void (*body)(void *context), void *context);

/* The same within the limits of time and memory, for the work that a scene causes. */
tyndall_status ty_job_supervise(tyndall_job *job, void (*body)(void *context), void *context);

ty_log ty_job_log(tyndall_job *job);
void ty_job_drop_scene(tyndall_job *job);

/* The rules for the files that `named_in`, a scene or an INI file, asks for. Its folders are not
 * copied, and are without the installed ones. */
ty_files ty_job_files(tyndall_job *job, const char *named_in);

/* NULL if the path was not claimed, or the user named it. */
const char *ty_job_ini_that_named(const tyndall_job *job, const char *path);

/* Before each parse. A frame that is no later than the last begins a new run, with no files used.
 */
void ty_job_enter_frame(tyndall_job *job, int frame);

ty_setting_role ty_setting_role_of(tyndall_setting setting);
bool ty_job_is_animated(const tyndall_job *job);
ty_animation ty_job_animation(const tyndall_job *job);
ty_animation ty_job_animation_at(const tyndall_job *job, double frame);
ty_render_options ty_job_render_options(tyndall_job *job);

/* What all frames and shards of a job share, and what tells one picture from any other. Files
 * store both, so they must not change between releases. */
ty_digest ty_job_digest(const tyndall_job *job);
ty_digest ty_job_picture_digest(const tyndall_job *job);

#endif
