/* Finds where media start to attenuate a light that has no media_attenuation.
 *
 * POV-Ray attenuates a shadow ray piece by piece between surfaces, and leaves out the last piece.
 * So a container that holds such a light attenuates it only beyond the first container boundary or
 * transparent surface. */
#ifndef TY_RENDER_TRANSMITTANCE_ATTENUATION_START_H
#define TY_RENDER_TRANSMITTANCE_ATTENUATION_START_H

#include "medium/media.h"
#include "render/scene/render_scene.h"

/* The distance to that boundary along a ray that leaves the light, but at most `reach`. */
double ty_attenuation_start(const ty_render_scene *scene, ty_media_thread *thread,
                            const ty_ray *ray, double reach);

#endif
