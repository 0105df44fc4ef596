/* What the parts of the marcher share. */
#ifndef TY_RENDER_MARCH_STATE_H
#define TY_RENDER_MARCH_STATE_H

#include "render/march/light_tree.h"
#include "render/march/radiance_source.h"
#include "render/transmittance/transmittance.h"
#include "render/visibility/visibility.h"

/* Shared by all threads. */
typedef struct ty_marcher {
    const ty_render_scene *scene;
    const ty_media *media;
    const ty_transmittance *transmittance;
    ty_visibility *visibility;       /* NULL if nothing scatters. */
    const ty_light_tree *light_tree; /* May be NULL. */
    const struct ty_panel_kernels *kernels;

    /* By the media's numbers; NULL for those that scatter only once. multiscatter/ fills it in. */
    const ty_radiance_source **radiance_sources;

    /* For a picture with layers of media: one more than their number, and that of fog's. Else 0. */
    unsigned tally_count, fog_layer;

    const struct ty_screen_plan *plan; /* NULL if there is no screen cache. */
    int spacing;                       /* Pixels between its finest nodes. */
    bool uses_froxels;
    struct ty_march_thread **threads; /* By worker; NULL until used. */
} ty_marcher;

typedef struct ty_march_thread {
    const ty_marcher *marcher;
    ty_worker *worker;
    ty_arena *scratch; /* That of the media thread. */
    ty_media_thread *media_thread;
    ty_transmittance_thread *transmittance;
    ty_visibility_thread *visibility;
    struct {
        size_t marched, panels, rejected;
        double seconds;
    } counts;
} ty_march_thread;

#endif
