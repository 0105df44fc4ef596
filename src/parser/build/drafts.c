#include "parser/build/drafts.h"

#include "parser/build/maps.h"
#include "parser/build/textures.h"

const char *ty_role_name(ty_role role)
{
    static const char *const names[] = {
        [TY_ROLE_PIGMENT] = "pigment", [TY_ROLE_DENSITY] = "density", [TY_ROLE_NORMAL] = "normal",
        [TY_ROLE_TEXTURE] = "texture", [TY_ROLE_PATTERN] = "pattern",
    };
    return names[role];
}

static bool has_role(const ty_draft *draft, ty_role role)
{
    bool colored = role == TY_ROLE_PIGMENT || role == TY_ROLE_DENSITY;
    return colored ? draft->role == TY_ROLE_PIGMENT || draft->role == TY_ROLE_DENSITY
                   : draft->role == role;
}

void ty_draft_require(ty_parser *p, const ty_draft *draft, ty_role role, const char *what,
                      ty_place place)
{
    if (!has_role(draft, role))
        ty_fail(p->errors, place, "%s belongs in a %s, not in a %s", what, ty_role_name(role),
                ty_role_name(draft->role));
}

ty_draft *ty_draft_of_pigment(ty_parser *p, const ty_pigment *pigment)
{
    ty_draft draft = {.role = TY_ROLE_PIGMENT, .pigment = TY_CLONE(p->arena, pigment)};
    return TY_CLONE(p->arena, &draft);
}

ty_draft *ty_draft_of_normal(ty_parser *p, const ty_normal *normal)
{
    ty_normal flat = ty_normal_default();
    ty_draft draft = {.role = TY_ROLE_NORMAL,
                      .normal = TY_CLONE(p->arena, normal ? normal : &flat)};
    return TY_CLONE(p->arena, &draft);
}

ty_draft *ty_draft_begin(ty_parser *p, ty_role role)
{
    const ty_texture *texture = p->builder->default_texture;
    if (role == TY_ROLE_PIGMENT)
        return ty_texture_edit_pigment(p, texture, TY_NOWHERE);
    if (role == TY_ROLE_NORMAL)
        return ty_texture_edit_normal(p, texture, TY_NOWHERE);
    if (role == TY_ROLE_TEXTURE)
        return TY_CLONE(p->arena, (&(ty_draft){.role = role, .texture = texture}));
    return ty_draft_blank(p, role);
}

ty_draft *ty_draft_blank(ty_parser *p, ty_role role)
{
    ty_pigment black = ty_pigment_plain((ty_color){0});
    ty_draft *draft = ty_draft_of_pigment(p, &black);
    draft->role = role;
    return draft;
}

static bool is_plain_texture(const ty_draft *draft)
{
    return draft->role == TY_ROLE_TEXTURE && !draft->pigment &&
           draft->texture->kind == TY_TEXTURE_PLAIN;
}

void ty_draft_use(ty_parser *p, ty_draft *draft, ty_part part, ty_place place)
{
    if (draft->role == TY_ROLE_TEXTURE && part.role == TY_ROLE_PIGMENT) {
        draft->texture = ty_texture_with_pigment(p, ty_draft_layer(p, draft, place), part.data);
    } else if (draft->role == TY_ROLE_TEXTURE && part.role == TY_ROLE_NORMAL) {
        draft->texture = ty_texture_with_normal(p, ty_draft_layer(p, draft, place), part.data);
    } else if (!has_role(draft, part.role)) {
        ty_fail(p->errors, place, "a %s cannot stand in a %s", ty_role_name(part.role),
                ty_role_name(draft->role));
    } else if (part.role == TY_ROLE_TEXTURE) {
        draft->texture = part.data;
        draft->pigment = NULL;
    } else if (part.role == TY_ROLE_NORMAL) {
        *draft->normal = *(const ty_normal *)part.data;
    } else {
        *draft->pigment = *(const ty_pigment *)part.data;
    }
    draft->list = NULL;
}

ty_draft *ty_draft_nest(ty_parser *p, const ty_draft *outer, ty_role role, ty_place place)
{
    if (outer->role == TY_ROLE_TEXTURE && role == TY_ROLE_PIGMENT)
        return ty_texture_edit_pigment(p, ty_draft_layer(p, outer, place), place);
    if (outer->role == TY_ROLE_TEXTURE && role == TY_ROLE_NORMAL)
        return ty_texture_edit_normal(p, ty_draft_layer(p, outer, place), place);
    return ty_draft_begin(p, role);
}

static const ty_map **map_of(ty_draft *draft)
{
    return draft->role == TY_ROLE_NORMAL ? &draft->normal->map : &draft->pigment->map;
}

static void add_to_list(ty_parser *p, ty_draft *draft, ty_map_kind kind, ty_map_entry entry,
                        ty_place place)
{
    const ty_pattern *pattern = ty_draft_pattern(p, draft, place);
    *map_of(draft) = ty_list_add(p, draft->list, pattern, kind, entry, place);
}

void ty_draft_unnest(ty_parser *p, ty_draft *outer, ty_draft *inner, ty_place place)
{
    ty_part part = {inner->role, ty_draft_end(p, inner, place)};
    if (outer->list && has_role(outer, part.role))
        add_to_list(p, outer, ty_map_kind_of(part.role), ty_map_entry_of(0, part), place);
    else
        ty_draft_use(p, outer, part, place);
}

void ty_draft_number(ty_parser *p, ty_draft *draft, const ty_number *number, ty_place place)
{
    if (draft->role == TY_ROLE_NORMAL) {
        draft->normal->amount = (float)ty_check_finite(p, ty_to_float(p, number, place), place);
        return;
    }
    if (draft->role == TY_ROLE_TEXTURE && ty_build_before(p, 3.0))
        ty_fail(p->errors, place, "the textures of POV-Ray 1.0 are not supported; use a pigment");
    ty_draft_require(p, draft, TY_ROLE_PIGMENT, "a colour", place);
    ty_color color = ty_check_color(p, ty_to_color(number), place);
    if (draft->list) {
        add_to_list(p, draft, TY_MAP_COLOR, (ty_map_entry){.color = color}, place);
    } else {
        draft->pigment->pattern.kind = TY_PATTERN_PLAIN;
        draft->pigment->color = color;
    }
}

void ty_draft_quick_color(ty_parser *p, ty_draft *draft, ty_color color)
{
    if (draft->role == TY_ROLE_PIGMENT)
        draft->pigment->quick_color = TY_CLONE(p->arena, &color);
}

/* Turns a texture into a pattern and a map that can be changed. */
static void open_texture(ty_parser *p, ty_draft *draft)
{
    const ty_texture *texture = draft->texture;
    draft->pigment = TY_NEW(p->arena, ty_pigment);
    draft->pigment->pattern = ty_pattern_default();
    if (texture->kind == TY_TEXTURE_PLAIN)
        return;
    draft->pigment->pattern = *texture->pattern;
    draft->pigment->map = texture->map;
    ty_pattern_move(p, &draft->pigment->pattern, texture->transform);
}

static ty_pattern *open_pattern(ty_parser *p, ty_draft *draft)
{
    if (draft->role == TY_ROLE_TEXTURE && !draft->pigment)
        open_texture(p, draft);
    return draft->role == TY_ROLE_NORMAL ? &draft->normal->pattern : &draft->pigment->pattern;
}

ty_pattern *ty_draft_pattern(ty_parser *p, ty_draft *draft, ty_place place)
{
    if (is_plain_texture(draft))
        ty_fail(p->errors, place,
                "this texture has no pattern; write this in its pigment or normal");
    return open_pattern(p, draft);
}

ty_pattern *ty_draft_choose(ty_parser *p, ty_draft *draft, ty_pattern_kind kind, ty_place place)
{
    const char *name = ty_pattern_name(kind);
    if (kind == TY_PATTERN_IMAGE_MAP)
        ty_draft_require(p, draft, TY_ROLE_PIGMENT, name, place);
    if (kind == TY_PATTERN_BUMP_MAP || kind == TY_PATTERN_FACETS)
        ty_draft_require(p, draft, TY_ROLE_NORMAL, name, place);
    if (kind == TY_PATTERN_MATERIAL_MAP)
        ty_draft_require(p, draft, TY_ROLE_TEXTURE, name, place);

    ty_pattern *pattern = open_pattern(p, draft);
    ty_pattern_choose(pattern, kind);
    draft->list = NULL;
    if (ty_pattern_blocks(kind) > 0) {
        draft->list = TY_NEW(p->arena, ty_map_draft);
        *map_of(draft) = NULL;
    }
    return pattern;
}

ty_normal *ty_draft_normal(ty_parser *p, ty_draft *draft, const char *what, ty_place place)
{
    ty_draft_require(p, draft, TY_ROLE_NORMAL, what, place);
    return draft->normal;
}

void ty_draft_map(ty_parser *p, ty_draft *draft, const ty_map *map, ty_place place)
{
    static const struct {
        ty_role role;
        const char *name;
    } homes[] = {
        [TY_MAP_COLOR] = {TY_ROLE_PIGMENT, "color_map"},
        [TY_MAP_PIGMENT] = {TY_ROLE_PIGMENT, "a map of pigments or densities"},
        [TY_MAP_SLOPE] = {TY_ROLE_NORMAL, "slope_map"},
        [TY_MAP_NORMAL] = {TY_ROLE_NORMAL, "normal_map"},
        [TY_MAP_TEXTURE] = {TY_ROLE_TEXTURE, "texture_map"},
    };
    ty_draft_require(p, draft, homes[map->kind].role, homes[map->kind].name, place);
    ty_draft_pattern(p, draft, place);
    *map_of(draft) = map;
    draft->list = NULL;
}

void ty_draft_transform(ty_parser *p, ty_draft *draft, const ty_transform *transform)
{
    if (draft->role == TY_ROLE_TEXTURE && !draft->pigment)
        draft->texture = ty_texture_transformed(p->arena, draft->texture, transform);
    else
        ty_pattern_move(p, open_pattern(p, draft), transform);
    draft->list = NULL;
}

static const void *contents(ty_parser *p, ty_draft *draft, ty_place place)
{
    if (draft->role == TY_ROLE_TEXTURE && !draft->pigment)
        return draft->texture;
    const ty_pattern *pattern = open_pattern(p, draft);
    if (pattern->kind == TY_PATTERN_AVERAGE && !*map_of(draft))
        ty_fail(p->errors, place, "average needs a map of what to average");
    if (draft->role == TY_ROLE_TEXTURE)
        return ty_texture_patterned(p, pattern, draft->pigment->map, place);
    return pattern; /* It is the first member of a pigment and of a normal. */
}

/* `uv_mapping` takes all that follows it as the one entry of a map. */
const void *ty_draft_end(ty_parser *p, ty_draft *draft, ty_place place)
{
    ty_part part = {draft->role, contents(p, draft, place)};
    if (!draft->uv_mapping)
        return part.data;
    ty_draft *outer = ty_draft_begin(p, draft->role);
    *open_pattern(p, outer) = ty_pattern_default();
    ty_draft_choose(p, outer, TY_PATTERN_UV_MAPPING, place);
    ty_draft_map(p, outer, ty_map_of_parts(p, &part, 1), place);
    return contents(p, outer, place);
}
