#include "scene/object.h"

void ty_object_transform(ty_arena *arena, ty_object *object, const ty_transform *transform)
{
    ty_shape_transform(arena, &object->shape, transform);
    object->interior = ty_interior_transformed(arena, object->interior, transform);
    if (object->flags & TY_OBJECT_UV_MAPPING)
        return;
    object->texture = ty_texture_transformed(arena, object->texture, transform);
    object->interior_texture = ty_texture_transformed(arena, object->interior_texture, transform);
}

const ty_object *ty_object_transformed(ty_arena *arena, const ty_object *object,
                                       const ty_transform *transform)
{
    if (!object)
        return NULL;
    ty_object *moved = TY_CLONE(arena, object);
    ty_object_transform(arena, moved, transform);
    return moved;
}
