/* Random points on area lights. */
#ifndef TY_RENDER_SAMPLING_LIGHT_SAMPLER_H
#define TY_RENDER_SAMPLING_LIGHT_SAMPLER_H

#include "render/scene/light.h"

/* The way to one point of a light, chosen by a point of the unit square. */
ty_light_sample ty_light_sample_pick(const ty_light *light, ty_vec3 point, const double unit[2]);

#endif
