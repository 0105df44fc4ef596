/* Follows one shot from its light, by way of its target, wherever it goes. */
#ifndef TY_RENDER_INDIRECT_PHOTON_TRACING_H
#define TY_RENDER_INDIRECT_PHOTON_TRACING_H

#include "render/indirect/beam_grid.h"
#include "render/indirect/photon_map.h"
#include "render/surface/tracer.h"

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

/* One thread's state. */
typedef struct ty_photon_tracer {
    ty_tracer *tracer;       /* In the mode TY_TRACE_UNLIT. */
    ty_media_cursor *cursor; /* NULL if the scene has no media. */
} ty_photon_tracer;

void ty_photon_trace(const ty_photon_tracer *thread, const ty_shooting *shooting,
                     const ty_photon_ray *shot, ty_photon_batch *volley);

#endif
