/* Tyndall: renders scenes in POV-Ray's language, and above all their skies, clouds and fog.
 *
 *     tyndall_job *job = tyndall_create();
 *     tyndall_set(job, TYNDALL_WIDTH, 1280);
 *     if (tyndall_parse_file(job, "sky.pov") || tyndall_render_png(job, out))
 *         fputs(tyndall_error(job), stderr);
 *     tyndall_destroy(job);
 *
 * The library never prints and never ends the process. Jobs share nothing; each may be used by one
 * thread at a time, which needs 4 MiB of stack. Strings are copied. Later releases only add to
 * this header. */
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
    TYNDALL_FAILED,   /* A fault in the scene or a file, or no more memory. */
    TYNDALL_INVALID,  /* An argument is out of range, or the call is out of order. */
    TYNDALL_CANCELLED /* The progress function asked to stop. */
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
    TYNDALL_BITS,                /* 8, or 16 a channel */
    TYNDALL_ALPHA,               /* 0: no alpha channel */
    TYNDALL_FILE_GAMMA,          /* 0: the sRGB curve */
    TYNDALL_ANTIALIAS,           /* 0: off */
    TYNDALL_ANTIALIAS_METHOD,    /* 1: a grid; 2 is recursive */
    TYNDALL_ANTIALIAS_DEPTH,     /* 3 */
    TYNDALL_ANTIALIAS_THRESHOLD, /* 0.3 */
    TYNDALL_ANTIALIAS_GAMMA,     /* 2.5 */
    TYNDALL_JITTER,              /* 1: on */
    TYNDALL_JITTER_AMOUNT,       /* 1 */
    TYNDALL_CLOCK,               /* 0; setting it also turns clock_on on */
    TYNDALL_LANGUAGE_VERSION,    /* none stated */
    TYNDALL_SAMPLES,             /* 256 paths for each pixel, for the path tracer */

    /* Setting either of the next two makes an animation, whose clock follows from its frame. Set
     * the frame, parse and render for each: a job keeps files, tables and simulations between them.
     */
    TYNDALL_INITIAL_FRAME, /* 1 */
    TYNDALL_FINAL_FRAME,   /* 0; the initial frame if that is later */
    TYNDALL_INITIAL_CLOCK, /* 0 */
    TYNDALL_FINAL_CLOCK,   /* 1 */
    TYNDALL_CYCLIC,        /* 0; 1 leaves the final clock to the frame after the last */
    TYNDALL_FRAME          /* 0; the initial frame if that is later */
} tyndall_setting;

tyndall_status tyndall_set(tyndall_job *job, tyndall_setting setting, double value);

/* Forces an instruction set: "none", "avx2", "avx512" or "neon". The default is the widest that
 * the processor has. */
tyndall_status tyndall_set_simd(tyndall_job *job, const char *name);

/* Chooses how media are integrated: "adaptive", which is the default; "froxel", a preview; or
 * "path", the unbiased reference. */
tyndall_status tyndall_set_integrator(tyndall_job *job, const char *name);

/* Declares a float before the scene is read. */
tyndall_status tyndall_define(tyndall_job *job, const char *name, double value);

/* Adds a folder in which files are sought, after those added earlier and before the installed
 * standard includes. */
tyndall_status tyndall_add_include_folder(tyndall_job *job, const char *path);

/* Names a file to be included before the scene; NULL for none. */
tyndall_status tyndall_set_header(tyndall_job *job, const char *path);

/* Names the folder in which simulations are kept between runs; it is made when it is needed. NULL,
 * the default, keeps none. */
tyndall_status tyndall_set_cache(tyndall_job *job, const char *path);

typedef enum tyndall_message_kind {
    TYNDALL_DEBUG,  /* The scene's #debug text, verbatim. */
    TYNDALL_WARNING /* Whole lines. */
} tyndall_message_kind;

/* Both kinds of function may be called on any thread. Progress runs from 0 to 1, one call at a
 * time; returning false cancels the render. */
typedef void tyndall_message_function(void *context, tyndall_message_kind kind, const char *text);
typedef bool tyndall_progress_function(void *context, double done);

void tyndall_on_message(tyndall_job *job, tyndall_message_function *function, void *context);
void tyndall_on_progress(tyndall_job *job, tyndall_progress_function *function, void *context);

/* Both replace the job's scene. `name` stands for the text in messages. */
tyndall_status tyndall_parse_file(tyndall_job *job, const char *path);
tyndall_status tyndall_parse_text(tyndall_job *job, const char *name, const char *text,
                                  size_t size);

/* Renders the scene and writes it to `out`, which is flushed and left open. */
tyndall_status tyndall_render_png(tyndall_job *job, FILE *out);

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
