/* Fog and rainbows along a stretch of ray, whose length may be infinite. */
#ifndef TY_RENDER_ATMOSPHERE_H
#define TY_RENDER_ATMOSPHERE_H

#include "base/random.h"
#include "render/media/media.h"
#include "scene/scene.h"

/* All the scene's fogs together. */
ty_veil ty_fog_veil(const ty_scene *scene, const ty_ray *ray, double length);

/* The mean of the scene's rainbows that the ray passes through. */
ty_veil ty_rainbow_veil(const ty_scene *scene, ty_vec3 direction, double length, ty_rng *rng);

#endif
