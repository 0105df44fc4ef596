/* The radiance of multiple-scattering media that reaches a point from one range of directions, and
 * the distances at which it arises. Surfaces are ignored, so that nearby points can share the
 * bin. */
#ifndef TY_RENDER_INDIRECT_DIRECTION_BIN_H
#define TY_RENDER_INDIRECT_DIRECTION_BIN_H

#include "base/rgba.h"
#include "render/march/march.h"
#include "render/multiscatter/grid_mapping.h"

enum { TY_DEPTH_QUANTILES = 7 };

/* A rectangle of directions, in the sine of the elevation and in turns of azimuth. */
typedef struct ty_solid_angle {
    double centre[2], sides[2];
} ty_solid_angle;

/* The frame's y is up. */
static inline ty_vec3 ty_solid_angle_direction(const ty_solid_angle *solid_angle,
                                               const ty_basis *frame)
{
    double up = solid_angle->centre[0], aside = sqrt(1 - up * up),
           turn = 2 * TY_PI * solid_angle->centre[1];
    return ty_basis_direction(frame, ty_vec(aside * cos(turn), up, aside * sin(turn)));
}

static inline double ty_solid_angle_steradians(const ty_solid_angle *solid_angle)
{
    return 2 * TY_PI * solid_angle->sides[0] * solid_angle->sides[1];
}

typedef struct ty_direction_bin {
    ty_rgba radiance; /* Radiance times solid angle, over pi; with its grey in the last lane. */
    ty_vec3 direction;
    float spread[2]; /* The sides of a uniform rectangle with the same variance. */
    float depth_quantiles[TY_DEPTH_QUANTILES]; /* They divide the radiance into equal parts. */
} ty_direction_bin;

static inline float ty_direction_bin_distance(const ty_direction_bin *bin)
{
    return bin->depth_quantiles[TY_DEPTH_QUANTILES / 2];
}

/* The fraction of the radiance that arises within a distance. */
float ty_direction_bin_fraction(const ty_direction_bin *bin, float distance);

/* Accumulates a bin. All but its first four members start as zero. */
typedef struct ty_direction_bin_sum {
    ty_march_thread *march_thread;
    ty_froxel_column *column;
    const ty_basis *frame;
    ty_vec3 point;
    ty_rgba radiance;
    double moments[3][2]; /* Of the directions, weighted by grey. */
    TY_LIST(struct ty_radiance_step) steps;
} ty_direction_bin_sum;

/* Adds a solid angle, sampled by one ray. The sum grows in the worker's scratch arena. */
void ty_direction_bin_add(ty_direction_bin_sum *sum, const ty_solid_angle *solid_angle);

ty_direction_bin ty_direction_bin_finish(ty_direction_bin_sum *sum);

#endif
