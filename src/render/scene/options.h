/* The options of one render. */
#ifndef TY_RENDER_SCENE_OPTIONS_H
#define TY_RENDER_SCENE_OPTIONS_H

#include "base/diagnostics.h"
#include "base/prepass.h"
#include "base/simd.h"
#include "image/layers.h"
#include "render/scene/key_frame.h"

/* The error that media aim for unless the user asks for another. Step sizes and grid resolutions
 * are stated for this tolerance, and scale with the ratio to it. */
#define TY_DEFAULT_TOLERANCE 0.004

/* The lowest of POV-Ray's quality levels at which each feature is rendered. */
enum {
    TY_QUALITY_LIGHTS = 2,
    TY_QUALITY_SHADOWS = 4,
    TY_QUALITY_AREA_LIGHTS = 5,
    TY_QUALITY_PATTERNS = 6,    /* Also what lies behind clear surfaces. */
    TY_QUALITY_REFLECTIONS = 8, /* Also bump mapping. */
    TY_QUALITY_FULL = 9
};

typedef enum ty_antialias_method {
    TY_ANTIALIAS_OFF,
    TY_ANTIALIAS_GRID,      /* Sampling_Method=1 */
    TY_ANTIALIAS_RECURSIVE, /* Sampling_Method=2 */
    TY_ANTIALIAS_STOCHASTIC /* Sampling_Method=3 */
} ty_antialias_method;

enum { TY_ANTIALIAS_MAX_DEPTH = 9 };

typedef struct ty_antialias {
    ty_antialias_method method;
    int depth; /* From 1 to TY_ANTIALIAS_MAX_DEPTH. */
    double threshold, gamma;
    double jitter;     /* Jitter_Amount, or 0 for none. */
    double confidence; /* This and the seed are for method 3. */
    uint64_t seed;
} ty_antialias;

typedef enum ty_integrator {
    TY_INTEGRATOR_ADAPTIVE,
    TY_INTEGRATOR_FROXEL,
    TY_INTEGRATOR_PATH,
    TY_INTEGRATOR_POVRAY
} ty_integrator;

typedef struct ty_render_options {
    int width, height;
    ty_rect region; /* The part to render, within the picture; all zero for the whole. */
    size_t threads; /* 0 for one on each processor. */
    ty_simd simd;
    ty_integrator integrator;
    double tolerance; /* The error that media aim for. */
    int samples;      /* The path tracer's paths per pixel. */
    ty_antialias antialias;
    int quality;
    bool alpha;
    bool is_frame; /* The picture is one of an animation. */
    ty_key_frame_link key_frame;

    /* As in ty_layout. The names must be those of ty_scene_layers(). */
    bool aovs;
    const ty_layer_names *layers;

    unsigned unlit;      /* A bit for each ty_light_layer that is left out of the picture. */
    ty_prepass *prepass; /* May be NULL. It is closed before the first pixel. */
    ty_log log;
} ty_render_options;

/* POV-Ray's defaults, the best instruction set, and a silent log. */
ty_render_options ty_render_defaults(void);

#endif
