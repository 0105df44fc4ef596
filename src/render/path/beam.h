/* What media let through of a lamp's light, by residual ratio tracking (Novak, Selle and Jarosz,
 * 2014). */
#ifndef TY_RENDER_PATH_BEAM_H
#define TY_RENDER_PATH_BEAM_H

#include "render/path/state.h"

/* What an estimate may cost. */
typedef struct ty_effort {
    float least;  /* Light that is weaker than this plays Russian roulette. */
    float probes; /* Densities read for each optical depth that the bounds leave in doubt. */
} ty_effort;

/* The way from a point to a lamp; if that has an area, to the place in it that `unit` picks. */
ty_beam ty_beam_pick(const ty_lamp *lamp, ty_vec3 point, const double unit[2]);

/* What is left of `light`, from the lamp with that index, at the start of the beam. */
ty_tone ty_beam_dim(ty_paths *paths, size_t lamp, ty_vec3 point, const ty_beam *beam, ty_tone light,
                    ty_effort effort);

#endif
