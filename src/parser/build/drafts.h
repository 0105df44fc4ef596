/* Pigments, densities, normals, textures and bare patterns while they are being written.
 *
 * All five take the same patterns and modifiers, so the grammar reads them with one set of rules,
 * and these functions refuse what does not suit the role. */
#ifndef TY_PARSER_BUILD_DRAFTS_H
#define TY_PARSER_BUILD_DRAFTS_H

#include "parser/build/builder.h"

typedef enum ty_role {
    TY_ROLE_PIGMENT,
    TY_ROLE_DENSITY,
    TY_ROLE_NORMAL,
    TY_ROLE_TEXTURE,
    TY_ROLE_PATTERN
} ty_role;

typedef struct ty_draft {
    ty_role role;
    bool uv_mapping;
    union {
        ty_pigment *pigment; /* Also a density, a bare pattern, or a texture's pattern and map. */
        ty_normal *normal;
    };
    const ty_texture *texture; /* What a texture is for as long as `pigment` is NULL. */
    struct ty_map_draft *list; /* A block pattern's entries so far; NULL unless it takes more. */
} ty_draft;

const char *ty_role_name(ty_role role);

/* Each starts as the default of its role, or as the given thing. */
ty_draft *ty_draft_begin(ty_parser *p, ty_role role);
ty_draft *ty_draft_of_pigment(ty_parser *p, const ty_pigment *pigment);
ty_draft *ty_draft_of_normal(ty_parser *p, const ty_normal *normal);

/* A black pigment, density or pattern, whatever #default says. */
ty_draft *ty_draft_blank(ty_parser *p, ty_role role);

/* Fails, naming `what`, unless the draft has the role. Pigments and densities pass for each other.
 */
void ty_draft_require(ty_parser *p, const ty_draft *draft, ty_role role, const char *what,
                      ty_place place);

/* An identifier, or a nested block, by its role. */
typedef struct ty_part {
    ty_role role;
    const void *data;
} ty_part;

#define TY_PART(ROLE, pointer) ((ty_part){TY_ROLE_##ROLE, pointer})

/* An identifier replaces the draft, or that part of a texture. */
void ty_draft_use(ty_parser *p, ty_draft *draft, ty_part part, ty_place place);

/* The draft for a nested block. A texture's pigment or normal starts as it now is. */
ty_draft *ty_draft_nest(ty_parser *p, const ty_draft *outer, ty_role role, ty_place place);

/* A nested block joins a block pattern's list; elsewhere it acts as an identifier. */
void ty_draft_unnest(ty_parser *p, ty_draft *outer, ty_draft *inner, ty_place place);

/* A bare expression: a colour, or the amount of a normal. */
void ty_draft_number(ty_parser *p, ty_draft *draft, const ty_number *number, ty_place place);

void ty_draft_quick_color(ty_parser *p, ty_draft *draft, ty_color color);

/* The pattern that modifiers act on. Fails for a plain texture. */
ty_pattern *ty_draft_pattern(ty_parser *p, ty_draft *draft, ty_place place);

/* Gives the draft a pattern of a kind, and returns it for its parameters to be set. */
ty_pattern *ty_draft_choose(ty_parser *p, ty_draft *draft, ty_pattern_kind kind, ty_place place);

ty_normal *ty_draft_normal(ty_parser *p, ty_draft *draft, const char *what, ty_place place);
void ty_draft_map(ty_parser *p, ty_draft *draft, const ty_map *map, ty_place place);
void ty_draft_transform(ty_parser *p, ty_draft *draft, const ty_transform *transform);

/* Returns a ty_pigment, ty_normal, ty_texture or ty_pattern, by the role. */
const void *ty_draft_end(ty_parser *p, ty_draft *draft, ty_place place);

#endif
