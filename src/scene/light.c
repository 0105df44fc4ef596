#include "scene/light.h"

#include "scene/object.h"

void ty_light_transform(ty_arena *arena, ty_light_source *light, const ty_transform *transform)
{
    const ty_matrix *forward = &transform->forward;
    light->position = ty_matrix_point(forward, light->position);
    light->point_at = ty_matrix_point(forward, light->point_at);
    light->axis = ty_unit(ty_sub(light->point_at, light->position));
    for (int i = 0; i < 2; i++)
        light->area.axis[i] = ty_matrix_direction(forward, light->area.axis[i]);
    light->projected_through = ty_object_transformed(arena, light->projected_through, transform);
}
