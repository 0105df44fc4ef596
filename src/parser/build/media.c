#include "parser/build/media.h"

#include "parser/build/particles.h"
#include "parser/build/textures.h"

enum { MOST_BANDS = 1000, MOST_OCTAVES = 16 };

ty_medium *ty_medium_begin(ty_parser *p, ty_place place)
{
    ty_medium medium = {
        .place = place, .scattering_type = TY_SCATTERING_ISOTROPIC, .extinction = 1};
    return TY_CLONE(p->arena, &medium);
}

void ty_medium_use(ty_medium *medium, const ty_medium *declared)
{
    ty_place place = medium->place;
    *medium = *declared;
    medium->place = place;
}

void ty_medium_scatter(ty_parser *p, ty_medium *medium, int type, ty_rgb color, ty_place place)
{
    medium->scattering_type = (ty_scattering_type)ty_check_range(p, type, TY_SCATTERING_ISOTROPIC,
                                                                 TY_SCATTERING_CORNETTE_SHANKS,
                                                                 "the scattering type", place);
    if (medium->phase_table)
        ty_refuse_two_scatterers(p, place);
    medium->scattering = color;
}

void ty_medium_set_orders(ty_medium *medium, bool multiple)
{
    medium->orders = multiple ? TY_ORDERS_ALL : TY_ORDERS_ONE;
    medium->orders_stated = true;
}

void ty_medium_set_octaves(ty_parser *p, ty_medium *medium, int count, ty_place place)
{
    medium->octaves = ty_check_range(p, count, 1, MOST_OCTAVES, "the number of octaves", place);
    medium->orders = TY_ORDERS_OCTAVES;
    medium->orders_stated = true;
}

void ty_medium_add_density(ty_parser *p, ty_medium *medium, const ty_pigment *density)
{
    const ty_pigment **densities =
        ty_build_longer(p, medium->densities, medium->density_count, sizeof(const ty_pigment *));
    densities[medium->density_count++] = density;
    medium->densities = densities;
}

void ty_medium_transform(ty_parser *p, ty_medium *medium, const ty_transform *transform)
{
    const ty_pigment **densities =
        TY_NEW_ARRAY(p->arena, const ty_pigment *, medium->density_count);
    for (size_t i = 0; i < medium->density_count; i++) {
        ty_pigment *moved = TY_CLONE(p->arena, medium->densities[i]);
        ty_pattern_move(p, &moved->pattern, transform);
        densities[i] = moved;
    }
    medium->densities = densities;
}

const ty_medium *ty_medium_finish(ty_parser *p, ty_medium *medium)
{
    (void)p;
    if (!medium->orders_stated)
        medium->orders = medium->physical ? TY_ORDERS_ALL : TY_ORDERS_ONE;
    return medium;
}

void ty_scene_add_medium(ty_parser *p, const ty_medium *medium)
{
    TY_PUSH(p->lasting, p->builder->scene->media) = *medium;
}

ty_interior *ty_interior_begin(ty_parser *p, const ty_interior *start)
{
    return TY_CLONE(p->arena, start ? start : &ty_default_interior);
}

void ty_interior_bands(ty_parser *p, ty_interior *interior, int count, ty_place place)
{
    interior->dispersion_samples =
        ty_check_range(p, count, 2, MOST_BANDS, "dispersion_samples", place);
}

void ty_interior_add_medium(ty_parser *p, ty_interior *interior, const ty_medium *medium)
{
    ty_medium *media = ty_build_longer(p, interior->media, interior->media_count, sizeof *media);
    media[interior->media_count++] = *medium;
    interior->media = media;
}
