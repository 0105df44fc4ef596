/* The light that one panel of a ray adds and takes, and how far that may be wrong. */
#ifndef TY_RENDER_MARCH_PANEL_H
#define TY_RENDER_MARCH_PANEL_H

#include "medium/iterator.h"
#include "render/march/light_segment.h"
#include "render/multiscatter/radiance_cache.h"
#include "render/transmittance/optical_depth.h"

/* A ray on its way from front to back. */
typedef struct ty_march {
    ty_media_cursor *cursor;
    const ty_segment *segment;
    ty_medium_iterators active; /* Those that the next panel may touch. */
    ty_light_segments light_segments;
    ty_ray_type sight;
    ty_segment_radiance integral; /* Of the panels so far, */
    ty_rgb peak;                  /* and the depth of their peaks. */
    ty_rgb nudged;       /* For froxels: the radiance of what those peaks turn towards the eye. */
    const ty_rule *rule; /* For the next one. */
    float budget; /* The error that one panel may have, on the scale of stored pixel values. */
} ty_march;

typedef struct ty_panel {
    ty_segment_radiance
        integral; /* Of the ray up to the panel's end; not set if it is over the budget. */
    ty_rgb peak;  /* Its own depth of peaks. */
    float excess; /* The error over the budget. */
    float rate;   /* The most that the pixel changes for each unit of length at the panel's end. */
} ty_panel;

/* Built for each instruction set. */
typedef struct ty_media_kernels {
    ty_panel (*integrate)(const ty_march *march, ty_range along);
    __typeof__(TY_KERNEL(ty_depth_of_panel)) *depth;
    __typeof__(TY_KERNEL(ty_transmittance_to_point)) *transmittance;
    __typeof__(TY_KERNEL(ty_radiance_cache_read)) *ambient;
} ty_media_kernels;

TY_DECLARE_KERNELS(ty_media_kernels, ty_media_kernels);

/* About the slope of the sRGB curve at a linear value: what an error there counts for. */
TY_INLINE ty_float8 ty_sensitivity(ty_float8 value)
{
    return 0.5f / ty_float8_sqrt(ty_float8_abs(value) + 0.004f);
}

/* Whether an error at a linear value counts for less than `limit`, by the same slope. */
static inline bool ty_is_unnoticed(float error, float value, float limit)
{
    return error * error <= 4 * limit * limit * (fabsf(value) + 0.004f);
}

#endif
