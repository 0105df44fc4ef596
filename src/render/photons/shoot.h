/* Follows one shot from its lamp, by way of its target, wherever it goes. */
#ifndef TY_RENDER_PHOTONS_SHOOT_H
#define TY_RENDER_PHOTONS_SHOOT_H

#include "render/flight.h"
#include "render/photons/beams.h"
#include "render/photons/map.h"

/* What some shots have left behind, in the arena of their tracer. */
typedef struct ty_volley {
    TY_LIST(ty_photon) photons;
    TY_LIST(ty_streak) streaks;
} ty_volley;

typedef struct ty_shooting {
    const ty_box *targets;
    size_t target_count;
    const ty_spacing *spacing;
    bool streaks; /* Whether to note them. */
} ty_shooting;

/* The tracer must be `unlit`, and has media if the stage has. */
void ty_shoot(ty_tracer *tracer, const ty_shooting *shooting, const ty_shot *shot,
              ty_volley *volley);

#endif
