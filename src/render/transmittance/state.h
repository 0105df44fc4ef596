/* The state that the files of this folder share. */
#ifndef TY_RENDER_TRANSMITTANCE_STATE_H
#define TY_RENDER_TRANSMITTANCE_STATE_H

#include "medium/media.h"
#include "render/scene/render_scene.h"
#include "render/transmittance/media_light.h"

/* The optical depth beyond which a light is not followed. */
#define TY_OPAQUE_DEPTH 11.f

/* Shared by all threads. */
typedef struct ty_transmittance {
    const ty_render_scene *scene;
    const ty_media *media;
    const ty_media_light *media_lights; /* In the order of the scene's lights. */

    /* The containers that cast shadows. All the aggregated ones count as one, which holds the
     * medium `aggregate`; that is NULL if there are none. */
    const ty_container **casters;
    ty_bvh caster_bvh;
    const ty_medium *aggregate;

    struct ty_page_table *pages;
    double finest_cell; /* Of a deep shadow map, in pixels. */
    const struct ty_transmittance_kernels *kernels;
    const struct ty_shadow_page_kernels *page_kernels;
} ty_transmittance;

typedef struct ty_transmittance_thread {
    const ty_transmittance *shared;
    ty_media_thread *media_thread;
    ty_arena *scratch; /* That of the media thread. */
    struct ty_page_table_thread *pages;
    struct {
        size_t points, lookups, pages, page_samples, page_bytes;
        double page_seconds;
    } counts;
} ty_transmittance_thread;

#endif
