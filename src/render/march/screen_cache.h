/* Veils interpolated across the picture, where that is within the tolerance.
 *
 * Nodes are the rays of every 16th, 8th ... pixel, and their reflections. A cell of 3 by 3 nodes is
 * smooth if its corners predict the other five. A segment takes its veil from the coarsest smooth
 * cell whose nodes go where it goes and end where it ends, and is gathered itself if there is none.
 * Nodes and verdicts are cached by each thread, but depend on their coordinates alone. */
#ifndef TY_RENDER_MARCH_SCREEN_CACHE_H
#define TY_RENDER_MARCH_SCREEN_CACHE_H

#include "render/march/march.h"
#include "render/march/node_buffer.h"

typedef struct ty_screen_cache ty_screen_cache;

/* Where veils come from: for a node, and for a segment that cannot be interpolated. */
typedef struct ty_screen_cache_source {
    ty_gathered (*node)(ty_media_cursor *cursor, const ty_segment *segment);
    ty_gathered (*stray)(ty_media_cursor *cursor, const ty_segment *segment);
} ty_screen_cache_source;

/* The cursor's media must have a plan. */
ty_screen_cache *ty_screen_cache_create(ty_media_cursor *cursor, ty_screen_cache_source source);

/* One of the finest nodes about a segment, its place in the picture, and its bilinear weight. */
typedef struct ty_corner {
    const ty_screen_node *node;
    double x, y;
    float weight;
} ty_corner;

/* For a stray. Returns false unless the four go where it goes, and pass the same things. Those of
 * another kind get no weight. */
bool ty_screen_cache_corners(ty_screen_cache *screen_cache, const ty_segment *segment,
                             ty_corner corners[4]);

ty_segment_radiance ty_screen_cache_integral(ty_screen_cache *screen_cache,
                                             const ty_segment *segment);

/* The same for a light's light on a surface, if the point ends the camera's segment that was last
 * given to ty_screen_cache_integral(). */
ty_light_transmittance ty_screen_cache_transmittance(ty_screen_cache *screen_cache, size_t light,
                                                     ty_vec3 point);

#endif
