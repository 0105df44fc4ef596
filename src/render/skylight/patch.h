/* The glow of diffusing media that reaches a point from one bundle of directions, and how far away
 * it arises. Surfaces are ignored, so that the patch serves the point's neighbours too. */
#ifndef TY_RENDER_SKYLIGHT_PATCH_H
#define TY_RENDER_SKYLIGHT_PATCH_H

#include "render/froxel/column.h"
#include "render/tone.h"

enum { TY_PATCH_KNOTS = 7 };

/* A rectangle of directions, in the sine of the elevation and in turns of azimuth. */
typedef struct ty_window {
    double centre[2], sides[2];
} ty_window;

/* The frame's y is up. */
static inline ty_vec3 ty_window_direction(const ty_window *window, const ty_frame *frame)
{
    double up = window->centre[0], aside = sqrt(1 - up * up), turn = 2 * TY_PI * window->centre[1];
    return ty_frame_direction(frame, ty_vec(aside * cos(turn), up, aside * sin(turn)));
}

static inline double ty_window_solid_angle(const ty_window *window)
{
    return 2 * TY_PI * window->sides[0] * window->sides[1];
}

typedef struct ty_patch {
    ty_tone glow; /* Radiance times solid angle, over pi; with its grey in the last lane. */
    ty_vec3 direction;
    float spread[2];             /* The sides of a window that is as wide as the glow. */
    float knots[TY_PATCH_KNOTS]; /* The distances that divide the glow into equal parts. */
} ty_patch;

static inline float ty_patch_distance(const ty_patch *patch)
{
    return patch->knots[TY_PATCH_KNOTS / 2];
}

/* The part of the glow that arises within a distance. */
float ty_patch_share(const ty_patch *patch, float distance);

/* A patch in the making. It starts as zeros, but for its first four members. */
typedef struct ty_patch_sum {
    ty_media_cursor *cursor;
    ty_column *column;
    const ty_frame *frame;
    ty_vec3 point;
    ty_tone glow;
    double moments[3][2]; /* Of the directions, weighed by grey. */
    TY_LIST(struct ty_glow_step) steps;
} ty_patch_sum;

/* Adds a window, by one ray. The sum grows in the worker's scratch arena. */
void ty_patch_add(ty_patch_sum *sum, const ty_window *window);

ty_patch ty_patch_finish(ty_patch_sum *sum);

#endif
