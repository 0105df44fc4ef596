/* POV-Ray's fog and rainbows along a ray, up to a length that may be infinite. */
#ifndef TY_RENDER_SCENE_FOG_H
#define TY_RENDER_SCENE_FOG_H

#include "base/random.h"
#include "render/scene/segment.h"
#include "scene/scene.h"

/* All the scene's fogs together. */
ty_segment_radiance ty_fog_radiance(const ty_scene *graph, const ty_ray *ray, double length);

/* The mean of the scene's rainbows that the ray passes through. */
ty_segment_radiance ty_rainbow_radiance(const ty_scene *graph, ty_vec3 direction, double length,
                                        ty_rng *rng);

#endif
