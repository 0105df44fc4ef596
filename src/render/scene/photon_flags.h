/* Which light goes by photons instead of shadow rays, as the flags of lights and objects decide. */
#ifndef TY_RENDER_SCENE_PHOTON_FLAGS_H
#define TY_RENDER_SCENE_PHOTON_FLAGS_H

#include "render/scene/render_scene.h"

/* Whether photons may leave a surface that has these flags. `way` is TY_OBJECT_REFRACTS or
 * TY_OBJECT_REFLECTS, and the next bit up forbids it. */
static inline bool ty_photons_turn(const ty_light *light, unsigned flags, unsigned way)
{
    flags |= light->source.photon_flags;
    return (flags & way) && !(flags & way << 1) && light->source.kind != TY_LIGHT_SHADOWLESS;
}

/* Whether photons carry this light through a leaf. If so, shadow rays must treat it as opaque. */
static inline bool ty_photons_carry(const ty_render_scene *scene, const ty_light *light,
                                    const ty_solid *leaf)
{
    return scene->has_photons && (leaf->label.flags & TY_OBJECT_TARGET) &&
           ty_photons_turn(light, leaf->label.flags, TY_OBJECT_REFRACTS);
}

#endif
