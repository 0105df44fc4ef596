/* Textures, compiled. Each texture, pigment and normal is compiled once, however often it is used.
 */
#ifndef TY_RENDER_SCENE_MATERIAL_H
#define TY_RENDER_SCENE_MATERIAL_H

#include "base/pointer_map.h"
#include "base/rgba.h"
#include "field/field.h"
#include "scene/settings.h"
#include "scene/texture.h"

/* What may be true somewhere on a paint, its lower layers and its entries included. */
typedef enum ty_material_flag {
    TY_MATERIAL_VARIES = 1 << 0, /* Its colour depends on the place. */
    TY_MATERIAL_BUMPED = 1 << 1,
    TY_MATERIAL_READS_UV = 1 << 2,
    TY_MATERIAL_REFLECTS = 1 << 3,
    TY_MATERIAL_PASSES = 1 << 4, /* It lets light through. */
    TY_MATERIAL_SHOWS = 1 << 5,  /* It differs from no surface at all. */
} ty_material_flag;

typedef struct ty_material {
    ty_texture_kind kind;
    uint8_t material_flags;
    uint8_t depth;                 /* Levels of maps within it. */
    const ty_transform *transform; /* As the texture's. */
    const ty_field *field;         /* The pigment, or NULL for `color`; or a map's selector. */
    union {
        struct {
            const ty_finish *finish;
            const ty_bump *bump;
            const struct ty_material *below;
            ty_color color;
        };
        struct {
            const ty_map *map;
            const struct ty_material *const *entries; /* One for each of the map's. */
            const ty_transform *entry_frame; /* From their space outwards, if they have bumps. */
        };
    };
} ty_material;

/* The paints of a mesh's triangles. */
typedef struct ty_material_list {
    const ty_material **items;
    size_t count;
    unsigned material_flags; /* Of any of them. */
} ty_material_list;

typedef struct ty_material_compiler {
    ty_arena *arena;
    ty_compiler *compiler;
    const ty_settings *settings;
    ty_pointer_map paints, lists, pigments, selectors, bumps;
    float max_radiance; /* The most that any paint so far shines by itself, and at least 1. */
    int quality;
    bool translucent; /* Some finish is. */
} ty_material_compiler;

ty_material_compiler ty_material_compiler_start(ty_arena *arena, ty_compiler *compiler,
                                                const ty_settings *settings);

const ty_material *ty_material_of(ty_material_compiler *materials, const ty_texture *texture);
const ty_material_list *ty_material_list_of(ty_material_compiler *materials,
                                            const ty_texture_list *textures);

/* Limits on a pigment's colours, read from its maps. */
typedef struct ty_gamut {
    float peak;    /* Of any channel, and at least 1. */
    bool may_pass; /* It has filter or transmit. */
} ty_gamut;

ty_gamut ty_pigment_gamut(const ty_pigment *pigment);

/* The part of the light from behind that a layer of this colour lets through. */
static inline ty_rgba ty_color_passes(const ty_color *color)
{
    return ty_rgba_of(&color->rgb) * color->filter + ty_rgba_all(color->transmit);
}

/* How much a layer of this colour shows of its own. */
static inline float ty_color_opacity(const ty_color *color, const ty_settings *settings)
{
    float filtered = settings->legacy_opacity ? ty_rgb_peak(color->rgb) : 1;
    return 1 - color->filter * filtered - color->transmit;
}

/* The light that a white layer shows with no light. */
static inline ty_rgba ty_finish_radiance(const ty_finish *finish, const ty_settings *settings)
{
    return ty_rgba_of(&finish->ambient) * ty_rgba_of(&settings->ambient_light) +
           ty_rgba_of(&finish->emission) * settings->gain;
}

static inline bool ty_finish_reflects(const ty_finish *finish)
{
    return ty_rgb_peak(finish->reflection.high) > 0 || ty_rgb_peak(finish->reflection.low) > 0;
}

#endif
