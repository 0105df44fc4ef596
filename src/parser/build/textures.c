#include "parser/build/textures.h"

#include "parser/build/maps.h"

enum { MOST_LAYERS = 10000 };

void ty_pattern_move(ty_parser *p, ty_pattern *pattern, const ty_transform *transform)
{
    if (transform && pattern->kind != TY_PATTERN_UV_MAPPING)
        pattern->warps = ty_warps_transform(p->arena, pattern->warps, transform);
}

static _Noreturn void refuse_part(ty_parser *p, ty_place place)
{
    ty_fail(p->errors, place, "a patterned texture has no pigment, normal or finish of its own");
}

static const ty_texture *top_layer(ty_parser *p, const ty_texture *texture, ty_place place)
{
    if (texture && texture->kind != TY_TEXTURE_PLAIN)
        refuse_part(p, place);
    return texture ? texture : p->builder->default_texture;
}

ty_pattern_builder *ty_texture_edit_pigment(ty_parser *p, const ty_texture *texture, ty_place place)
{
    const ty_texture *layer = top_layer(p, texture, place);
    ty_pattern_builder *builder = ty_pattern_builder_of_pigment(p, layer->pigment);
    ty_pattern_move(p, &builder->pigment->pattern, layer->transform);
    return builder;
}

ty_pattern_builder *ty_texture_edit_normal(ty_parser *p, const ty_texture *texture, ty_place place)
{
    const ty_texture *layer = top_layer(p, texture, place);
    ty_pattern_builder *builder = ty_pattern_builder_of_normal(p, layer->normal);
    if (layer->normal)
        ty_pattern_move(p, &builder->normal->pattern, layer->transform);
    return builder;
}

ty_finish_builder *ty_texture_edit_finish(ty_parser *p, const ty_texture *texture, ty_place place)
{
    return ty_finish_begin(p, top_layer(p, texture, place)->finish);
}

/* A copy of the top layer whose transform has gone into its patterns, so that a new pigment or
 * normal is not moved by what was written before it. */
static ty_texture *settled_layer(ty_parser *p, const ty_texture *texture)
{
    ty_texture *layer = TY_CLONE(p->arena, top_layer(p, texture, TY_NOWHERE));
    if (!layer->transform)
        return layer;
    layer->pigment = ty_texture_edit_pigment(p, layer, TY_NOWHERE)->pigment;
    if (layer->normal)
        layer->normal = ty_texture_edit_normal(p, layer, TY_NOWHERE)->normal;
    layer->transform = NULL;
    return layer;
}

const ty_texture *ty_texture_with_pigment(ty_parser *p, const ty_texture *texture,
                                          const ty_pigment *pigment)
{
    ty_texture *layer = settled_layer(p, texture);
    layer->pigment = pigment;
    return layer;
}

const ty_texture *ty_texture_with_normal(ty_parser *p, const ty_texture *texture,
                                         const ty_normal *normal)
{
    ty_texture *layer = settled_layer(p, texture);
    layer->normal = normal;
    return layer;
}

const ty_texture *ty_texture_with_finish(ty_parser *p, const ty_texture *texture,
                                         const ty_finish *finish)
{
    ty_texture *layer = TY_CLONE(p->arena, top_layer(p, texture, TY_NOWHERE));
    layer->finish = finish;
    return layer;
}

const ty_texture *ty_pattern_builder_layer(ty_parser *p, const ty_pattern_builder *builder,
                                           ty_place place)
{
    ty_pattern_builder_require(p, builder, TY_ROLE_TEXTURE, "this", place);
    if (builder->pigment)
        refuse_part(p, place);
    return top_layer(p, builder->texture, place);
}

void ty_pattern_builder_set_finish(ty_parser *p, ty_pattern_builder *builder,
                                   const ty_finish *finish, ty_place place)
{
    builder->texture =
        ty_texture_with_finish(p, ty_pattern_builder_layer(p, builder, place), finish);
}

void ty_pattern_builder_tiles(ty_parser *p, ty_pattern_builder *builder, const ty_texture *first,
                              const ty_texture *second, ty_place place)
{
    ty_pattern_builder_require(p, builder, TY_ROLE_TEXTURE, "tiles", place);
    ty_pattern_builder_choose(p, builder, TY_PATTERN_CHECKER, place);
    ty_pattern_part tiles[] = {TY_PART(TEXTURE, second), TY_PART(TEXTURE, first)};
    ty_pattern_builder_map(p, builder, ty_map_of_parts(p, tiles, TY_COUNT(tiles)), place);
}

const ty_texture *ty_texture_layer(ty_parser *p, const ty_texture *below, const ty_texture *above,
                                   ty_place place)
{
    if (!below || !above)
        return below ? below : above;
    if (below->kind != TY_TEXTURE_PLAIN)
        ty_fail(p->errors, place, "no layer can lie over a patterned texture");
    if (above->kind != TY_TEXTURE_PLAIN)
        ty_fail(p->errors, place, "a patterned texture cannot be a layer over another texture");
    const ty_texture *top = NULL, **link = &top;
    for (int count = 0; above; above = above->below) {
        if (++count > MOST_LAYERS)
            ty_fail(p->errors, place,
                    "a texture with more than %d layers cannot be laid over another", MOST_LAYERS);
        ty_texture *layer = TY_CLONE(p->arena, above);
        *link = layer;
        link = &layer->below;
    }
    *link = below;
    return top;
}

static ty_texture_kind texture_kind(ty_pattern_kind kind)
{
    if (kind == TY_PATTERN_AVERAGE)
        return TY_TEXTURE_AVERAGE;
    if (kind == TY_PATTERN_UV_MAPPING)
        return TY_TEXTURE_UV;
    return kind == TY_PATTERN_MATERIAL_MAP ? TY_TEXTURE_MATERIAL_MAP : TY_TEXTURE_MAP;
}

const ty_texture *ty_texture_patterned(ty_parser *p, const ty_pattern *pattern, const ty_map *map,
                                       ty_place place)
{
    if (!map && ty_pattern_blocks(pattern->kind) == 0)
        ty_fail(p->errors, place, "a texture with the pattern '%s' needs a texture_map",
                ty_pattern_name(pattern->kind));
    ty_texture texture = {.kind = texture_kind(pattern->kind),
                          .pattern = pattern,
                          .map = map ? map : ty_list_default(p, pattern, TY_MAP_TEXTURE)};
    return TY_CLONE(p->arena, &texture);
}

void ty_texture_set_default(ty_parser *p, const ty_texture *texture, ty_place place)
{
    if (texture->kind != TY_TEXTURE_PLAIN)
        ty_fail(p->errors, place, "the default texture cannot be a patterned one");
    p->builder->default_texture = texture;
}

void ty_material_transform(ty_parser *p, ty_material_block *material, const ty_transform *transform)
{
    material->texture = ty_texture_transformed(p->arena, material->texture, transform);
    material->interior_texture =
        ty_texture_transformed(p->arena, material->interior_texture, transform);
    material->interior = ty_interior_transformed(p->arena, material->interior, transform);
}

void ty_material_add(ty_parser *p, ty_material_block *material, const ty_material_block *added,
                     ty_place place)
{
    material->texture = ty_texture_layer(p, material->texture, added->texture, place);
    material->interior_texture =
        ty_texture_layer(p, material->interior_texture, added->interior_texture, place);
    if (added->interior)
        material->interior = added->interior;
}
