/* Finds what the rays of a block meet first, and what stands between that and a light. Only simple
 * solids are met here. A pixel that may show anything else is left to the plain tracer. */
#ifndef TY_RENDER_COHERENT_BLOCK_HITS_H
#define TY_RENDER_COHERENT_BLOCK_HITS_H

#include "render/coherent/candidates.h"
#include "render/surface/tracer.h"
#include "render/walk/light_choice.h"

#define ty_block_hits_find TY_KERNEL(ty_block_hits_find)
#define ty_block_hits_touch TY_KERNEL(ty_block_hits_touch)
#define ty_block_shadows_cast TY_KERNEL(ty_block_shadows_cast)

typedef struct ty_block_hits {
    ty_pixel_block block;
    ty_vec8 directions[TY_BLOCK_ROWS];
    ty_nodes eye;
    ty_candidates candidates;
    ty_int32x8 leaves[TY_BLOCK_ROWS]; /* See ty_block_leaf_of(); negative where the sky shows. */
    ty_block_mask unsure;
} ty_block_hits;

/* The pixels that show one leaf. */
typedef struct ty_block_leaf {
    const ty_simple_solid *solid;
    const ty_simple_leaf *leaf;
    ty_block_mask pixels;
    ty_box bounds; /* Of their points. */
} ty_block_leaf;

/* The block's `x` and `y` must be set. It sets the lengths, but no points. */
void ty_block_hits_find(ty_part_cache *parts, const ty_camera *camera, ty_block_hits *hits);

/* The leaf that the first of some pixels shows, with all the pixels that surely show it. */
TY_INLINE ty_block_leaf ty_block_leaf_of(const ty_block_hits *hits, ty_block_mask pixels)
{
    int first = __builtin_ctzll(pixels), key = hits->leaves[first / TY_LANES][first % TY_LANES];
    const ty_simple_solid *solid = &hits->candidates.items[key / TY_MOST_SIMPLE_LEAVES];
    ty_block_leaf own = {solid, .leaf = &solid->leaves[key % TY_MOST_SIMPLE_LEAVES]};
    for (unsigned row = 0; row < TY_BLOCK_ROWS; row++)
        own.pixels |= ty_block_mask_of(ty_mask_bits(hits->leaves[row] == key), row) & ~hits->unsure;
    return own;
}

/* Sets the points and normals of a leaf's pixels, and their bounds. */
void ty_block_hits_touch(ty_block_hits *hits, ty_block_leaf *own);

/* Dims the colour of a light at some of a leaf's pixels by the surfaces in its way. It may add to
 * the pixels that are unsure. */
void ty_block_shadows_cast(ty_tracer *tracer, ty_part_cache *parts, ty_block_hits *hits,
                           const ty_block_leaf *own, ty_block_mask pixels,
                           ty_chosen_lights light[TY_BLOCK_ROWS]);

#endif
