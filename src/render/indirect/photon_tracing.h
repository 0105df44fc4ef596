/* Traces one photon from its light to its target, and on through reflections and refractions. */
#ifndef TY_RENDER_INDIRECT_PHOTON_TRACING_H
#define TY_RENDER_INDIRECT_PHOTON_TRACING_H

#include "render/indirect/beam_grid.h"
#include "render/indirect/photon_map.h"
#include "render/surface/tracer.h"

/* The photons and beams that a batch of rays has stored, in its tracer's arena. */
typedef struct ty_photon_batch {
    TY_LIST(ty_photon) photons;
    TY_LIST(ty_photon_beam) beams;
} ty_photon_batch;

/* What all the photons of a picture share. */
typedef struct ty_photon_pass {
    const ty_box *targets;
    bool keeps_beams; /* Whether to store photon beams. */
} ty_photon_pass;

/* One thread's state. */
typedef struct ty_photon_tracer {
    ty_tracer *tracer;             /* In the mode TY_TRACE_UNLIT. */
    ty_march_thread *march_thread; /* NULL if the scene has no media. */
} ty_photon_tracer;

void ty_photon_trace(const ty_photon_tracer *thread, const ty_photon_pass *pass,
                     const ty_photon_ray *emitted, ty_photon_batch *batch);

#endif
