/* What the parts of the path tracer share. */
#ifndef TY_RENDER_PATH_STATE_H
#define TY_RENDER_PATH_STATE_H

#include "render/media/state.h"
#include "render/path/chance.h"
#include "render/path/majorant.h"
#include "render/path/path.h"
#include "render/path/turn.h"

/* A volume as paths see it. */
typedef struct ty_matter {
    const ty_volume *volume;
    ty_plot plot;
    ty_tone sigma_t, sigma_s, emission;
    bool diffusing;
    ty_turner turner; /* If diffusing. */

    /* The most that it emits, or scatters without dimming, where the density is 1. */
    float surplus;
} ty_matter;

struct ty_path_scene {
    const ty_media *media;
    const ty_matter *matters; /* By the volumes' numbers. */
    size_t matter_count;
    bool diffusing; /* Some matter is. */
};

typedef TY_LIST(struct ty_track) ty_tracks;

typedef struct ty_path_counts {
    size_t paths, collisions, beams, densities;
} ty_path_counts;

struct ty_paths {
    const ty_path_scene *scene;
    const ty_stage *stage;
    ty_arena *arena;
    ty_arena *scratch;      /* Rewound after each segment. */
    ty_tracer *tracer;      /* For the surfaces that paths meet. */
    ty_rng *rng;            /* That tracer's, seeded by the pixel. */
    ty_media_cursor cursor; /* Only its media and its probe. */
    ty_forest forest;

    ty_tracks flight_tracks, beam_tracks;
    TY_LIST(struct ty_offer) offers;
    TY_LIST(struct ty_walker) walkers;
    ty_path_counts counts;
};

#endif
