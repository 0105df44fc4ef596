#include "parser/build/objects.h"

#include "parser/build/media.h"

ty_object *ty_object_begin(ty_parser *p, ty_shape shape, ty_place place)
{
    return ty_object_copy(p, &(ty_object){.shape = shape}, place);
}

ty_object *ty_object_copy(ty_parser *p, const ty_object *object, ty_place place)
{
    ty_object *copy = TY_CLONE(p->arena, object);
    copy->place = place;
    return copy;
}

ty_attached_lights *ty_object_edit_attached(ty_parser *p, ty_object *object)
{
    ty_attached_lights *attached = object->attached ? TY_CLONE(p->arena, object->attached)
                                                    : TY_NEW(p->arena, ty_attached_lights);
    object->attached = attached;
    return attached;
}

static void inherit_attached(ty_parser *p, ty_object *object, const ty_csg_builder *csg)
{
    for (size_t i = 0; i < csg->parts.count && !object->attached; i++)
        if (ty_object_of(csg->parts.items[i])->attached)
            ty_object_edit_attached(p, object);
}

void ty_csg_add(ty_parser *p, ty_csg_builder *csg, const ty_object *part)
{
    TY_PUSH(p->arena, csg->parts) = &part->shape;
}

ty_object *ty_csg_end(ty_parser *p, const ty_csg_builder *csg, ty_place place)
{
    ty_shape shape = ty_shape_combine(p->arena, csg->kind, csg->parts.items, csg->parts.count);
    ty_object *object = ty_object_begin(p, shape, place);
    if (csg->light_group)
        ty_object_edit_attached(p, object)->light_group = true;
    inherit_attached(p, object, csg);
    return object;
}

void ty_object_flag_set(ty_object *object, ty_object_flag flag, bool on)
{
    object->flags = on ? object->flags | flag : object->flags & ~(uint32_t)flag;
}

void ty_object_hollow(ty_object *object, bool on)
{
    ty_object_flag_set(object, TY_OBJECT_HOLLOW, on);
    ty_object_flag_set(object, TY_OBJECT_HOLLOW_STATED, true);
}

void ty_object_global_lights(ty_parser *p, ty_object *object, bool on, ty_place place)
{
    if (!object->attached || !object->attached->light_group)
        ty_fail(p->errors, place, "global_lights belongs in a light_group");
    ty_object_edit_attached(p, object)->global_lights = on;
}

void ty_object_clip(ty_parser *p, ty_object *object, const ty_csg_builder *limits)
{
    if (!limits) {
        if (object->shape.bounded_by)
            ty_shape_clip(p->arena, &object->shape, object->shape.bounded_by);
        return;
    }
    for (size_t i = 0; i < limits->parts.count; i++)
        ty_shape_clip(p->arena, &object->shape, limits->parts.items[i]);
}

void ty_object_bound(ty_parser *p, ty_object *object, const ty_csg_builder *limits)
{

    for (size_t i = 0; i < limits->parts.count; i++)
        ty_shape_bound(p->arena, &object->shape, limits->parts.items[i]);
}

ty_material_block ty_object_material(const ty_object *object)
{
    return (ty_material_block){object->texture, object->interior_texture, object->interior};
}

void ty_object_set_material(ty_object *object, ty_material_block material)
{
    object->texture = material.texture;
    object->interior_texture = material.interior_texture;
    object->interior = material.interior;
}

const ty_object *ty_object_end(ty_parser *p, ty_object *object)
{
    if (!object->texture || object->texture->kind != TY_TEXTURE_PLAIN)
        return object;
    const ty_finish_builder *finish = ty_finish_builder_of(object->texture->finish);
    if (finish->ior == 0 && finish->caustics == 0)
        return object;
    ty_interior *interior = ty_interior_begin(p, object->interior);
    interior->ior = finish->ior != 0 ? finish->ior : interior->ior;
    interior->caustics = finish->caustics != 0 ? finish->caustics : interior->caustics;
    object->interior = interior;
    return object;
}
