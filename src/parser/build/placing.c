#include "parser/build/placing.h"

#include "scene/placement.h"

/* What an object has from its ancestors. */
typedef struct ancestry {
    const ty_transform *to_world; /* NULL for none. */
    uint32_t group;
} ancestry;

/* As in POV-Ray, a group within another gets none of its lights, and the scene's if that one does.
 */
static uint32_t add_group(ty_parser *p, uint32_t outer, bool global_lights)
{
    ty_scene *scene = p->builder->scene;
    if (outer != 0)
        global_lights = scene->light_groups.items[outer].global_lights;
    TY_PUSH(p->persistent, scene->light_groups) = (ty_light_group){.global_lights = global_lights};
    return (uint32_t)scene->light_groups.count - 1;
}

static void add_light(ty_parser *p, ty_light_source light, ancestry at)
{
    if (at.to_world)
        ty_light_transform(p->persistent, &light, at.to_world);
    light.group = at.group;
    TY_PUSH(p->persistent, p->builder->scene->lights) = light;
}

static const ty_object *extract_lights(ty_parser *p, const ty_object *object, ancestry at);

static void extract_from_children(ty_parser *p, ty_shape *shape, ancestry at)
{
    const ty_shape **children = TY_NEW_ARRAY(p->persistent, const ty_shape *, shape->child_count);
    size_t count = 0;
    for (size_t i = 0; i < shape->child_count; i++) {
        const ty_object *child = extract_lights(p, ty_object_of(shape->children[i]), at);
        if (child)
            children[count++] = &child->shape;
    }
    shape->children = children;
    shape->child_count = count;
}

/* Returns the object without its lights, which go to the scene, or NULL if it was nothing but
 * lights. The depth is at most TY_SHAPE_DEPTH_LIMIT. */
static const ty_object *extract_lights(ty_parser *p, const ty_object *object, ancestry at)
{
    const ty_attached_lights *attached = object->attached;
    if (!attached)
        return object;
    ty_object *bare = TY_CLONE(p->persistent, object);
    bare->attached = NULL;
    if (object->shape.kind == TY_SHAPE_PRIMITIVE)
        return bare;

    at.to_world = ty_placement_then(p->persistent, object->shape.transform, at.to_world);
    if (attached->light_group)
        at.group = bare->light_group = add_group(p, at.group, attached->global_lights);
    if (attached->light)
        add_light(p, *attached->light, at);
    extract_from_children(p, &bare->shape, at);
    return bare->shape.child_count > 0 ? bare : NULL;
}

/* An object with no texture has the default of the moment when it is added. */
static const ty_object *with_default_texture(ty_parser *p, const ty_object *object)
{
    ty_scene *scene = p->builder->scene;
    const ty_texture *texture = p->builder->default_texture;
    if (scene->objects.count == 0)
        scene->default_texture = texture;
    if (object->texture || texture == scene->default_texture ||
        object->flags & TY_OBJECT_CUTAWAY_TEXTURES)
        return object;
    ty_object *textured = TY_CLONE(p->persistent, object);
    textured->texture = texture;
    return textured;
}

void ty_scene_add_object(ty_parser *p, const ty_object *object)
{
    object = extract_lights(p, object, (ancestry){0});
    if (!object)
        return;
    object = with_default_texture(p, object);
    TY_PUSH(p->persistent, p->builder->scene->objects) = object;
}
