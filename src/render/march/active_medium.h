/* One medium on the ray that is being marched. */
#ifndef TY_RENDER_MARCH_ACTIVE_MEDIUM_H
#define TY_RENDER_MARCH_ACTIVE_MEDIUM_H

#include "medium/iterator.h"
#include "render/march/query.h"

typedef struct ty_active_medium {
    /* At the nodes of the last panel: the density times the panel's length, and a bit for each node
     * at which it is more than negligible, and at which it scatters. */
    ty_float8 density[3];
    unsigned filled, scattering;

    ty_medium_iterator iterator;
    const ty_radiance_source *radiance_source; /* May be NULL. */
    ty_ray_ratios *ratios;                     /* Its ratios; NULL until they are needed. */
    bool gives_light;                          /* For this type of ray. */

    /* Panels may cross its walls. It is then sampled along its own interval, and projected onto
     * their nodes. A faint one is sampled at its own steps too, and so puts no limit on panels. */
    bool is_projected, is_faint;
} ty_active_medium;

typedef TY_LIST(ty_active_medium *) ty_active_media;

/* Makes one for each interval that the query sees, in the order in which they start. They live in
 * the thread's scratch arena. */
ty_active_media ty_active_media_make(ty_march_thread *thread, const ty_march_query *query,
                                     const ty_medium_ray *ray,
                                     const ty_medium_intervals *intervals);

#endif
