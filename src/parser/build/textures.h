/* Textures, their layers, and materials. A texture that is passed in is never changed. */
#ifndef TY_PARSER_BUILD_TEXTURES_H
#define TY_PARSER_BUILD_TEXTURES_H

#include "parser/build/finishes.h"
#include "parser/build/pattern_builder.h"

/* Adds a transform, which may be NULL, to a pattern's warps.  */
void ty_pattern_move(ty_parser *p, ty_pattern *pattern, const ty_transform *transform);

/* Builders that start as a part of the top layer, which must be plain. Here and in the next three,
 * NULL stands for the default texture. */
ty_pattern_builder *ty_texture_edit_pigment(ty_parser *p, const ty_texture *texture,
                                            ty_place place);
ty_pattern_builder *ty_texture_edit_normal(ty_parser *p, const ty_texture *texture, ty_place place);
ty_finish_builder *ty_texture_edit_finish(ty_parser *p, const ty_texture *texture, ty_place place);

const ty_texture *ty_texture_with_pigment(ty_parser *p, const ty_texture *texture,
                                          const ty_pigment *pigment);
const ty_texture *ty_texture_with_normal(ty_parser *p, const ty_texture *texture,
                                         const ty_normal *normal);
const ty_texture *ty_texture_with_finish(ty_parser *p, const ty_texture *texture,
                                         const ty_finish *finish);

/* The texture being built, which must be a plain one. */
const ty_texture *ty_pattern_builder_layer(ty_parser *p, const ty_pattern_builder *builder,
                                           ty_place place);
void ty_pattern_builder_set_finish(ty_parser *p, ty_pattern_builder *builder,
                                   const ty_finish *finish, ty_place place);

/* `tiles`, the old form of a checker of textures. */
void ty_pattern_builder_tiles(ty_parser *p, ty_pattern_builder *builder, const ty_texture *first,
                              const ty_texture *second, ty_place place);

/* Either may be NULL. */
const ty_texture *ty_texture_layer(ty_parser *p, const ty_texture *below, const ty_texture *above,
                                   ty_place place);

const ty_texture *ty_texture_patterned(ty_parser *p, const ty_pattern *pattern, const ty_map *map,
                                       ty_place place);

void ty_texture_set_default(ty_parser *p, const ty_texture *texture, ty_place place);

/* Each is NULL if unstated. */
typedef struct ty_material_block {
    const ty_texture *texture, *interior_texture;
    const ty_interior *interior;
} ty_material_block;

/* The added textures are laid on top, and an added interior replaces the one before. */
void ty_material_add(ty_parser *p, ty_material_block *material, const ty_material_block *added,
                     ty_place place);

void ty_material_transform(ty_parser *p, ty_material_block *material,
                           const ty_transform *transform);

#endif
