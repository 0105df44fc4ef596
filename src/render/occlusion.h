/* Shadow rays from surfaces. */
#ifndef TY_RENDER_OCCLUSION_H
#define TY_RENDER_OCCLUSION_H

#include "render/flight.h"

/* A point that asks how much of a lamp it can see. */
typedef struct ty_sighting {
    const ty_contact *contact;
    const ty_inside *inside;
    const ty_lamp *lamp;
    ty_beam beam;  /* To the lamp's centre. */
    ty_tone light; /* The lamp's colour there, by which an area light judges differences. */
} ty_sighting;

/* The part of the lamp's light that gets past surfaces and fog. */
ty_tone ty_lamp_visibility(ty_tracer *tracer, const ty_sighting *sighting);

/* The beam to point (i, j) of an area light's grid, with its jitter. */
ty_beam ty_lamp_grid_beam(ty_tracer *tracer, const ty_lamp *lamp, const ty_lamp_axes *axes,
                          ty_vec3 point, const int index[2]);

#endif
