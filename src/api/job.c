/* A job's life, its errors and its messages. */
#include "api/job.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "api/checkpoint.h"
#include "api/key_frames.h"
#include "base/cgroup.h"
#include "base/heap.h"
#include "config.h"

const char *tyndall_version(void)
{
    return PACKAGE_VERSION;
}

static void pass_on_progress(void *context, const char *pass, double done)
{
    tyndall_job *job = context;
    if (job->on_pass)
        job->on_pass(job->pass_context, pass, done);
    if (job->on_progress && strcmp(pass, "trace") == 0 &&
        !job->on_progress(job->progress_context, done))
        tyndall_cancel(job);
}

static void pass_on_file(void *context, const char *path, bool written)
{
    const tyndall_job *job = context;
    if (job->on_file)
        job->on_file(job->file_context, path, written);
}

tyndall_job *tyndall_create(void)
{
    tyndall_job *job = calloc(1, sizeof *job);
    if (!job)
        return NULL;
    job->arena.errors = job->scene_arena.errors = &job->errors;
    job->errors.monitor = &job->monitor;
    ty_key_frame_forget(job);
    job->monitor.progress = pass_on_progress;
    job->monitor.file = pass_on_file;
    job->monitor.context = job;
    ty_cgroup_limits limits = ty_cgroup_read("");
    job->usual_memory = ty_heap_usual_limit(limits.bytes);
    job->monitor.most_processors = limits.processors;
    job->simd = ty_simd_best();
    for (int setting = 0; setting < TY_SETTING_COUNT; setting++)
        tyndall_reset(job, (tyndall_setting)setting);
    return job;
}

void ty_job_drop_scene(tyndall_job *job)
{
    ty_parsed_free(&job->parsed);
    job->parsed = (ty_parsed){0};
    job->shards = NULL;
    ty_arena_free(&job->scene_arena);
    job->stats = (ty_stats){.arena = &job->scene_arena};
}

void tyndall_destroy(tyndall_job *job)
{
    if (!job)
        return;
    ty_job_drop_scene(job);
    ty_key_frame_forget(job);
    ty_frame_cache_free(&job->frame_cache);
    ty_file_uses_free(&job->uses);
    ty_checkpoint_forget(job);
    ty_arena_free(&job->arena);
    free(job->text);
    free(job);
}

const char *tyndall_error(const tyndall_job *job)
{
    return job->text ? job->text : "tyndall: error: out of memory\n";
}

FILE *ty_job_open_text(tyndall_job *job)
{
    free(job->text);
    job->text = NULL;
    return open_memstream(&job->text, &job->text_size);
}

tyndall_status ty_job_refuse(tyndall_job *job, tyndall_status status, const char *format, ...)
{
    FILE *out = ty_job_open_text(job);
    if (out) {
        va_list arguments;
        va_start(arguments, format);
        vfprintf(out, format, arguments);
        va_end(arguments);
        fclose(out);
    }
    return status;
}

static tyndall_status record_failure(tyndall_job *job)
{
    FILE *out = ty_job_open_text(job);
    if (out) {
        ty_place_print(out, job->errors.place, "error", job->errors.reason);
        fclose(out);
    }
    return TYNDALL_FAILED;
}

tyndall_status ty_job_protect(tyndall_job *job, void (*body)(void *context), void *context)
{
    return ty_protect(&job->errors, body, context) ? TYNDALL_OK : record_failure(job);
}

tyndall_status ty_job_supervise(tyndall_job *job, void (*body)(void *context), void *context)
{
    size_t stated = (size_t)(job->settings[TYNDALL_MAX_MEMORY] * (1 << 20));
    job->monitor.most_bytes = stated > 0 ? stated : job->usual_memory;
    if (ty_supervise(&job->errors, body, context))
        return TYNDALL_OK;
    if (atomic_fetch_and(&job->monitor.stop, ~TY_STOP_CANCELLED) & TY_STOP_CANCELLED)
        return ty_job_refuse(job, TYNDALL_CANCELLED, "the work was cancelled");
    return record_failure(job);
}

void tyndall_on_message(tyndall_job *job, tyndall_message_function *function, void *context)
{
    job->on_message = function;
    job->message_context = context;
}

void tyndall_on_progress(tyndall_job *job, tyndall_progress_function *function, void *context)
{
    job->on_progress = function;
    job->progress_context = context;
}

void tyndall_on_pass(tyndall_job *job, tyndall_pass_function *function, void *context)
{
    job->on_pass = function;
    job->pass_context = context;
}

void tyndall_on_file(tyndall_job *job, tyndall_file_function *function, void *context)
{
    job->on_file = function;
    job->file_context = context;
}

void tyndall_cancel(tyndall_job *job)
{
    job->monitor.stop |= TY_STOP_CANCELLED;
}

static void pass_on(void *context, ty_severity severity, const char *text)
{
    const tyndall_job *job = context;
    job->on_message(job->message_context, severity == TY_DEBUG ? TYNDALL_DEBUG : TYNDALL_WARNING,
                    text);
}

ty_log ty_job_log(tyndall_job *job)
{
    return (ty_log){job->on_message ? pass_on : NULL, job};
}

static void print_stat(FILE *out, const ty_stat *stat, bool starts_pass)
{
    fprintf(out, "%-10s %-28s", starts_pass ? stat->pass : "", stat->name);
    switch (stat->unit) {
    case TY_STAT_SECONDS: fprintf(out, " %12.4f s\n", stat->value); break;
    case TY_STAT_COUNT: fprintf(out, " %12.0f\n", stat->value); break;
    case TY_STAT_ERROR: fprintf(out, " %12.2g\n", stat->value); break;
    case TY_STAT_BYTES: fprintf(out, " %12.2f MiB\n", stat->value / (1 << 20)); break;
    }
}

const char *tyndall_statistics(tyndall_job *job)
{
    FILE *out = ty_job_open_text(job);
    if (!out)
        return "";
    const ty_stat *rows = job->stats.rows.items;
    for (size_t i = 0; i < job->stats.rows.count; i++)
        print_stat(out, &rows[i], i == 0 || strcmp(rows[i].pass, rows[i - 1].pass) != 0);
    fclose(out);
    return job->text ? job->text : "";
}
