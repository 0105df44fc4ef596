/* Brings the files of the calling program under the policy of base/access.h. */
#include <errno.h>
#include <stdlib.h>

#include "api/key_frames.h"
#include "api/shards.h"
#include "base/receipts.h"

typedef struct ty_open_text {
    FILE *file;
    ty_written written;
} ty_open_text;

typedef struct ty_claimed_input {
    const char *path, *named_in;
} ty_claimed_input;

const char *ty_job_ini_that_named(const tyndall_job *job, const char *path)
{
    for (size_t i = job->claimed_inputs.count; i-- > 0;)
        if (strcmp(job->claimed_inputs.items[i].path, path) == 0)
            return job->claimed_inputs.items[i].named_in;
    return NULL;
}

ty_files ty_job_files(tyndall_job *job, const char *named_in)
{
    ty_file_uses_set_error_context(&job->uses, &job->errors);
    return (ty_files){.scene_path = named_in,
                      .folders = job->folders,
                      .writable = job->writable,
                      .replaceable = job->replaceable,
                      .sandbox = job->settings[TYNDALL_SANDBOX] != 0,
                      .uses = &job->uses};
}

void ty_job_enter_frame(tyndall_job *job, int frame)
{
    bool new_run = job->uses.parse > 0 && frame <= job->last_frame;
    job->last_frame = frame;
    if (!new_run)
        return;
    ty_key_frame_forget(job);
    ty_file_uses_free(&job->uses);
    ty_file_uses_set_error_context(&job->uses, &job->errors);
    for (size_t i = 0; i < job->claimed_inputs.count; i++)
        ty_file_uses_note_input(&job->uses, job->claimed_inputs.items[i].path, TY_READ_AS_SOURCE);
}

typedef struct claim {
    tyndall_job *job;
    const tyndall_output *output; /* For an input, only its path and `named_in` count. */
    const char *denial;
    ty_write_permit permit;
    bool append;
    FILE *file;
} claim;

static tyndall_status settle(claim *own, void (*body)(void *context))
{
    tyndall_status status = ty_job_protect(own->job, body, own);
    return status == TYNDALL_OK && own->denial
               ? ty_job_refuse(own->job, TYNDALL_DENIED, "%s", own->denial)
               : status;
}

static bool is_link_to_file(const char *path)
{
    struct stat status;
    char real[PATH_MAX];
    return ty_path_is_link(path) && realpath(path, real) && stat(real, &status) == 0 &&
           S_ISREG(status.st_mode);
}

static void claim_input(void *context)
{
    claim *own = context;
    tyndall_job *job = own->job;
    const char *path = own->output->path, *named_in = own->output->named_in;
    ty_files files = ty_job_files(job, named_in);
    /* The user who names a stranger's link has not chosen where it leads. */
    if (!named_in && files.sandbox && is_link_to_file(path))
        files.scene_path = path;
    own->denial = files.scene_path ? ty_access_deny_read(&files, path) : NULL;
    if (own->denial)
        return;
    ty_claimed_input input = {ty_arena_format(&job->arena, "%s", path),
                              named_in ? ty_arena_format(&job->arena, "%s", named_in) : NULL};
    TY_PUSH(&job->arena, job->claimed_inputs) = input;
    ty_file_uses_note_input(&job->uses, path, TY_READ_AS_SOURCE);
}

tyndall_status tyndall_claim_input(tyndall_job *job, const char *path, const char *named_in)
{
    return settle(
        &(claim){.job = job, .output = &(tyndall_output){.path = path, .named_in = named_in}},
        claim_input);
}

static void claim_output(void *context)
{
    static const ty_output_kind kinds[] = {[TYNDALL_OUTPUT_PICTURE] = TY_OUTPUT_PICTURE,
                                           [TYNDALL_OUTPUT_PROGRESS] = TY_OUTPUT_PROGRESS,
                                           [TYNDALL_OUTPUT_LOG] = TY_OUTPUT_LOG,
                                           [TYNDALL_OUTPUT_OPTIONS] = TY_OUTPUT_OPTIONS};
    claim *own = context;
    const tyndall_output *output = own->output;
    ty_files files = ty_job_files(own->job, output->named_in);
    ty_write_request request = {output->path, kinds[output->kind],
                                output->named_in ? TY_BY_INI_FILE : TY_BY_USER, output->derived};
    own->denial = ty_access_deny_write(&files, &request, &own->permit);
    if (!own->denial && !own->permit.stream && ty_shards_have_read(own->job, own->permit.real))
        own->denial = "the scene of these shards reads that file; name another with --output";
}

tyndall_status tyndall_claim_output(tyndall_job *job, const tyndall_output *output)
{
    if ((unsigned)output->kind > TYNDALL_OUTPUT_OPTIONS)
        return ty_job_refuse(job, TYNDALL_INVALID, "there is no kind of output %d",
                             (int)output->kind);
    return settle(&(claim){.job = job, .output = output}, claim_output);
}

static void open_text(void *context)
{
    claim *own = context;
    tyndall_job *job = own->job;
    claim_output(own);
    if (own->denial)
        return;
    const ty_log log = ty_job_log(job);
    const char *real = ty_arena_format(&job->arena, "%s", own->permit.real);
    TY_PUSH(&job->arena, job->open_texts) = (ty_open_text){.written = {real, -1}};
    ty_open_text *text = TY_END(job->open_texts) - 1;
    int *receipt = own->permit.keep_receipt ? &text->written.receipt : NULL;
    own->file = text->file =
        ty_files_open_text(&own->permit, own->append, receipt, &log, TY_NOWHERE);
    own->denial = own->file ? NULL : strerror(errno);
    job->open_texts.count -= !own->file || !receipt;
}

tyndall_status tyndall_open_text(tyndall_job *job, const tyndall_output *output, bool append,
                                 FILE **file)
{
    claim own = {.job = job, .output = output, .append = append};
    tyndall_status status =
        output->kind == TYNDALL_OUTPUT_LOG || output->kind == TYNDALL_OUTPUT_OPTIONS
            ? settle(&own, open_text)
            : ty_job_refuse(job, TYNDALL_INVALID, "only a log or an INI file is text");
    *file = own.file;
    return status;
}

tyndall_status tyndall_close_text(tyndall_job *job, FILE *file)
{
    ty_written written = {0};
    for (size_t i = 0; i < job->open_texts.count && !written.real; i++)
        if (job->open_texts.items[i].file == file) {
            written = job->open_texts.items[i].written;
            job->open_texts.items[i] = job->open_texts.items[--job->open_texts.count];
        }
    int error = ferror(file) ? EIO : 0;
    error = fclose(file) != 0 ? errno : error;
    if (written.real)
        ty_receipt_finish(written.real, written.receipt);
    return error ? ty_job_refuse(job, TYNDALL_DENIED, "%s", strerror(error)) : TYNDALL_OK;
}
