#include "render/paint.h"

#include "image/image.h"
#include "render/render.h"

enum { DEPTH_LIMIT = 200 };

ty_painter ty_painter_start(ty_arena *arena, ty_compiler *compiler, const ty_settings *settings)
{
    ty_memo empty = {.arena = arena};
    return (ty_painter){arena, compiler, settings, empty,      empty,
                        empty, empty,    empty,    .glare = 1, .quality = TY_QUALITY_FULL};
}

static bool picture_may_pass(const ty_picture *picture)
{
    return picture->once || picture->image->has_alpha || picture->filter_all != 0 ||
           picture->transmit_all != 0 || picture->change_count > 0;
}

static void widen_by_color(ty_gamut *gamut, ty_color color)
{
    gamut->peak = (float)ty_max(ty_rgb_peak(color.rgb), gamut->peak);
    gamut->may_pass |= color.filter != 0 || color.transmit != 0;
}

/* Gives up after looking into `*budget` maps. */
static void widen(ty_gamut *gamut, const ty_pigment *pigment, int *budget)
{
    const ty_map *map = pigment->map;
    if (pigment->pattern.kind == TY_PATTERN_PLAIN) {
        widen_by_color(gamut, pigment->color);
    } else if (pigment->pattern.kind == TY_PATTERN_IMAGE_MAP) {
        gamut->may_pass |= picture_may_pass(pigment->pattern.picture);
    } else if (--*budget < 0) {
        gamut->may_pass = true;
    } else {
        for (size_t i = 0; map && i < map->count; i++)
            if (map->kind == TY_MAP_COLOR)
                widen_by_color(gamut, map->entries[i].color);
            else
                widen(gamut, map->entries[i].pigment, budget);
    }
}

ty_gamut ty_pigment_gamut(const ty_pigment *pigment)
{
    ty_gamut gamut = {.peak = 1};
    int budget = DEPTH_LIMIT;
    widen(&gamut, pigment, &budget);
    return gamut;
}

static const ty_field *field_of(ty_painter *painter, const ty_pigment *pigment)
{
    const ty_field *known = ty_memo_find(&painter->pigments, pigment);
    return known ? known
                 : ty_memo_store(&painter->pigments, pigment,
                                 ty_field_of_pigment(painter->compiler, pigment, NULL));
}

static const ty_field *selector_of(ty_painter *painter, const ty_pattern *pattern)
{
    const ty_field *known = ty_memo_find(&painter->selectors, pattern);
    return known ? known
                 : ty_memo_store(&painter->selectors, pattern,
                                 ty_field_of_selector(painter->compiler, pattern, NULL));
}

static const ty_bump *bump_of(ty_painter *painter, const ty_normal *normal)
{
    if (!normal || normal->pattern.kind == TY_PATTERN_PLAIN)
        return NULL;
    const ty_bump *known = ty_memo_find(&painter->bumps, normal);
    return known
               ? known
               : ty_memo_store(&painter->bumps, normal, ty_bump_compile(painter->compiler, normal));
}

static bool layer_shows(const ty_paint *layer, const ty_settings *settings)
{
    const ty_finish *finish = layer->finish;
    if (layer->field || ty_finish_reflects(finish) || finish->phong > 0 || finish->specular > 0)
        return true;
    return !ty_tone_is_black(ty_tone_all(1) - ty_color_passes(&layer->color)) ||
           ty_color_opacity(&layer->color, settings) != 0;
}

static unsigned layer_traits(const ty_paint *layer, ty_gamut gamut, const ty_settings *settings)
{
    bool reads_uv = (layer->field && ty_field_reads_uv(layer->field)) ||
                    (layer->bump && ty_bump_reads_uv(layer->bump));
    return (layer->field ? TY_TRAIT_VARIES : 0) | (layer->bump ? TY_TRAIT_BUMPED : 0) |
           (reads_uv ? TY_TRAIT_READS_UV : 0) |
           (ty_finish_reflects(layer->finish) ? TY_TRAIT_REFLECTS : 0) |
           (gamut.may_pass ? TY_TRAIT_PASSES : 0) |
           (layer_shows(layer, settings) ? TY_TRAIT_SHOWS : 0);
}

/* A layer as a lower quality shows it. */
static const ty_texture *simplified(const ty_painter *painter, const ty_texture *given)
{
    if (painter->quality >= TY_QUALITY_REFLECTIONS)
        return given;
    ty_texture *texture = TY_CLONE(painter->arena, given);
    ty_finish *finish = TY_CLONE(painter->arena, given->finish);
    texture->finish = finish;
    texture->normal = NULL;
    finish->reflection = ty_default_finish.reflection;
    if (painter->quality < TY_QUALITY_LIGHTS) {
        finish->ambient = ty_rgb_all(0);
        finish->emission = ty_rgb_all(1);
    }
    const ty_color *quick = given->pigment->quick_color;
    if (painter->quality < TY_QUALITY_PATTERNS && quick) {
        ty_pigment plain = ty_pigment_plain(*quick);
        texture->pigment = TY_CLONE(painter->arena, &plain);
    }
    return texture;
}

static ty_paint compile_layer(ty_painter *painter, const ty_texture *texture)
{
    texture = simplified(painter, texture);
    const ty_pigment *pigment = texture->pigment;
    ty_paint layer = {
        .kind = TY_TEXTURE_PLAIN,
        .transform = texture->transform,
        .field = pigment->pattern.kind == TY_PATTERN_PLAIN ? NULL : field_of(painter, pigment),
        .finish = texture->finish,
        .bump = bump_of(painter, texture->normal),
        .color = pigment->color,
    };
    painter->translucent |= ty_rgb_peak(layer.finish->translucency) > 0;
    ty_gamut gamut = ty_pigment_gamut(pigment);
    layer.traits = (uint8_t)layer_traits(&layer, gamut, painter->settings);
    float glare = gamut.peak * ty_tone_peak(ty_finish_glow(layer.finish, painter->settings));
    painter->glare = (float)ty_max(glare, painter->glare);
    return layer;
}

static const ty_paint *compile_layers(ty_painter *painter, const ty_texture *top)
{
    size_t count = 0;
    for (const ty_texture *texture = top; texture; texture = texture->below)
        count++;
    ty_paint *layers = TY_NEW_ARRAY(painter->arena, ty_paint, count), *next = layers;
    for (const ty_texture *texture = top; texture; texture = texture->below)
        *next++ = compile_layer(painter, texture);
    for (size_t i = count - 1; i > 0; i--) {
        ty_paint *upper = &layers[i - 1];
        unsigned passes = upper->traits & layers[i].traits & TY_TRAIT_PASSES;
        upper->traits = (uint8_t)(((upper->traits | layers[i].traits) & ~TY_TRAIT_PASSES) | passes);
        upper->below = &layers[i];
    }
    return layers;
}

static const ty_paint *compile(ty_painter *painter, const ty_texture *texture, int level);

static const ty_paint *compile_map(ty_painter *painter, const ty_texture *texture, int level)
{
    const ty_map *map = texture->map;
    const ty_paint **entries = TY_NEW_ARRAY(painter->arena, const ty_paint *, map->count);
    ty_paint paint = {.kind = texture->kind,
                      .traits = TY_TRAIT_VARIES,
                      .transform = texture->transform,
                      .map = map,
                      .entries = entries};
    if (texture->kind != TY_TEXTURE_UV)
        paint.field = selector_of(painter, texture->pattern);
    if (!paint.field || ty_field_reads_uv(paint.field))
        paint.traits |= TY_TRAIT_READS_UV;
    for (size_t i = 0; i < map->count; i++) {
        entries[i] = compile(painter, map->entries[i].texture, level + 1);
        paint.traits |= entries[i]->traits;
        if (paint.depth <= entries[i]->depth)
            paint.depth = (uint8_t)(entries[i]->depth + 1);
    }
    if (paint.traits & TY_TRAIT_BUMPED) {
        ty_transform frame = ty_warps_frame(texture->pattern->warps);
        frame = ty_transform_then(&frame, texture->transform);
        paint.entry_frame = TY_CLONE(painter->arena, &frame);
    }
    return TY_CLONE(painter->arena, &paint);
}

static const ty_paint *compile(ty_painter *painter, const ty_texture *texture, int level)
{
    bool plain = texture->kind == TY_TEXTURE_PLAIN;
    if (plain && !texture->below) /* Making it again costs less than remembering it. */
        return compile_layers(painter, texture);
    const ty_paint *known = ty_memo_find(&painter->paints, texture);
    if (level + (known ? known->depth : 0) > DEPTH_LIMIT)
        ty_fail(painter->arena->trap, TY_NOWHERE, "textures are nested more than %d deep",
                DEPTH_LIMIT);
    if (known)
        return known;
    return ty_memo_store(&painter->paints, texture,
                         plain ? compile_layers(painter, texture)
                               : compile_map(painter, texture, level));
}

const ty_paint *ty_paint_of(ty_painter *painter, const ty_texture *texture)
{
    return compile(painter, texture, 0);
}

const ty_paint_list *ty_paint_list_of(ty_painter *painter, const ty_texture_list *textures)
{
    const ty_paint_list *known = ty_memo_find(&painter->lists, textures);
    if (known)
        return known;
    ty_paint_list *list = TY_NEW(painter->arena, ty_paint_list);
    list->items = TY_NEW_ARRAY(painter->arena, const ty_paint *, textures->count);
    list->count = textures->count;
    for (size_t i = 0; i < list->count; i++) {
        list->items[i] = ty_paint_of(painter, textures->items[i]);
        list->traits |= list->items[i]->traits;
    }
    return ty_memo_store(&painter->lists, textures, list);
}
