/* Random walks through the volumes and off the scene's real surfaces. They find the same light as
 * the path tracer's, many times sooner.
 *
 * Each step draws its random numbers afresh from the walk's seed. So a walk through a scene that
 * has changed a little keeps its course, and frames share their noise. */
#ifndef TY_RENDER_WALK_WALK_H
#define TY_RENDER_WALK_WALK_H

#include "render/walk/walk_score.h"
#include "render/walk/walk_start.h"
#include "render/walk/walker.h"

/* What a unit of scattering sends to the eye, but for light that comes straight from the lights. */
ty_walk_score ty_walk_from_medium(ty_walker *walker, const ty_walk_start *start);

/* The first ray of a walk from a surface, and its weight for a white, diffuse one. */
typedef struct ty_first_ray {
    ty_ray ray;
    float weight;
} ty_first_ray;

ty_first_ray ty_walk_first_ray(const ty_walker *walker, const ty_walk_start *start);

/* The radiance of multiply scattering media that comes along that ray. */
ty_walk_score ty_walk_from_surface(ty_walker *walker, const ty_walk_start *start,
                                   const ty_ray *ray);

#endif
