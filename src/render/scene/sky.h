/* What a ray sees when it meets nothing: the sky sphere over the background. */
#ifndef TY_RENDER_SCENE_SKY_H
#define TY_RENDER_SCENE_SKY_H

#include "base/rgba.h"
#include "render/scene/render_scene.h"

typedef struct ty_sky ty_sky;

const ty_sky *ty_sky_prepare(ty_arena *arena, const ty_render_scene *scene);

/* An upper bound on the sky's brightest channel. */
float ty_sky_max_radiance(const ty_scene *graph);

/* The radiance of the sky over an opaque background. */
ty_rgba ty_sky_radiance(const ty_sky *sky, const ty_vec3 *direction);

static inline ty_rgb ty_sky_color(const ty_sky *sky, ty_vec3 direction)
{
    return ty_rgba_rgb(ty_sky_radiance(sky, &direction));
}

/* The same for a picture with alpha, in which the background is one more transparent layer. */
ty_rgba ty_sky_with_alpha(const ty_sky *sky, const ty_vec3 *direction);

/* A sky of one layer at most. Its radiance is the layer's own light times `emission`, plus the
 * layer's transmittance times `background`. */
typedef struct ty_plain_sky {
    const ty_field *pigment; /* NULL for none. */
    ty_rgba emission, background;
} ty_plain_sky;

/* Returns false if there are more layers. */
bool ty_sky_is_plain(const ty_sky *sky, ty_plain_sky *plain);

/* ty_sky_radiance() of such a sky, where its pigment has a colour. */
ty_rgba ty_plain_sky_radiance(const ty_sky *sky, const ty_color *pigment);

#endif
