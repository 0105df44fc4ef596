#include "scene/interior.h"

#include "scene/placement.h"

const ty_interior ty_default_interior = {.ior = 1, .dispersion = 1, .dispersion_samples = 7};

const ty_interior *ty_interior_transformed(ty_arena *arena, const ty_interior *interior,
                                           const ty_transform *transform)
{
    if (!interior || interior->media_count == 0)
        return interior;
    ty_medium_description *media =
        ty_arena_copy(arena, interior->media, interior->media_count, sizeof *media);
    for (size_t i = 0; i < interior->media_count; i++)
        media[i].transform = ty_placement_then(arena, media[i].transform, transform);
    ty_interior *moved = TY_CLONE(arena, interior);
    moved->media = media;
    return moved;
}
