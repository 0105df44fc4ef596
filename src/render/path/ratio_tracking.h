/* What media let through of a light's light, by residual ratio tracking (Novak, Selle and Jarosz,
 * 2014). */
#ifndef TY_RENDER_PATH_RATIO_TRACKING_H
#define TY_RENDER_PATH_RATIO_TRACKING_H

#include "render/path/state.h"

/* What an estimate may cost. */
typedef struct ty_ray_budget {
    float least;  /* Light that is weaker than this plays Russian roulette. */
    float probes; /* Densities read for each optical depth that the bounds leave in doubt. */
} ty_ray_budget;

/* The way from a point to a light; if that has an area, to the place in it that `unit` picks. */
ty_light_sample ty_light_sample_pick(const ty_light *light, ty_vec3 point, const double unit[2]);

/* What is left of `light`, from the light with that index, at the start of the beam. */
ty_rgba ty_ratio_track(ty_paths *paths, size_t index, ty_vec3 point, const ty_light_sample *beam,
                       ty_rgba radiance, ty_ray_budget effort);

/* The transmittance from a light to a point on a surface. More paths buy a better estimate. */
ty_rgb ty_paths_transmittance(ty_paths *paths, size_t index, ty_vec3 point, int path_count);

#endif
