/* Tyndall: renders scenes in POV-Ray's language, and above all their skies, clouds and fog.
 *
 *     tyndall_job *job = tyndall_create();
 *     tyndall_set(job, TYNDALL_WIDTH, 1280);
 *     if (tyndall_parse_file(job, "sky.pov") || tyndall_render_png(job, out))
 *         fputs(tyndall_error(job), stderr);
 *     tyndall_destroy(job);
 *
 * The library never prints and never ends the process. Jobs share nothing; each may be used by one
 * thread at a time, which needs 4 MiB of stack, or 8 for a scene nested to the limits. Strings are
 * copied. Later releases only add to this header. */
#ifndef TYNDALL_H
#define TYNDALL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tyndall_job tyndall_job;

typedef enum tyndall_status {
    TYNDALL_OK,
    TYNDALL_FAILED,    /* A fault in the scene or a file, or no more memory. */
    TYNDALL_INVALID,   /* An argument is out of range, or the call is out of order. */
    TYNDALL_CANCELLED, /* By tyndall_cancel(), or by the progress function. */
    TYNDALL_DENIED     /* Only from the functions for a program's own files, below. */
} tyndall_status;

/* Such as "1.2.3". */
const char *tyndall_version(void);

/* Returns NULL if there is no memory. */
tyndall_job *tyndall_create(void);
void tyndall_destroy(tyndall_job *job);

/* Why the last call did not return TYNDALL_OK. After TYNDALL_FAILED this is whole lines, with the
 * place in the scene if there is one; otherwise it is a phrase. It lasts until the next call. */
const char *tyndall_error(const tyndall_job *job);

/* Each setting, with its default. Counts are rounded down; a switch is 0 or 1. A scene sees the
 * size, the clock and the version as they are when it is parsed. */
typedef enum tyndall_setting {
    TYNDALL_WIDTH,               /* 800 pixels */
    TYNDALL_HEIGHT,              /* 600 pixels */
    TYNDALL_TOLERANCE,           /* 0.004: the error that media aim for */
    TYNDALL_THREADS,             /* 0: one for each processor */
    TYNDALL_BITS,                /* 8, or 16 a channel; 32 makes OpenEXR hold floats, not halves */
    TYNDALL_ALPHA,               /* 0: no alpha channel */
    TYNDALL_FILE_GAMMA,          /* 0: the sRGB curve; else a power, or a TYNDALL_GAMMA_ constant */
    TYNDALL_ANTIALIAS,           /* 0: off */
    TYNDALL_ANTIALIAS_METHOD,    /* 1: a grid; 2 is recursive, and 3 stochastic */
    TYNDALL_ANTIALIAS_DEPTH,     /* 3 */
    TYNDALL_ANTIALIAS_THRESHOLD, /* 0.3 */
    TYNDALL_ANTIALIAS_GAMMA,     /* 2.5 */
    TYNDALL_JITTER,              /* 1: on */
    TYNDALL_JITTER_AMOUNT,       /* 1 */
    TYNDALL_CLOCK,               /* 0; setting it also turns clock_on on */
    TYNDALL_LANGUAGE_VERSION,    /* none stated */
    TYNDALL_SAMPLES,             /* 256 paths for each pixel, for the path tracer */

    /* Setting either of the next two makes an animation, whose clock follows from its frame. Set
     * the frame, parse and render for each: a job keeps files, tables and simulations between them,
     * and the light of a world in which only the camera moves.
     */
    TYNDALL_INITIAL_FRAME, /* 1 */
    TYNDALL_FINAL_FRAME,   /* 0; the initial frame if that is later */
    TYNDALL_INITIAL_CLOCK, /* 0 */
    TYNDALL_FINAL_CLOCK,   /* 1 */
    TYNDALL_CYCLIC,        /* 0; 1 leaves the final clock to the frame after the last */
    TYNDALL_FRAME,         /* 0; the initial frame if that is later */
    TYNDALL_SUBSET_START,  /* 0; these three only change tyndall_frames() */
    TYNDALL_SUBSET_END,    /* the final frame; either may be a fraction between 0 and 1 */
    TYNDALL_FRAME_STEP,    /* 1 */

    /* The part to render, in pixels counted from 1, or as fractions. The rest is left black. */
    TYNDALL_START_COLUMN, /* 0 */
    TYNDALL_END_COLUMN,   /* 1, which is the last */
    TYNDALL_START_ROW,    /* 0 */
    TYNDALL_END_ROW,      /* 1 */

    TYNDALL_QUALITY,       /* 9: POV-Ray's levels, from 0 */
    TYNDALL_LAYERS,        /* 0; 1 adds layers for compositing to OpenEXR */
    TYNDALL_GREY,          /* 0: colour */
    TYNDALL_DITHER,        /* 0: off */
    TYNDALL_DITHER_METHOD, /* 1: noise; 2 to 4 are the sides of Bayer matrices */
    TYNDALL_JPEG_QUALITY,  /* 85 */

    /* For TYNDALL_FORMAT_SHARD. A picture is shared out in tiles, an animation in whole frames. */
    TYNDALL_SHARD,       /* 1, the first */
    TYNDALL_SHARD_COUNT, /* 1 */

    TYNDALL_CONTINUE,           /* 0; 1 takes finished tiles from the checkpoint */
    TYNDALL_CHECKPOINT_SECONDS, /* 60 between saves */

    TYNDALL_MAX_MEMORY, /* 0: most of the machine's; else MiB */
    TYNDALL_TIME_LIMIT, /* 0: none; else seconds from when it is set, after which all work fails */
    TYNDALL_SANDBOX, /* 0; with 1 a scene writes nothing, and reads only its folder and the include
                        folders */

    /* For anti-aliasing by method 3. */
    TYNDALL_ANTIALIAS_CONFIDENCE, /* 0.9 */
    TYNDALL_STOCHASTIC_SEED       /* 0 */
} tyndall_setting;

enum { TYNDALL_GAMMA_BT709 = -1, TYNDALL_GAMMA_BT2020 = -2 };

tyndall_status tyndall_set(tyndall_job *job, tyndall_setting setting, double value);

/* Makes a setting as if it had never been set. */
void tyndall_reset(tyndall_job *job, tyndall_setting setting);

/* NaN if there is no such setting. */
double tyndall_get(const tyndall_job *job, tyndall_setting setting);

/* The frames that the settings ask for: none if `last` is less than `first`, which may befall a
 * shard. `digits` is the width of a frame's number in a file's name, or 0 for a still picture. */
typedef struct tyndall_frame_range {
    int first, last, step, digits;
} tyndall_frame_range;

tyndall_status tyndall_frames(tyndall_job *job, tyndall_frame_range *range);

/* Forces an instruction set: "none", "avx2", "avx512" or "neon". The default is the widest that
 * the processor has. */
tyndall_status tyndall_set_simd(tyndall_job *job, const char *name);

/* Chooses how media are integrated: "adaptive", which is the default; "froxel", a preview;
 * "path", the unbiased reference; or "povray", which samples them as POV-Ray does. */
tyndall_status tyndall_set_integrator(tyndall_job *job, const char *name);

/* Declares a float before the scene is read. */
tyndall_status tyndall_define(tyndall_job *job, const char *name, double value);

/* Adds a folder in which files are sought, after those added earlier and before the installed
 * standard includes. */
tyndall_status tyndall_add_include_folder(tyndall_job *job, const char *path);

/* Lets the scene write under a folder, as it may under its own and the current one: it may make
 * files, and replace the scratch files of earlier runs. */
tyndall_status tyndall_allow_writing(tyndall_job *job, const char *folder);

/* Also lets it replace that file, or those under that folder, whatever they hold. */
tyndall_status tyndall_allow_replacing(tyndall_job *job, const char *path);

/* Names a file to be included before the scene; NULL for none. */
tyndall_status tyndall_set_header(tyndall_job *job, const char *path);

/* Names the folder in which simulations, and the multiple scattering that a picture's shards share,
 * are kept between runs; it is made when it is needed. NULL, the default, keeps none. */
tyndall_status tyndall_set_cache(tyndall_job *job, const char *path);

/* Names the file in which tyndall_render_file() saves finished tiles: by time, and when it is
 * cancelled or fails. If anything but this picture's checkpoint is there, that is left
 * alone, and the name gains a suffix. NULL, the default, keeps none. */
tyndall_status tyndall_set_checkpoint(tyndall_job *job, const char *path);

/* Removes the checkpoint of the last render, and no other. Call it once the picture is safe. */
void tyndall_remove_checkpoint(tyndall_job *job);

typedef enum tyndall_message_kind {
    TYNDALL_DEBUG,  /* The scene's #debug text, verbatim. */
    TYNDALL_WARNING /* Whole lines. */
} tyndall_message_kind;

/* These may be called on any thread. Progress and passes come one call at a time, and run from 0
 * to 1. Progress is that of the last pass, "trace"; returning false cancels the render. Other
 * passes, of parsing too, may start again. A file is named before the scene seeks or writes it. */
typedef void tyndall_message_function(void *context, tyndall_message_kind kind, const char *text);
typedef bool tyndall_progress_function(void *context, double done);
typedef void tyndall_pass_function(void *context, const char *pass, double done);
typedef void tyndall_file_function(void *context, const char *path, bool written);

void tyndall_on_message(tyndall_job *job, tyndall_message_function *function, void *context);
void tyndall_on_progress(tyndall_job *job, tyndall_progress_function *function, void *context);
void tyndall_on_pass(tyndall_job *job, tyndall_pass_function *function, void *context);
void tyndall_on_file(tyndall_job *job, tyndall_file_function *function, void *context);

/* Stops the parse or render in progress, or else the next. Any thread or signal handler may call.
 */
void tyndall_cancel(tyndall_job *job);

/* For a progress or pass function: scales the picture so far to `width` x `height` x 3 bytes of
 * sRGB. Returns false if none is being made. */
bool tyndall_preview(const tyndall_job *job, int width, int height, unsigned char *rgb);

/* Both replace the job's scene. `name` stands for the text in messages. */
tyndall_status tyndall_parse_file(tyndall_job *job, const char *path);
tyndall_status tyndall_parse_text(tyndall_job *job, const char *name, const char *text,
                                  size_t size);

/* Text that is the same whenever the scene, the files that it read, the frame and the settings of
 * the picture are. It lasts until the next call. */
const char *tyndall_fingerprint(tyndall_job *job);

/* Renders the scene into width x height x 4 floats, from the top row down: linear red, green and
 * blue, multiplied by alpha, and alpha. The light is exposed, but neither tone mapped nor clipped.
 */
tyndall_status tyndall_render(tyndall_job *job, float *rgba);

typedef enum tyndall_format {
    TYNDALL_FORMAT_PNG,
    TYNDALL_FORMAT_JPEG,
    TYNDALL_FORMAT_PPM,
    TYNDALL_FORMAT_TARGA,
    TYNDALL_FORMAT_TARGA_RLE,
    TYNDALL_FORMAT_BMP,
    TYNDALL_FORMAT_HDR,
    TYNDALL_FORMAT_EXR,
    TYNDALL_FORMAT_SHARD /* For an animation, put its frames one after another in one file. */
} tyndall_format;

/* Both render the scene and write it to `out`, which is flushed and left open. */
tyndall_status tyndall_render_file(tyndall_job *job, FILE *out, tyndall_format format);
tyndall_status tyndall_render_png(tyndall_job *job, FILE *out);

/* Replaces the job's scene by shards, if they are all the parts of one job, and takes over that
 * job's settings. Of its own it keeps those that only concern the file, such as the bits.
 * Rendering then joins the shards. */
tyndall_status tyndall_open_shards(tyndall_job *job, const char *const *paths, size_t count);

/* A program's own files can come under the rules that hold for a scene's, so that no output
 * replaces an input or a user's other work. A job remembers what was read and claimed until it
 * parses a frame that is no later than the last. After TYNDALL_DENIED, the error is the reason. */

typedef enum tyndall_output_kind {
    TYNDALL_OUTPUT_PICTURE,  /* Or a shard. */
    TYNDALL_OUTPUT_PROGRESS, /* The .progress file of an animation. */
    TYNDALL_OUTPUT_LOG,
    TYNDALL_OUTPUT_OPTIONS /* An INI file. */
} tyndall_output_kind;

typedef struct tyndall_output {
    const char *path;
    tyndall_output_kind kind;
    const char *named_in; /* The INI file that asks for it, or NULL if the user does. */
    bool derived;         /* The name was not spelt out: it is a default, or a frame's. */
} tyndall_output;

/* Asks whether a file or folder may be read, and keeps outputs off it for the life of the job. */
tyndall_status tyndall_claim_input(tyndall_job *job, const char *path, const char *named_in);

/* Asks whether a file may be written, and changes none. Ask again after the parse, which shows what
 * the scene reads. */
tyndall_status tyndall_claim_output(tyndall_job *job, const tyndall_output *output);

/* Claims and opens a log or an INI file. Close it with the second, which is TYNDALL_DENIED if any
 * of the text was lost. */
tyndall_status tyndall_open_text(tyndall_job *job, const tyndall_output *output, bool append,
                                 FILE **file);
tyndall_status tyndall_close_text(tyndall_job *job, FILE *file);

/* Over the channels of two pictures in sRGB, from 0 to 1. Alpha counts if either has it. */
typedef struct tyndall_difference {
    double rms, max;
    size_t pixels, differing_pixels;
} tyndall_difference;

/* Unless `out` is NULL, also writes the difference there, multiplied by `gain`. */
tyndall_status tyndall_compare(tyndall_job *job, const char *first, const char *second,
                               tyndall_difference *result, FILE *out, tyndall_format format,
                               double gain);

/* A table, for people to read, of the time and work spent since the last parse began. It lasts
 * until the next call. */
const char *tyndall_statistics(tyndall_job *job);

/* Lorenz-Mie theory. The job lends its memory and its error; its scene is left alone.
 *
 * Both solvers also fill a table of `angles` rows, at even steps of the scattering angle from 0
 * (forwards) to 180 degrees. With no angles the table may be NULL. */

typedef struct tyndall_efficiencies {
    double extinction, scattering; /* Cross sections over pi radius^2. */
    double g;                      /* The mean cosine of the scattering angle. */
} tyndall_efficiencies;

/* One sphere of index n + ik, at one wavelength: x is 2 pi radius / wavelength. A row of the table
 * holds |S1|^2 and |S2|^2. */
tyndall_status tyndall_mie_sphere(tyndall_job *job, double x, double n, double k,
                                  tyndall_efficiencies *result, size_t angles,
                                  double (*intensities)[2]);

/* As in the scene language's `particles`. It needs a preset or a radius; the rest may be zero. */
typedef struct tyndall_particles {
    const char *preset;
    double radius; /* The median, in metres; 0 for the preset's. */
    double spread; /* The standard deviation of the radius's logarithm. */
    double n, k;   /* Both 0 for the preset's substance, or else for water. */
} tyndall_particles;

typedef struct tyndall_cross_sections {
    double radius;
    double extinction[3], scattering[3]; /* Square metres for the mean particle, in linear sRGB. */
    double g;                            /* In luminance. */
} tyndall_cross_sections;

/* Particles in daylight. A row of the table holds the phase function that is rendered, per
 * steradian, in red, green and blue. */
tyndall_status tyndall_mie_particles(tyndall_job *job, const tyndall_particles *particles,
                                     tyndall_cross_sections *result, size_t angles,
                                     double (*phase)[3]);

/* The presets' names, from 0 on; NULL after the last. */
const char *tyndall_mie_preset(size_t number);

#ifdef __cplusplus
}
#endif

#endif
