/* Analytic fog, which veils the camera's rays and their offspring in closed form, and dims no
 * light.
 *
 * Media in it are right too: each part of them is seen through the haze before it. Their veil then
 * holds that, and the veil of the whole segment's haze lies behind it. */
#ifndef TY_RENDER_SCENE_ANALYTIC_FOG_H
#define TY_RENDER_SCENE_ANALYTIC_FOG_H

#include "render/scene/segment.h"
#include "scene/scene.h"

/* Of the segment up to a distance, which may be infinite. */
ty_segment_radiance ty_analytic_fog_radiance(const ty_scene *graph, const ty_segment *segment,
                                             double distance);

/* Media change a segment's veil from `before` to `after` over a stretch of it. Returns the glow of
 * `after`, as the haze leaves it. */
ty_rgb ty_analytic_fog_over(const ty_scene *graph, const ty_segment *segment, ty_range along,
                            const ty_segment_radiance *before, const ty_segment_radiance *after);

static inline bool ty_analytic_fog_applies(const ty_scene *graph, ty_ray_type sight)
{
    return graph->analytic_fogs.count > 0 && sight == TY_RAY_CAMERA;
}

#endif
