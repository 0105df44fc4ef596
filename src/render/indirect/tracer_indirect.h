/* Radiosity, subsurface scattering and photons as a tracer's indirect light. */
#ifndef TY_RENDER_INDIRECT_TRACER_INDIRECT_H
#define TY_RENDER_INDIRECT_TRACER_INDIRECT_H

#include "render/indirect/indirect.h"
#include "render/indirect/photons.h"

/* Shared by all threads. Each member is NULL if the picture has no such light. */
typedef struct ty_indirect_light {
    const ty_indirect *radiosity, *subsurface;
    const ty_photons *photons;
} ty_indirect_light;

/* The table for a worker's tracer, allocated in its persistent arena. `march_thread` is NULL unless
 * the worker marches media. */
ty_tracer_indirect ty_indirect_for_tracer(const ty_indirect_light *light, ty_worker *worker,
                                          ty_march_thread *march_thread);

#endif
