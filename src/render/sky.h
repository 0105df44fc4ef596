/* What a ray sees when it meets nothing: the sky sphere over the background. */
#ifndef TY_RENDER_SKY_H
#define TY_RENDER_SKY_H

#include "render/stage.h"
#include "render/tone.h"

typedef struct ty_sky ty_sky;

const ty_sky *ty_sky_prepare(ty_arena *arena, const ty_stage *stage);

/* An upper estimate of its brightest channel. */
float ty_sky_glare(const ty_scene *scene);

/* The sky with nothing behind it. */
ty_tone ty_sky_tone(const ty_sky *sky, const ty_vec3 *direction);

static inline ty_rgb ty_sky_color(const ty_sky *sky, ty_vec3 direction)
{
    return ty_tone_rgb(ty_sky_tone(sky, &direction));
}

/* The sky in a picture with alpha, where the background is one more layer. */
ty_tone ty_sky_with_alpha(const ty_sky *sky, const ty_vec3 *direction);

#endif
