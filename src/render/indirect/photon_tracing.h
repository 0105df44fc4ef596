/* Follows one shot from its light, by way of its target, wherever it goes. */
#ifndef TY_RENDER_INDIRECT_PHOTON_TRACING_H
#define TY_RENDER_INDIRECT_PHOTON_TRACING_H

#include "render/indirect/beam_grid.h"
#include "render/indirect/photon_map.h"
#include "render/surface/ray_state.h"

/* What some shots have left behind, in the arena of their tracer. */
typedef struct ty_photon_batch {
    TY_LIST(ty_photon) photons;
    TY_LIST(ty_photon_beam) streaks;
} ty_photon_batch;

typedef struct ty_shooting {
    const ty_box *targets;
    size_t target_count;
    const ty_spacing *spacing;
    bool streaks; /* Whether to note them. */
} ty_shooting;

/* The tracer must be `unlit`, and has media if the scene has. */
void ty_photon_trace(ty_tracer *tracer, const ty_shooting *shooting, const ty_photon_ray *shot,
                     ty_photon_batch *volley);

#endif
