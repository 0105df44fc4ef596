/* Adaptive subsampling in screen space: interpolates the media's radiance and transmittance between
 * pixels, where that meets the tolerance.
 *
 * Nodes are the rays of every 16th, 8th ... pixel, and their reflections. A cell of 3 by 3 nodes is
 * smooth if its corners predict the other five. A segment is interpolated in the coarsest smooth
 * cell whose nodes match its ray and its length, and is marched if there is none. Each thread
 * caches nodes and smoothness, but both depend on their coordinates alone. */
#ifndef TY_RENDER_MARCH_SCREEN_CACHE_H
#define TY_RENDER_MARCH_SCREEN_CACHE_H

#include "render/march/march.h"
#include "render/march/node_buffer.h"
#include "render/surface/pixel_block.h"

typedef struct ty_screen_cache ty_screen_cache;

/* Where the values come from. */
typedef struct ty_screen_source {
    void *context;

    /* As ty_trace_visibility_pass(). */
    size_t (*segments)(void *context, double x, double y, ty_segment *segments, size_t capacity);

    /* For the segment of a node, and for one that cannot be interpolated. */
    ty_march_result (*node)(void *context, const ty_segment *segment);
    ty_segment_radiance (*miss)(void *context, const ty_segment *segment);
    ty_rgb (*transmittance)(void *context, size_t light, ty_vec3 point);
} ty_screen_source;

/* One thread's cache. The marcher must have a plan. */
ty_screen_cache *ty_screen_cache_create(ty_arena *arena, const ty_marcher *marcher,
                                        ty_screen_source source);

/* One of the four finest nodes around a segment, its position in the picture, and its bilinear
 * weight. */
typedef struct ty_screen_corner {
    const ty_screen_node *node;
    const ty_node_ray *ray;
    double x, y;
    float weight;
} ty_screen_corner;

/* For a segment that missed the cache. Returns false unless the four nodes match its ray, and pass
 * narrow light beams on the same side. Nodes of another `kind` get no weight. */
bool ty_screen_cache_corners(ty_screen_cache *cache, const ty_segment *segment,
                             ty_screen_corner corners[4]);

ty_segment_radiance ty_screen_cache_integral(ty_screen_cache *cache, const ty_segment *segment);

/* The transmittance from a light to a surface point. It can be interpolated only if the point ends
 * the camera segment that was last given to ty_screen_cache_integral(). */
ty_rgb ty_screen_cache_transmittance(ty_screen_cache *cache, size_t light, ty_vec3 point);

/* The same two for some pixels of a block. They march no ray
 * but the nodes', and return the pixels that they have not set. */
ty_block_mask ty_screen_cache_integrate_block(ty_screen_cache *cache, const ty_pixel_block *block,
                                              ty_block_mask pixels, ty_block_radiance *found);
ty_block_mask ty_screen_cache_block_transmittance(ty_screen_cache *cache, size_t light,
                                                  const ty_pixel_block *block, ty_block_mask pixels,
                                                  ty_block_radiance *found);

#endif
