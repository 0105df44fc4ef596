/* What a ray sees when it meets nothing: the sky sphere over the background. */
#ifndef TY_RENDER_SKY_H
#define TY_RENDER_SKY_H

#include "render/stage.h"

/* What comes back along a ray. */
typedef struct ty_radiance {
    ty_rgb rgb;
    float clear; /* How much of whatever lies behind the picture shows through: 1 - alpha. */
} ty_radiance;

typedef struct ty_sky ty_sky;

const ty_sky *ty_sky_prepare(ty_arena *arena, const ty_stage *stage);

/* An upper estimate of its brightest channel. */
float ty_sky_glare(const ty_scene *scene);

/* The sky with nothing behind it. */
ty_rgb ty_sky_color(const ty_sky *sky, ty_vec3 direction);

/* The sky in a picture with alpha, where the background is one more layer. */
ty_radiance ty_sky_with_alpha(const ty_sky *sky, ty_vec3 direction);

#endif
