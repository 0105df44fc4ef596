/* Caustics: light that reaches surfaces and media by way of mirrors and lenses.
 *
 * Each light shoots at each target on a grid that is as fine as the picture needs (aim.h). Photons
 * that come to rest on surfaces are kept in a tree (map.h), and their ways through media are
 * painted into grids (beams.h). */
#ifndef TY_RENDER_INDIRECT_PHOTONS_H
#define TY_RENDER_INDIRECT_PHOTONS_H

#include "render/march/marcher.h"
#include "render/surface/tracer.h"

typedef struct ty_photons ty_photons;

/* Returns NULL if nothing is to be shot. */
const ty_photons *ty_photons_solve(ty_arena *arena, const ty_render_scene *scene, ty_media *media,
                                   ty_pool *pool);

/* What a white surface with this normal would send back of them. */
ty_rgba ty_photons_light(const ty_photons *photons, const ty_render_scene *scene,
                         const ty_surface_interaction *spot, ty_vec3 normal);

/* What media scatter of them along a segment. */
ty_rgb ty_photons_radiance(const ty_photons *photons, ty_media_cursor *cursor,
                           const ty_segment *segment);

#endif
