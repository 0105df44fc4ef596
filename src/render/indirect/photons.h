/* Caustics: light that reaches surfaces and media by way of mirrors and lenses.
 *
 * Each light shoots at each target on a grid that is as fine as the picture needs (aim.h). Photons
 * that come to rest on surfaces are kept in a tree (map.h), and their ways through media are
 * painted into grids (beams.h). */
#ifndef TY_RENDER_INDIRECT_PHOTONS_H
#define TY_RENDER_INDIRECT_PHOTONS_H

#include "render/surface/ray_state.h"

typedef struct ty_photons ty_photons;

/* Returns NULL if nothing is to be shot. */
const ty_photons *ty_photons_solve(ty_arena *arena, const ty_render_scene *scene, ty_pool *pool);

/* Whether a light's photons go on from a leaf, by TY_OBJECT_REFRACTS or TY_OBJECT_REFLECTS. */
static inline bool ty_photons_turn(const ty_light *light, unsigned flags, unsigned way)
{
    flags |= light->source.photon_flags;
    return (flags & way) && !(flags & way << 1) && light->source.kind != TY_LIGHT_SHADOWLESS;
}

/* Whether photons take a light's light through a leaf, so that shadow rays must not. */
static inline bool ty_photons_carry(const ty_render_scene *scene, const ty_light *light,
                                    const ty_solid *leaf)
{
    return scene->photons && (leaf->label.flags & TY_OBJECT_TARGET) &&
           ty_photons_turn(light, leaf->label.flags, TY_OBJECT_REFRACTS);
}

/* What a white surface with this normal would send back of them. */
ty_rgba ty_photons_light(ty_tracer *tracer, const ty_surface_interaction *spot, ty_vec3 normal);

/* What media scatter of them along a segment. */
ty_rgb ty_photons_radiance(ty_tracer *tracer, const ty_segment *segment);

#endif
