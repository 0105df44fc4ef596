/* Makes a picture: from a scene or from shards, into a buffer, a file or a shard. */
#include "api/checkpoint.h"
#include "api/encoding.h"
#include "api/key_frames.h"
#include "api/shards.h"
#include "image/glare.h"
#include "image/image.h"
#include "render/scene/light_layers.h"

typedef struct picture {
    tyndall_job *job;
    float *buffer; /* If it is NULL, the picture goes to the writer's file; with no format, as a
                      shard. */
    ty_writer writer;

    ty_render_options options;
    ty_layer_names layers;
    ty_arena arena;
    ty_canvas *canvas;
    ty_canvas *developed; /* NULL unless glare is added to `canvas` to make the file's. */
    ty_checkpoint *checkpoint;
    atomic_uint_least64_t nanoseconds_writing;
} picture;

static bool is_shard(const picture *own)
{
    return !own->buffer && !own->writer.format;
}

static void write_what_is_ready(picture *own, ty_error_context *errors)
{
    double start = ty_stats_clock();
    if (own->writer.format)
        ty_encoding_advance(&own->writer, errors);
    own->nanoseconds_writing += (uint64_t)((ty_stats_clock() - start) * 1e9);
}

static void take_film_tile(void *context, const ty_film_tile *film_tile, ty_worker *worker)
{
    picture *own = context;
    ty_canvas_store(own->canvas, film_tile);
    write_what_is_ready(own, &worker->errors);
    if (own->checkpoint)
        ty_checkpoint_tend(own->checkpoint);
}

static bool wants_area(void *context, ty_rect area)
{
    const picture *own = context;
    size_t tile = ty_canvas_tile_at(own->canvas, area);
    return !ty_canvas_has(own->canvas, tile) && (!is_shard(own) || ty_shard_owns(own->job, tile));
}

static bool wants_any(picture *own)
{
    for (size_t tile = 0; tile < own->canvas->tile_count; tile++)
        if (!ty_canvas_has(own->canvas, tile) && wants_area(own, ty_canvas_tile(own->canvas, tile)))
            return true;
    return false;
}

static ty_layout layout_of(picture *own)
{
    tyndall_job *job = own->job;
    own->options.aovs &= !own->buffer;
    ty_layout layout = ty_encoding_raw(&own->options);
    if (job->shards) {
        ty_shards_describe(job, &layout);
    } else {
        layout.working = job->parsed.scene->settings.working_gamma;
        layout.display = job->parsed.scene->settings.display;
        own->layers = ty_scene_layers(job->parsed.scene);
        layout.layers = layout.aovs ? &own->layers : NULL;
    }
    if (own->writer.format)
        layout = ty_encoding_for(job, own->writer.format, layout);
    if (!job->shards && job->checkpoint && layout.layers &&
        ty_checkpoint_lacks_layers(job, &own->arena, &layout))
        layout.layers = NULL;
    return layout;
}

/* Glare reaches a region from all of the picture, and any shard may be joined for a display. */
static bool needs_whole_picture(const picture *own, const ty_layout *layout)
{
    return layout->display.glare > 0 &&
           (own->job->shards || is_shard(own) || layout->bits != TY_FLOAT_BITS);
}

static ty_canvas *create_canvas(picture *own, const ty_layout *layout)
{
    if (!is_shard(own))
        return ty_canvas_create(&own->arena, layout);
    ty_canvas *canvas = ty_canvas_create_sparse(&own->arena, layout);
    for (size_t tile = 0; tile < canvas->tile_count; tile++)
        if (ty_shard_owns(own->job, tile))
            ty_canvas_make_room(canvas, tile);
    return canvas;
}

/* The renderer's own numbers for all of the picture, from which that layout can be developed. */
static ty_canvas *make_whole_canvas(picture *own, const ty_layout *layout)
{
    ty_rect whole = {0, 0, layout->width, layout->height};
    const ty_log log = ty_job_log(own->job);
    if (!own->job->shards && ty_rect_pixels(layout->region) < ty_rect_pixels(whole))
        ty_warn(&log, TY_NOWHERE,
                "all of the picture is rendered, since its glare reaches the rows and columns that "
                "were asked for; it is quicker with glare 0");
    own->options.region = whole;
    ty_layout raw = ty_encoding_raw(&own->options);
    raw.working = layout->working;
    raw.display = layout->display;
    return create_canvas(own, &raw);
}

static ty_canvas *make_final_canvas(picture *own, ty_layout layout)
{
    if (!own->buffer)
        return create_canvas(own, &layout);
    layout.alpha = true;
    layout = ty_encoding_linear(layout);
    ty_canvas *canvas = ty_canvas_plan(&own->arena, &layout);
    canvas->bytes = memset(own->buffer, 0, (size_t)layout.height * canvas->row_size);
    return canvas;
}

static void make_canvases(picture *own)
{
    ty_layout layout = layout_of(own);
    own->options.aovs = layout.aovs;
    own->options.layers = layout.layers;
    if (needs_whole_picture(own, &layout)) {
        own->canvas = make_whole_canvas(own, &layout);
        own->developed = is_shard(own) ? NULL : make_final_canvas(own, layout);
    } else {
        own->canvas = make_final_canvas(own, layout);
    }
    own->job->canvas = own->canvas;
    own->writer.canvas = own->developed ? own->developed : own->canvas;
}

/* A digest of this library's sources, which the build makes. */
extern const char ty_source_digest[];

/* The shards of one picture all solve the same light. */
static ty_prepass *open_prepass(picture *own)
{
    tyndall_job *job = own->job;
    if (!is_shard(own) || !job->cache || job->settings[TYNDALL_SHARD_COUNT] == 1 ||
        ty_job_is_animated(job))
        return NULL;
    ty_digest key = ty_job_picture_digest(job);
    ty_digest_bytes(&key, ty_source_digest, strlen(ty_source_digest));
    ty_digest_word(&key, job->simd);
    ty_digest_word(&key, own->options.layers != NULL);
    return ty_prepass_open(&own->arena, job->cache, key, ty_job_log(job));
}

/* A checkpoint does not hold the sun, so that is measured even if all the tiles are there. */
static void render(picture *own)
{
    tyndall_job *job = own->job;
    bool tells_of_sun = own->writer.format ? own->writer.format->aovs : is_shard(own);
    ty_sunlight *sun = tells_of_sun && ty_scene_sun(job->parsed.scene) ? &own->canvas->sun : NULL;
    if (!sun && !wants_any(own))
        return;
    own->options.prepass = open_prepass(own);
    own->options.key_frame = ty_key_frame_link_of(job);
    ty_render(&own->arena, job->parsed.scene, &own->options,
              &(ty_film){take_film_tile, wants_area, own, sun}, &job->stats);
}

static void paint(void *context)
{
    picture *own = context;
    tyndall_job *job = own->job;
    make_canvases(own);
    if (job->shards)
        ty_shards_join(job, &own->arena, own->canvas);
    else if (job->checkpoint && !own->buffer)
        own->checkpoint = ty_checkpoint_open(job, &own->arena, own->canvas);
    bool is_done = !wants_any(own);
    if (!job->shards)
        render(own);
    if (is_done)
        ty_report_progress(&job->errors, "trace", 1);
    ty_check_cancel(&job->errors);
    if (own->developed)
        ty_glare_develop(&own->arena, own->options.threads, own->canvas, own->developed);
    write_what_is_ready(own, &job->errors);
    if (is_shard(own))
        ty_shard_write(job, own->canvas, own->writer.out);
    double seconds = (double)own->nanoseconds_writing * 1e-9;
    ty_stats_add(&job->stats, (ty_stat){"write", "time", TY_STAT_SECONDS, seconds});
}

static tyndall_status check(const picture *own)
{
    tyndall_job *job = own->job;
    const ty_render_options *options = &own->options;
    if (!job->parsed.scene && (!job->shards || is_shard(own)))
        return ty_job_refuse(job, TYNDALL_INVALID, "no scene has been parsed");
    if (options->width > TY_IMAGE_MAX_PIXELS / options->height)
        return ty_job_refuse(job, TYNDALL_INVALID, "%dx%d is more than the limit of %d pixels",
                             options->width, options->height, TY_IMAGE_MAX_PIXELS);
    if (ty_rect_pixels(options->region) == 0)
        return ty_job_refuse(job, TYNDALL_INVALID,
                             "the rows and columns to render hold no pixel of a %dx%d picture",
                             options->width, options->height);
    return is_shard(own) ? tyndall_frames(job, &(tyndall_frame_range){0}) : TYNDALL_OK;
}

static tyndall_status make(picture *own)
{
    tyndall_job *job = own->job;
    own->options = ty_job_render_options(job);
    own->arena.errors = &job->errors;
    tyndall_status status = check(own);
    if (status != TYNDALL_OK)
        return status;
    ty_encoding_begin(job, &own->writer);
    status = ty_job_supervise(job, paint, own);
    if (status != TYNDALL_OK && own->checkpoint)
        ty_checkpoint_save(own->checkpoint);
    job->canvas = NULL;
    ty_prepass_release(own->options.prepass);
    ty_key_frame_tidy(job);
    ty_writer_close(&own->writer);
    ty_arena_free(&own->arena);
    return status;
}

tyndall_status tyndall_render(tyndall_job *job, float *rgba)
{
    if (!rgba)
        return ty_job_refuse(job, TYNDALL_INVALID, "there is no buffer");
    return make(&(picture){.job = job, .buffer = rgba});
}

tyndall_status tyndall_render_file(tyndall_job *job, FILE *out, tyndall_format format)
{
    if (!ty_encoding_format(format) && format != TYNDALL_FORMAT_SHARD)
        return ty_job_refuse(job, TYNDALL_INVALID, "there is no format %d", (int)format);
    return make(
        &(picture){.job = job, .writer = {.format = ty_encoding_format(format), .out = out}});
}

tyndall_status tyndall_render_png(tyndall_job *job, FILE *out)
{
    return tyndall_render_file(job, out, TYNDALL_FORMAT_PNG);
}

bool tyndall_preview(const tyndall_job *job, int width, int height, unsigned char *rgb)
{
    if (job->canvas)
        ty_canvas_preview(job->canvas, width, height, rgb);
    return job->canvas;
}
