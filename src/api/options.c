/* From a job's settings to its frames, and to the options of the parser and the renderer. */
#include <math.h>

#include "api/job.h"

bool ty_job_is_animated(const tyndall_job *job)
{
    return job->stated[TYNDALL_INITIAL_FRAME] || job->stated[TYNDALL_FINAL_FRAME];
}

/* POV-Ray's clocks have single precision. */
ty_animation ty_job_animation_at(const tyndall_job *job, double frame)
{
    const double *settings = job->settings;
    if (!ty_job_is_animated(job))
        return (ty_animation){.clock_on = job->stated[TYNDALL_CLOCK],
                              .clock = (float)settings[TYNDALL_CLOCK]};
    double initial = settings[TYNDALL_INITIAL_FRAME];
    frame = fmax(frame, initial);
    double final = fmax(settings[TYNDALL_FINAL_FRAME], initial) + settings[TYNDALL_CYCLIC];
    double from = (float)settings[TYNDALL_INITIAL_CLOCK], to = (float)settings[TYNDALL_FINAL_CLOCK];
    double delta = final > initial ? (to - from) / (final - initial) : 0;
    return (ty_animation){.clock_on = true,
                          .clock = (float)(from + (frame - initial) * delta),
                          .clock_delta = (float)delta,
                          .initial_clock = from,
                          .final_clock = to,
                          .frame_number = (int)frame,
                          .initial_frame = (int)initial,
                          .final_frame = (int) final};
}

ty_animation ty_job_animation(const tyndall_job *job)
{
    return ty_job_animation_at(job, job->settings[TYNDALL_FRAME]);
}

/* A value between 0 and 1 is a part of the whole animation. */
static int frame_at(double value, int initial, int final)
{
    if (value > 0 && value < 1)
        value = initial - 1 + floor(value * (final - initial + 1) + 1e-9);
    return (int)fmax(value, initial);
}

static void keep_shard(tyndall_frame_range *range, int64_t shard, int64_t shards)
{
    int64_t count = (range->last - range->first) / range->step + 1;
    range->last = (int)(range->first + (shard * count / shards - 1) * range->step);
    range->first += (int)((shard - 1) * count / shards * range->step);
}

tyndall_status tyndall_frames(tyndall_job *job, tyndall_frame_range *range)
{
    const double *settings = job->settings;
    int shard = (int)settings[TYNDALL_SHARD], shards = (int)settings[TYNDALL_SHARD_COUNT];
    *range = (tyndall_frame_range){.step = 1};
    if (shard > shards)
        return ty_job_refuse(job, TYNDALL_INVALID, "there is no part %d of %d", shard, shards);
    if (!ty_job_is_animated(job))
        return TYNDALL_OK;
    int initial = (int)settings[TYNDALL_INITIAL_FRAME];
    int final = (int)fmax(settings[TYNDALL_FINAL_FRAME], initial);
    *range = (tyndall_frame_range){
        .first = frame_at(settings[TYNDALL_SUBSET_START], initial, final),
        .last = frame_at(fmin(settings[TYNDALL_SUBSET_END], final), initial, final),
        .step = (int)fmax(settings[TYNDALL_FRAME_STEP], 1),
        .digits = snprintf(NULL, 0, "%d", final + (int)settings[TYNDALL_CYCLIC])};
    if (range->first > range->last)
        return ty_job_refuse(job, TYNDALL_INVALID,
                             "the subset starts at frame %d, after its end at %d", range->first,
                             range->last);
    keep_shard(range, shard, shards);
    return TYNDALL_OK;
}

/* As in POV-Ray, 1 is the first pixel as a start, but the whole side as an end. */
static int start_of(double value, int side)
{
    return (int)(value < 1 ? value * side : value - 1);
}

static int end_of(double value, int side)
{
    return (int)fmin(value <= 1 ? value * side : value, side);
}

static ty_antialias antialias_of(const double *settings)
{
    ty_antialias_method method = (ty_antialias_method)settings[TYNDALL_ANTIALIAS_METHOD];
    return (ty_antialias){
        .method = settings[TYNDALL_ANTIALIAS] != 0 ? method : TY_ANTIALIAS_OFF,
        .depth = (int)settings[TYNDALL_ANTIALIAS_DEPTH],
        .threshold = settings[TYNDALL_ANTIALIAS_THRESHOLD],
        .gamma = settings[TYNDALL_ANTIALIAS_GAMMA],
        .jitter = settings[TYNDALL_JITTER] * fmax(settings[TYNDALL_JITTER_AMOUNT], 0),
        .confidence = settings[TYNDALL_ANTIALIAS_CONFIDENCE],
        .seed = (uint64_t)(int64_t)settings[TYNDALL_STOCHASTIC_SEED],
    };
}

ty_render_options ty_job_render_options(tyndall_job *job)
{
    const double *settings = job->settings;
    ty_render_options options = ty_render_defaults();
    options.width = (int)settings[TYNDALL_WIDTH];
    options.height = (int)settings[TYNDALL_HEIGHT];
    options.threads = (size_t)settings[TYNDALL_THREADS];
    options.simd = job->simd;
    options.integrator = job->integrator;
    options.samples = (int)settings[TYNDALL_SAMPLES];
    options.is_frame = ty_job_animation(job).clock_on;
    options.tolerance = settings[TYNDALL_TOLERANCE];
    options.antialias = antialias_of(settings);
    options.alpha = settings[TYNDALL_ALPHA] != 0;
    options.aovs = settings[TYNDALL_LAYERS] != 0;
    options.quality = (int)settings[TYNDALL_QUALITY];
    options.region = (ty_rect){start_of(settings[TYNDALL_START_COLUMN], options.width),
                               start_of(settings[TYNDALL_START_ROW], options.height),
                               end_of(settings[TYNDALL_END_COLUMN], options.width),
                               end_of(settings[TYNDALL_END_ROW], options.height)};
    options.log = ty_job_log(job);
    return options;
}
