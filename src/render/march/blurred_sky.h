/* The sky sphere and background, blurred as by the forward peak of a phase function. Stars and
 * other small things vanish from it, while their light is kept. */
#ifndef TY_RENDER_MARCH_BLURRED_SKY_H
#define TY_RENDER_MARCH_BLURRED_SKY_H

#include "render/scene/render_scene.h"

typedef struct ty_blurred_sky ty_blurred_sky;

const ty_blurred_sky *ty_blurred_sky_make(ty_arena *arena, const ty_render_scene *scene);

ty_rgb ty_blurred_sky_at(const ty_blurred_sky *sky, ty_vec3 direction);

#endif
