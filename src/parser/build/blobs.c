#include "parser/build/blobs.h"

ty_blob_builder *ty_blob_begin(ty_parser *p)
{
    return TY_CLONE(p->arena, &(ty_blob_builder){.threshold = 1});
}

void ty_blob_add(ty_parser *p, ty_blob_builder *blob, ty_blob_component component,
                 const ty_object *modifiers)
{
    const ty_texture *texture = modifiers ? modifiers->texture : NULL;
    size_t count = blob->textures.count;
    if (texture && (count == 0 || blob->textures.items[count - 1] != texture))
        TY_PUSH(p->arena, blob->textures) = texture;
    component.texture = texture ? (uint32_t)blob->textures.count - 1 : TY_NO_INDEX;
    component.transform = modifiers ? modifiers->shape.transform : NULL;
    TY_PUSH(p->arena, blob->components) = component;
}

ty_object *ty_blob_end(ty_parser *p, const ty_blob_builder *blob, ty_place place)
{
    if (blob->components.count == 0)
        ty_fail(p->errors, place, "this blob has no components");
    ty_object *object = ty_object_begin(
        p, ty_shape_blob(p->arena, blob->components.items, blob->components.count, blob->threshold),
        place);
    ty_texture_list textures = {blob->textures.items, blob->textures.count};
    if (textures.count > 0)
        object->face_textures = TY_CLONE(p->arena, &textures);
    return object;
}
