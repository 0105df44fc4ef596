/* What the parts of the path tracer share. */
#ifndef TY_RENDER_PATH_STATE_H
#define TY_RENDER_PATH_STATE_H

#include "medium/bounds_tree.h"
#include "render/march/state.h"
#include "render/path/phase_sampler.h"
#include "render/path/sampling.h"
#include "render/surface/tracer.h"

/* A medium as paths see it. */
typedef struct ty_path_medium {
    const ty_medium *medium;
    ty_bounds_grid plot;
    ty_rgba sigma_t, sigma_s, emission;
    bool diffusing;
    ty_phase_sampler turner; /* If diffusing. */

    /* The most that it emits, or scatters without dimming, where the density is 1. */
    float surplus;
} ty_path_medium;

/* The media, prepared for tracing. Shared by all threads. */
typedef struct ty_path_scene {
    const ty_media *media;
    const ty_path_medium *matters; /* By the media' numbers. */
    size_t matter_count;
    bool diffusing; /* Some matter is. */
} ty_path_scene;

typedef TY_LIST(struct ty_track) ty_tracks;

typedef struct ty_path_counts {
    size_t paths, collisions, beams, densities;
} ty_path_counts;

/* One thread's working state. */
typedef struct ty_paths {
    const ty_path_scene *shared;
    const ty_render_scene *scene;
    ty_arena *arena;
    ty_arena *scratch;      /* Rewound after each segment. */
    ty_tracer *tracer;      /* For the surfaces that paths meet. */
    ty_rng *rng;            /* That tracer's, seeded by the pixel. */
    ty_media_cursor cursor; /* Only its media and its probe. */
    ty_bounds_cache forest;

    ty_tracks flight_tracks, beam_tracks;
    TY_LIST(struct ty_light_candidate) offers;
    TY_LIST(struct ty_path_state) walkers;
    ty_path_counts counts;
} ty_paths;

#endif
