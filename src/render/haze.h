/* Analytic fog, which veils the camera's rays and their offspring in closed form, and dims no
 * light.
 *
 * Media in it are right too: each part of them is seen through the haze before it. Their veil then
 * holds that, and the veil of the whole segment's haze lies behind it. */
#ifndef TY_RENDER_HAZE_H
#define TY_RENDER_HAZE_H

#include "render/media/media.h"
#include "scene/scene.h"

/* Of the segment up to a distance, which may be infinite. */
ty_veil ty_haze_veil(const ty_scene *scene, const ty_segment *segment, double distance);

/* Media change a segment's veil from `before` to `after` over a stretch of it. Returns the glow of
 * `after`, as the haze leaves it. */
ty_rgb ty_haze_over(const ty_scene *scene, const ty_segment *segment, ty_range along,
                    const ty_veil *before, const ty_veil *after);

static inline bool ty_haze_veils(const ty_scene *scene, ty_sight sight)
{
    return scene->hazes.count > 0 && sight == TY_SIGHT_DIRECT;
}

#endif
