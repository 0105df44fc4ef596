/* What a surface looks like. Textures are immutable and shared. */
#ifndef TY_SCENE_TEXTURE_H
#define TY_SCENE_TEXTURE_H

#include "field/pattern.h"
#include "scene/finish.h"

typedef struct ty_texture ty_texture;

typedef enum ty_texture_kind {
    TY_TEXTURE_PLAIN,        /* A pigment, a finish and perhaps a normal, over the layers below. */
    TY_TEXTURE_MAP,          /* The pattern's value is looked up among the entries' positions. */
    TY_TEXTURE_AVERAGE,      /* The positions are weights; the pattern only warps the point. */
    TY_TEXTURE_MATERIAL_MAP, /* The index of the pattern's image, modulo the count, picks one. */
    TY_TEXTURE_UV,           /* The one entry is read at (u, v, 0); a transform only turns bumps. */
} ty_texture_kind;

struct ty_texture {
    ty_texture_kind kind;

    /* From this layer's space outwards; NULL for none. It does not act on the layers below. It is
     * kept out of the patterns so that moved copies of a texture share them. */
    const ty_transform *transform;

    union {
        struct {
            const ty_pigment *pigment; /* Never NULL. */
            const ty_normal *normal;   /* NULL for none. */
            const ty_finish *finish;   /* Never NULL. */
            const ty_texture *below;   /* The next layer, which is plain too; or NULL. */
        };
        struct {
            const ty_pattern *pattern; /* Entries are read at its warped point. */
            const ty_map *map;
        };
    };
};

typedef struct ty_texture_list {
    const ty_texture *const *items;
    size_t count;
} ty_texture_list;

static inline const ty_texture *ty_texture_below(const ty_texture *layer)
{
    return layer->kind == TY_TEXTURE_PLAIN ? layer->below : NULL;
}

/* The texture with every layer moved. It may be NULL. `transform` is kept, not copied. */
const ty_texture *ty_texture_transformed(ty_arena *arena, const ty_texture *texture,
                                         const ty_transform *transform);

#endif
