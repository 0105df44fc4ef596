/* The glow of diffusing media that reaches a point from one bundle of directions, and how far away
 * it arises. Surfaces are ignored, so that the patch serves the point's neighbours too. */
#ifndef TY_RENDER_INDIRECT_DIRECTION_BIN_H
#define TY_RENDER_INDIRECT_DIRECTION_BIN_H

#include "base/rgba.h"
#include "render/march/froxel_column.h"

enum { TY_DEPTH_QUANTILES = 7 };

/* A rectangle of directions, in the sine of the elevation and in turns of azimuth. */
typedef struct ty_solid_angle {
    double centre[2], sides[2];
} ty_solid_angle;

/* The frame's y is up. */
static inline ty_vec3 ty_solid_angle_direction(const ty_solid_angle *window, const ty_basis *frame)
{
    double up = window->centre[0], aside = sqrt(1 - up * up), turn = 2 * TY_PI * window->centre[1];
    return ty_basis_direction(frame, ty_vec(aside * cos(turn), up, aside * sin(turn)));
}

static inline double ty_solid_angle_solid_angle(const ty_solid_angle *window)
{
    return 2 * TY_PI * window->sides[0] * window->sides[1];
}

typedef struct ty_direction_bin {
    ty_rgba radiance; /* Radiance times solid angle, over pi; with its grey in the last lane. */
    ty_vec3 direction;
    float spread[2];                 /* The sides of a window that is as wide as the glow. */
    float knots[TY_DEPTH_QUANTILES]; /* The distances that divide the glow into equal parts. */
} ty_direction_bin;

static inline float ty_direction_bin_distance(const ty_direction_bin *patch)
{
    return patch->knots[TY_DEPTH_QUANTILES / 2];
}

/* The part of the glow that arises within a distance. */
float ty_direction_bin_share(const ty_direction_bin *patch, float distance);

/* A patch in the making. It starts as zeros, but for its first four members. */
typedef struct ty_direction_bin_sum {
    ty_media_cursor *cursor;
    ty_froxel_column *column;
    const ty_basis *frame;
    ty_vec3 point;
    ty_rgba radiance;
    double moments[3][2]; /* Of the directions, weighed by grey. */
    TY_LIST(struct ty_record_irradiance_step) steps;
} ty_direction_bin_sum;

/* Adds a window, by one ray. The sum grows in the worker's scratch arena. */
void ty_direction_bin_add(ty_direction_bin_sum *sum, const ty_solid_angle *window);

ty_direction_bin ty_direction_bin_finish(ty_direction_bin_sum *sum);

#endif
