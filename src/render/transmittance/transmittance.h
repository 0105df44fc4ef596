/* How much of a light gets through the media to a point. Surfaces are left to visibility/. */
#ifndef TY_RENDER_TRANSMITTANCE_TRANSMITTANCE_H
#define TY_RENDER_TRANSMITTANCE_TRANSMITTANCE_H

#include "render/transmittance/optical_depth.h"

const ty_transmittance *ty_transmittance_prepare(ty_arena *arena, const ty_render_scene *scene,
                                                 const ty_media *media,
                                                 struct ty_kept_shadows *kept, size_t worker_count);

/* It lives in the persistent arena of the media thread's worker. */
ty_transmittance_thread *ty_transmittance_thread_create(const ty_transmittance *shared,
                                                        ty_media_thread *media_thread);

/* For the light with that index in the scene. Unless `layer` is 0, the containers that hold only
 * media of that layer are left out. */
ty_rgb ty_transmittance_without_layer(ty_transmittance_thread *thread, size_t light, ty_vec3 point,
                                      ty_footprint footprint, unsigned layer);

static inline ty_rgb ty_transmittance_to_point(ty_transmittance_thread *thread, size_t light,
                                               ty_vec3 point, ty_footprint footprint)
{
    return ty_transmittance_without_layer(thread, light, point, footprint, 0);
}

/* Adds one thread's times and counts to the table. */
void ty_transmittance_report(const ty_transmittance_thread *thread, ty_stats *stats);

#endif
