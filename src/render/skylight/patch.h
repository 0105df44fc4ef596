/* The glow of diffusing media that reaches a point from one bundle of directions, and how far away
 * it arises. Surfaces are ignored, so that the patch serves the point's neighbours too. */
#ifndef TY_RENDER_SKYLIGHT_PATCH_H
#define TY_RENDER_SKYLIGHT_PATCH_H

#include "render/froxel/column.h"
#include "render/tone.h"

enum { TY_PATCH_KNOTS = 7 };

typedef struct ty_patch {
    ty_tone glow; /* Radiance times solid angle, over pi; with its grey in the last lane. */
    ty_vec3 direction;
    float spread;                /* The angle of a cone that is as wide as the glow. */
    float knots[TY_PATCH_KNOTS]; /* The distances that divide the glow into equal parts. */
} ty_patch;

static inline float ty_patch_distance(const ty_patch *patch)
{
    return patch->knots[TY_PATCH_KNOTS / 2];
}

/* The part of the glow that arises within a distance. */
float ty_patch_share(const ty_patch *patch, float distance);

/* A patch in the making. It starts as zeros, but for the cursor and the column. */
typedef struct ty_patch_sum {
    ty_media_cursor *cursor;
    ty_column *column;
    ty_tone glow;
    ty_vec3 lean; /* The sum of the directions, by grey. */
    TY_LIST(struct ty_glow_step) steps;
} ty_patch_sum;

/* Adds a ray that stands for a solid angle. The sum grows in the worker's scratch arena. */
void ty_patch_add(ty_patch_sum *sum, ty_ray ray, double solid_angle);

ty_patch ty_patch_finish(ty_patch_sum *sum);

#endif
