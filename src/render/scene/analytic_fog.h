/* Analytic fog: height fog, linear fog and water, in closed form. It acts on camera rays and their
 * secondary rays, even within solids, and attenuates no light source. */
#ifndef TY_RENDER_SCENE_ANALYTIC_FOG_H
#define TY_RENDER_SCENE_ANALYTIC_FOG_H

#include "render/scene/segment.h"
#include "scene/scene.h"

/* The fog along the segment up to a distance, which may be infinite. */
ty_segment_radiance ty_analytic_fog_radiance(const ty_scene *graph, const ty_segment *segment,
                                             double distance);

#endif
