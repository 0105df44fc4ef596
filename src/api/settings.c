/* What a caller may set, and within which limits. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "api/job.h"

#define NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_0123456789"

enum { MAX_SIDE = 100000, MAX_THREADS = 1024, MAX_SAMPLES = 1 << 30, MAX_FRAME = 1000000000 };

typedef struct limits {
    double initial, low, high; /* The initial value is allowed too. */
    bool whole;
} limits;

static const limits setting_limits[TY_SETTING_COUNT] = {
    [TYNDALL_WIDTH] = {800, 1, MAX_SIDE, true},
    [TYNDALL_HEIGHT] = {600, 1, MAX_SIDE, true},
    [TYNDALL_TOLERANCE] = {0.004, 1e-6, 1, false},
    [TYNDALL_THREADS] = {0, 1, MAX_THREADS, true},
    [TYNDALL_BITS] = {8, 8, 16, true},
    [TYNDALL_ALPHA] = {0, 0, 1, true},
    [TYNDALL_FILE_GAMMA] = {0, 0.01, 100, false},
    [TYNDALL_ANTIALIAS] = {0, 0, 1, true},
    [TYNDALL_ANTIALIAS_METHOD] = {1, 1, 2, true},
    [TYNDALL_ANTIALIAS_DEPTH] = {3, 1, TY_ANTIALIAS_MAX_DEPTH, true},
    [TYNDALL_ANTIALIAS_THRESHOLD] = {0.3, 0, 1000, false},
    [TYNDALL_ANTIALIAS_GAMMA] = {2.5, 0.01, 100, false},
    [TYNDALL_JITTER] = {1, 0, 1, true},
    [TYNDALL_JITTER_AMOUNT] = {1, -1000, 1000, false},
    [TYNDALL_CLOCK] = {0, -FLT_MAX, FLT_MAX, false},
    [TYNDALL_LANGUAGE_VERSION] = {0, 1, 3.7, false},
    [TYNDALL_SAMPLES] = {256, 1, MAX_SAMPLES, true},
    [TYNDALL_INITIAL_FRAME] = {1, 0, MAX_FRAME, true},
    [TYNDALL_FINAL_FRAME] = {0, 0, MAX_FRAME, true},
    [TYNDALL_INITIAL_CLOCK] = {0, -FLT_MAX, FLT_MAX, false},
    [TYNDALL_FINAL_CLOCK] = {1, -FLT_MAX, FLT_MAX, false},
    [TYNDALL_CYCLIC] = {0, 0, 1, true},
    [TYNDALL_FRAME] = {0, 0, MAX_FRAME, true},
};

void ty_job_set_defaults(tyndall_job *job)
{
    for (size_t i = 0; i < TY_SETTING_COUNT; i++)
        job->settings[i] = setting_limits[i].initial;
    job->simd = ty_simd_best();
}

tyndall_status tyndall_set(tyndall_job *job, tyndall_setting setting, double value)
{
    if ((unsigned)setting >= TY_SETTING_COUNT)
        return ty_job_refuse(job, TYNDALL_INVALID, "there is no setting %d", (int)setting);
    const limits *allowed = &setting_limits[setting];
    value = allowed->whole ? floor(value) : value;
    if (setting == TYNDALL_BITS && value != 8 && value != 16)
        return ty_job_refuse(job, TYNDALL_INVALID, "the value must be 8 or 16");
    if (!(value >= allowed->low && value <= allowed->high) && value != allowed->initial)
        return ty_job_refuse(job, TYNDALL_INVALID, "the value must be from %g to %g", allowed->low,
                             allowed->high);
    job->settings[setting] = value;
    job->clock_on |= setting == TYNDALL_CLOCK;
    job->animated |= setting == TYNDALL_INITIAL_FRAME || setting == TYNDALL_FINAL_FRAME;
    return TYNDALL_OK;
}

tyndall_status tyndall_set_simd(tyndall_job *job, const char *name)
{
    for (ty_simd simd = 0; simd < TY_SIMD_COUNT; simd++) {
        if (strcmp(name, ty_simd_name(simd)) != 0)
            continue;
        if (!ty_simd_available(simd))
            return ty_job_refuse(job, TYNDALL_INVALID, "this processor has no %s", name);
        job->simd = simd;
        return TYNDALL_OK;
    }
    return ty_job_refuse(job, TYNDALL_INVALID, "the value must be none, avx2, avx512 or neon");
}

tyndall_status tyndall_set_integrator(tyndall_job *job, const char *name)
{
    static const char *const names[] = {[TY_INTEGRATOR_ADAPTIVE] = "adaptive",
                                        [TY_INTEGRATOR_FROXEL] = "froxel",
                                        [TY_INTEGRATOR_PATH] = "path"};
    for (size_t i = 0; i < TY_COUNT(names); i++)
        if (strcmp(name, names[i]) == 0) {
            job->integrator = (ty_integrator)i;
            return TYNDALL_OK;
        }
    return ty_job_refuse(job, TYNDALL_INVALID, "the value must be adaptive, froxel or path");
}

typedef struct addition {
    tyndall_job *job;
    const char *text;
    double value;
    const char **slot;
} addition;

static void add_definition(void *context)
{
    const addition *own = context;
    ty_arena *arena = &own->job->arena;
    ty_definition definition = {ty_arena_format(arena, "%s", own->text), own->value};
    TY_PUSH(arena, own->job->definitions) = definition;
}

tyndall_status tyndall_define(tyndall_job *job, const char *name, double value)
{
    if (!*name || (*name >= '0' && *name <= '9') || name[strspn(name, NAME_CHARACTERS)])
        return ty_job_refuse(job, TYNDALL_INVALID, "'%s' is not an identifier", name);
    if (!isfinite(value))
        return ty_job_refuse(job, TYNDALL_INVALID, "the value must be finite");
    return ty_job_protect(job, add_definition,
                          &(addition){.job = job, .text = name, .value = value});
}

static void add_folder(void *context)
{
    const addition *own = context;
    const char *path = ty_arena_format(&own->job->arena, "%s", own->text);
    TY_PUSH(&own->job->arena, own->job->folders) = path;
}

tyndall_status tyndall_add_include_folder(tyndall_job *job, const char *path)
{
    return ty_job_protect(job, add_folder, &(addition){.job = job, .text = path});
}

static void set_text(void *context)
{
    const addition *own = context;
    *own->slot = own->text ? ty_arena_format(&own->job->arena, "%s", own->text) : NULL;
}

tyndall_status tyndall_set_header(tyndall_job *job, const char *path)
{
    return ty_job_protect(job, set_text,
                          &(addition){.job = job, .text = path, .slot = &job->header});
}

tyndall_status tyndall_set_cache(tyndall_job *job, const char *path)
{
    return ty_job_protect(job, set_text,
                          &(addition){.job = job, .text = path, .slot = &job->cache});
}

/* POV-Ray's clocks have single precision. */
ty_animation ty_job_animation(const tyndall_job *job)
{
    const double *settings = job->settings;
    if (!job->animated)
        return (ty_animation){.clock_on = job->clock_on, .clock = (float)settings[TYNDALL_CLOCK]};
    double initial = settings[TYNDALL_INITIAL_FRAME],
           frame = fmax(settings[TYNDALL_FRAME], initial);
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

static ty_antialias antialias_of(const double *settings)
{
    ty_antialias_method method =
        settings[TYNDALL_ANTIALIAS_METHOD] == 1 ? TY_ANTIALIAS_GRID : TY_ANTIALIAS_RECURSIVE;
    return (ty_antialias){
        .method = settings[TYNDALL_ANTIALIAS] != 0 ? method : TY_ANTIALIAS_OFF,
        .depth = (int)settings[TYNDALL_ANTIALIAS_DEPTH],
        .threshold = settings[TYNDALL_ANTIALIAS_THRESHOLD],
        .gamma = settings[TYNDALL_ANTIALIAS_GAMMA],
        .jitter = settings[TYNDALL_JITTER] * fmax(settings[TYNDALL_JITTER_AMOUNT], 0),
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
    options.tolerance = settings[TYNDALL_TOLERANCE];
    options.antialias = antialias_of(settings);
    options.alpha = settings[TYNDALL_ALPHA] != 0;
    options.log = ty_job_log(job);
    return options;
}
