/* Tone maps: curves that fit any amount of light into a display's range. */
#ifndef TY_IMAGE_TONE_MAP_H
#define TY_IMAGE_TONE_MAP_H

#include <math.h>
#include <stddef.h>

#include "base/rgba.h"
#include "image/pixel.h"
#include "image/transfer.h"

/* Shards store these numbers. */
typedef enum ty_tone_map {
    TY_TONE_MAP_NONE,
    TY_TONE_MAP_AGX,
    TY_TONE_MAP_ACES,
    TY_TONE_MAP_REINHARD,
    TY_TONE_MAP_LANDSCAPE,
    TY_TONE_MAP_COUNT
} ty_tone_map;

/* What a display format must know of the scene. */
typedef struct ty_display {
    ty_tone_map tone_map;
    bool media_emit;
    float glare; /* The part of the light that is spread, before the tone map; see glare.h. */
} ty_display;

/* Returns false for an unknown name. Letter case is ignored. */
bool ty_tone_map_find(const char *name, ty_tone_map *map);

/* Both the colour and the result are encoded by `curve`, with the primaries of sRGB. Every map but
 * the first gives values from 0 to 1. */
ty_rgb ty_tone_map_apply(ty_tone_map map, ty_transfer curve, ty_rgb color);

/* The same for many colours, in place. Their fourth lanes are lost. */
void ty_tone_map_colors(ty_tone_map map, ty_transfer curve, ty_rgba *colors, size_t count);

/* The same for a pixel, whose colour is weighted by alpha before and after. The map sees the colour
 * with alpha divided out. A glow, which has light without cover, is mapped as if over black. */
ty_pixel ty_tone_map_pixel(ty_display display, ty_transfer curve, ty_pixel pixel);

/* Above this much light, a map shows a change at no more than knee / light of its size. */
static inline float ty_tone_map_knee(ty_tone_map map)
{
    return map == TY_TONE_MAP_NONE ? INFINITY : 0.5f;
}

#endif
