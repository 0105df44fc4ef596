/* The rays of one page of a deep shadow map, and where each is inside the container. */
#ifndef TY_RENDER_TRANSMITTANCE_PAGE_RAYS_H
#define TY_RENDER_TRANSMITTANCE_PAGE_RAYS_H

#include "render/transmittance/page_layout.h"

typedef struct ty_page_ray {
    ty_ray ray;              /* Its parameter is the depth. */
    double length_per_depth; /* The length of the ray's direction. */
    ty_range *span, *end;    /* The remaining ranges of depth inside the container. */
} ty_page_ray;

typedef struct ty_page_rays {
    ty_transmittance_thread *thread;
    const ty_medium *medium;
    const ty_light_point *light_point;
    double cell;
    double spacing; /* Of the slices that are nearest to the camera. */
    ty_page_ray rays[TY_PAGE_RAYS];
} ty_page_rays;

/* Completes `rays`, whose thread, medium and light point must be set, and returns the depths at
 * which they may meet any density. If the page needs `entries`, allocates them from `arena`. */
ty_range ty_page_rays_prepare(ty_page_rays *rays, ty_arena *arena, ty_shadow_page *page);

/* The first step of that, which ignores containers. Returns the depths that the page covers. */
ty_range ty_page_rays_generate(ty_page_rays *rays, const ty_shadow_page_key *key);

/* Finds where a container attenuates a ray between two depths, the first of which is the
 * light's. */
void ty_page_rays_find_spans(const ty_page_rays *rays, const ty_container *container,
                             ty_page_ray *own, ty_range depths);

/* Distributes the page's slices over these depths. */
void ty_page_rays_place_slices(const ty_page_rays *rays, ty_shadow_page *page, ty_range depths);

#endif
