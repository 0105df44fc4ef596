/* Gives a job its scene. */
#include <unistd.h>

#include "api/job.h"

/* Tyndall's own includes, then those of POV-Ray as systems install them. */
static const char *const installed_folders[] = {
    TY_STDLIB_FOLDER,
    "/usr/local/share/povray-3.7/include",
    "/usr/share/povray-3.7/include",
    "/usr/share/povray/include",
};

typedef struct request {
    tyndall_job *job;
    const char *path, *text;
    size_t size;
} request;

static ty_files files_of(tyndall_job *job, const char *path)
{
    const char **folders = TY_NEW_ARRAY(&job->scene_arena, const char *,
                                        job->folders.count + TY_COUNT(installed_folders));
    size_t count = 0;
    for (size_t i = 0; i < job->folders.count; i++)
        folders[count++] = job->folders.items[i];
    for (size_t i = 0; i < TY_COUNT(installed_folders); i++)
        if (access(installed_folders[i], X_OK) == 0)
            folders[count++] = installed_folders[i];
    ty_files files = ty_job_files(job, ty_arena_format(&job->scene_arena, "%s", path));
    files.folders = (ty_path_list){.items = folders, .count = count};
    files.scene_named_in = ty_job_ini_that_named(job, path);
    return files;
}

/* The scene may have to be read again as its key frame. */
static void keep_options(tyndall_job *job, ty_parse_options options)
{
    ty_arena *arena = &job->scene_arena;
    if (options.text)
        options.text = ty_arena_copy(arena, options.text, options.text_size, 1);
    options.definitions =
        ty_arena_copy(arena, options.definitions, options.definition_count, sizeof(ty_definition));
    job->parse_options = options;
}

static void parse(void *context)
{
    const request *own = context;
    tyndall_job *job = own->job;
    double start = ty_stats_clock();
    ty_job_enter_frame(job, ty_job_animation(job).frame_number);
    ty_parse_options options = {
        .files = files_of(job, own->path),
        .text = own->text,
        .text_size = own->size,
        .header = job->header,
        .definitions = job->definitions.items,
        .definition_count = job->definitions.count,
        .version = job->settings[TYNDALL_LANGUAGE_VERSION],
        .image_width = (int)job->settings[TYNDALL_WIDTH],
        .image_height = (int)job->settings[TYNDALL_HEIGHT],
        .animation = ty_job_animation(job),
        .frame_cache = &job->frame_cache,
        .cache = job->cache,
        .threads = (size_t)job->settings[TYNDALL_THREADS],
        .log = ty_job_log(job),
        .monitor = &job->monitor,
    };
    job->parsed = ty_parse(&options);
    if (ty_job_is_animated(job))
        keep_options(job, options);
    if (job->monitor.stop & TY_STOP_CANCELLED)
        ty_fail_stopped(&job->errors);
    if (job->parsed.scene)
        ty_frame_cache_evict_unused(&job->frame_cache);
    ty_stats_add(&job->stats,
                 (ty_stat){"parse", "time", TY_STAT_SECONDS, ty_stats_clock() - start});
}

static tyndall_status replace_scene(request *own)
{
    tyndall_job *job = own->job;
    ty_job_drop_scene(job);
    tyndall_status status = ty_job_supervise(job, parse, own);
    if (status == TYNDALL_OK && !job->parsed.scene)
        return ty_job_refuse(job, TYNDALL_FAILED, "%s", job->parsed.error);
    return status;
}

tyndall_status tyndall_parse_file(tyndall_job *job, const char *path)
{
    return replace_scene(&(request){.job = job, .path = path});
}

tyndall_status tyndall_parse_text(tyndall_job *job, const char *name, const char *text, size_t size)
{
    return replace_scene(&(request){job, name, size > 0 ? text : "", size});
}
