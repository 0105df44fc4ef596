/* Joins the renderer to the PNG writer. */
#include <stdatomic.h>
#include <string.h>

#include "api/job.h"
#include "image/image.h"
#include "image/png_write.h"
#include "scene/scene.h"

typedef struct picture {
    tyndall_job *job;
    ty_render_options options;
    ty_arena arena;
    FILE *out;
    ty_png_writer *writer;
    atomic_uint_least64_t nanoseconds_compressing;
    atomic_bool unwritable;
    bool complete;
} picture;

static void take_tile(void *context, ty_rect area, const ty_pixel *pixels, ty_worker *worker)
{
    (void)worker;
    const picture *own = context;
    size_t width = (size_t)(area.right - area.left);
    for (int y = area.top; y < area.bottom; y++, pixels += width)
        ty_png_store(own->writer, (size_t)area.left, (size_t)y, pixels, width);
}

static void take_band(void *context, ty_rect area, ty_worker *worker)
{
    (void)worker;
    picture *own = context;
    double start = ty_stats_clock();
    if (!ty_png_finish_rows(own->writer, (size_t)area.top, (size_t)area.bottom))
        own->unwritable = true;
    own->nanoseconds_compressing += (uint64_t)((ty_stats_clock() - start) * 1e9);
}

static bool report_progress(void *context, size_t tiles_done, size_t tile_count)
{
    const picture *own = context;
    const tyndall_job *job = own->job;
    if (own->unwritable)
        return false;
    return !job->on_progress ||
           job->on_progress(job->progress_context, (double)tiles_done / (double)tile_count);
}

static ty_png_format format_of(const picture *own)
{
    const tyndall_job *job = own->job;
    double gamma = job->settings[TYNDALL_FILE_GAMMA];
    return (ty_png_format){
        .width = (size_t)own->options.width,
        .height = (size_t)own->options.height,
        .bits = (unsigned)job->settings[TYNDALL_BITS],
        .alpha = own->options.alpha,
        .working = job->parsed.scene->settings.working_gamma,
        .file = gamma > 0 ? ty_transfer_power(gamma) : ty_transfer_srgb(),
    };
}

static void render(void *context)
{
    picture *own = context;
    tyndall_job *job = own->job;
    ty_png_format format = format_of(own);
    own->writer = ty_png_open(&own->arena, own->out, &format);
    ty_film film = {take_tile, take_band, report_progress, own};
    own->complete = ty_render(&own->arena, job->parsed.scene, &own->options, &film, &job->stats);
    double seconds = (double)own->nanoseconds_compressing * 1e-9;
    ty_stats_add(&job->stats, (ty_stat){"write", "time", TY_STAT_SECONDS, seconds});
}

static tyndall_status close_picture(picture *own, tyndall_status status)
{
    const char *fault = own->writer ? ty_png_close(own->writer) : NULL;
    if (status == TYNDALL_OK && fault)
        status = ty_job_refuse(own->job, TYNDALL_FAILED,
                               "tyndall: error: cannot write the picture: %s\n", fault);
    if (status == TYNDALL_OK && !own->complete)
        status = ty_job_refuse(own->job, TYNDALL_CANCELLED, "the render was cancelled");
    ty_arena_free(&own->arena);
    return status;
}

tyndall_status tyndall_render_png(tyndall_job *job, FILE *out)
{
    picture own = {.job = job,
                   .options = ty_job_render_options(job),
                   .arena = {.trap = &job->trap},
                   .out = out};
    if (!job->parsed.scene)
        return ty_job_refuse(job, TYNDALL_INVALID, "no scene has been parsed");
    if (own.options.width > TY_IMAGE_MAX_PIXELS / own.options.height)
        return ty_job_refuse(job, TYNDALL_INVALID, "%dx%d is more than the limit of %d pixels",
                             own.options.width, own.options.height, TY_IMAGE_MAX_PIXELS);
    return close_picture(&own, ty_job_protect(job, render, &own));
}
