/* From the scene graph's media to prepared ones. */
#ifndef TY_MEDIUM_PREPARE_H
#define TY_MEDIUM_PREPARE_H

#include "medium/container_solid.h"
#include "medium/media.h"

typedef struct ty_media_request {
    const ty_scene *graph;
    const ty_container_instance *instances;
    size_t instance_count;
    ty_sampling_context sampling; /* A max_distance of 0 is found from the scene. */
    ty_view_width view;

    /* If above 0, many small containers are sampled together, as finely as this; see aggregate.h.
     */
    double aggregate_fineness;

    /* A forward peak of less than this 1 - g is widened to it, if light scatters more than once; a
     * table's narrowest peak is cut off. With 0, all peaks are kept. */
    float narrowest_peak;
    double halo_effort; /* It scales the number of rays in halo tables. */
    ty_simd simd;
    ty_compiler *compiler;
    const ty_log *log;
    ty_stats *stats;
} ty_media_request;

/* Media that could not show are left out, so there may be none. */
ty_media *ty_media_prepare(ty_arena *arena, const ty_media_request *request, ty_pool *pool);

#endif
