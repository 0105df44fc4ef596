#include "render/march/query.h"

/* A ray that lights something else is one of many that are averaged. So it has this many times the
 * tolerance, stands for a cone of this angle, and reads shadows this many times more blurred. */
static const double indirect_tolerance = 8, indirect_spread = 0.03, indirect_blur = 16;

/* In footprints. Finer steps would resolve more along the ray than the pixels do across it. */
static const double shortest_camera_step = 1.5;

ty_march_query ty_camera_query(const ty_marcher *marcher, const ty_segment *segment)
{
    double tolerance = marcher->media->sampling.tolerance;
    return (ty_march_query){segment,
                            TY_RAY_CAMERA,
                            tolerance / ty_clamp(sqrtf(segment->weight), 0.1, 1),
                            TY_PIXEL_FOOTPRINT,
                            TY_PIXEL_FOOTPRINT,
                            .shortest_step = marcher->uses_froxels ? 1 : shortest_camera_step,
                            .in_fog = true};
}

ty_march_query ty_indirect_query(const ty_marcher *marcher, const ty_segment *segment,
                                 ty_ray_type type)
{
    return (ty_march_query){segment, type, marcher->media->sampling.tolerance * indirect_tolerance,
                            .footprint = {.scale = indirect_blur / 4, .spread = indirect_spread},
                            .shadow_footprint = {.scale = indirect_blur}};
}
