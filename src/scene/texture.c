#include "scene/texture.h"

#include "scene/placement.h"

const ty_finish ty_default_finish = {
    .ambient = {.r = 0.1f, .g = 0.1f, .b = 0.1f},
    .diffuse = 0.6f,
    .brilliance = 1,
    .phong_size = 40,
    .specular_exponent = 20,
    .reflection = {.falloff = 1, .exponent = 1},
};

static bool layer_varies(const ty_texture *layer)
{

    return layer->kind != TY_TEXTURE_PLAIN || layer->pigment->pattern.kind != TY_PATTERN_PLAIN ||
           layer->normal;
}

const ty_texture *ty_texture_transformed(ty_arena *arena, const ty_texture *texture,
                                         const ty_transform *transform)
{
    if (!texture)
        return NULL;

    /* The top layer always moves, since it may yet be given a pattern. The layers under the last
     * that varies stay shared. */
    const ty_texture *shared = ty_texture_below(texture);
    for (const ty_texture *layer = texture; layer; layer = ty_texture_below(layer))
        if (layer_varies(layer))
            shared = ty_texture_below(layer);

    const ty_texture *top = texture, **link = &top;
    for (const ty_texture *layer = texture; layer != shared; layer = ty_texture_below(layer)) {
        ty_texture *moved = TY_CLONE(arena, layer);
        moved->transform = ty_placement_then(arena, layer->transform, transform);
        *link = moved;
        link = &moved->below;
    }
    return top;
}
