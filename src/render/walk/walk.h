/* Random walks through the volumes and off the scene's real surfaces, a stream of them at a time.
 * They find the same light as the path tracer's, many times sooner.
 *
 * Each step draws its random numbers afresh from the walk's seed. So a walk through a scene that
 * has changed a little keeps its course, and frames share their noise. */
#ifndef TY_RENDER_WALK_WALK_H
#define TY_RENDER_WALK_WALK_H

#include "render/walk/walker.h"

#define ty_walks_run TY_KERNEL(ty_walks_run)

/* A walk from a medium finds what a unit of scattering sends to the eye, but for light that comes
 * straight from the lights. One from a surface finds the radiance of multiply scattering media
 * along its first ray. A score is black if it is not finite. */
void ty_walks_run(ty_walker *walker, const ty_walk_start *starts, size_t count,
                  ty_walk_score *scores);

#endif
