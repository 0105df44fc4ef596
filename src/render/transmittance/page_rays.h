/* The rays of one tile of a light grid, and where each is inside the container. */
#ifndef TY_RENDER_TRANSMITTANCE_PAGE_RAYS_H
#define TY_RENDER_TRANSMITTANCE_PAGE_RAYS_H

#include "render/transmittance/shadow_page.h"

typedef struct ty_page_ray {
    ty_ray ray;           /* Its parameter is the depth. */
    double stretch;       /* Length for each unit of depth. */
    ty_range *span, *end; /* The depths inside the container that are still to come. */
} ty_page_ray;

typedef struct ty_page_rays {
    ty_media_cursor *cursor;
    const ty_medium *medium;
    const ty_light_point *light_point;
    double cell;
    double spacing; /* Of the planes that are nearest to the camera. */
    ty_page_ray rays[TY_PAGE_RAYS];
} ty_page_rays;

/* Completes a sheaf that has its cursor, medium and bulb, and returns the depths at which its rays
 * may meet anything. Sets the tile's entries, from `arena`, if it needs them. */
ty_range ty_page_rays_aim(ty_page_rays *rays, ty_arena *arena, ty_shadow_page *page);

/* The first step of that, which looks at no container. Returns the depths that the chart covers. */
ty_range ty_page_rays_spread(ty_page_rays *rays, const ty_shadow_page_key *key);

/* Finds where a container dims a ray between two depths, the first of which is the bulb's. */
void ty_page_rays_find_spans(const ty_page_rays *rays, const ty_container *container,
                             ty_page_ray *own, ty_range depths);

/* Lays the tile's planes over these depths. */
void ty_page_rays_space_planes(const ty_page_rays *rays, ty_shadow_page *page, ty_range depths);

/* Whether bounds show that no ray meets anything at these depths. */
bool ty_page_rays_is_empty(const ty_page_rays *rays, ty_range depths);

#endif
