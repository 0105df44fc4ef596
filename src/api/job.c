/* A job's life, its errors and its messages. */
#include "api/job.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "config.h"

const char *tyndall_version(void)
{
    return PACKAGE_VERSION;
}

tyndall_job *tyndall_create(void)
{
    tyndall_job *job = calloc(1, sizeof *job);
    if (!job)
        return NULL;
    job->arena.trap = job->scene_arena.trap = &job->trap;
    ty_job_set_defaults(job);
    return job;
}

void tyndall_destroy(tyndall_job *job)
{
    if (!job)
        return;
    ty_parsed_free(&job->parsed);
    ty_shelf_free(&job->shelf);
    ty_arena_free(&job->scene_arena);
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

tyndall_status ty_job_protect(tyndall_job *job, void (*body)(void *context), void *context)
{
    if (ty_protect(&job->trap, body, context))
        return TYNDALL_OK;
    FILE *out = ty_job_open_text(job);
    if (out) {
        ty_place_print(out, job->trap.place, "error", job->trap.reason);
        fclose(out);
    }
    return TYNDALL_FAILED;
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
