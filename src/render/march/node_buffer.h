/* One thread's cache of one quantity at the nodes of the lattice. */
#ifndef TY_RENDER_MARCH_NODE_BUFFER_H
#define TY_RENDER_MARCH_NODE_BUFFER_H

#include "render/march/screen_plan.h"

/* A sheet wraps round after this many pixels. The same is added to the picture's coordinates, so
 * that they are positive and a zeroed entry matches none. */
enum { TY_NODE_BUFFER_SIZE = 2 * TY_TILE_SIZE };

/* The lane of a node's values that holds the inverse of its length. */
enum { TY_INVERSE_LENGTH = 7 };

typedef struct ty_screen_node {
    ty_float8 values; /* Glow, transmittance, an unused lane, and the inverse of the length. */
    ty_range lengths; /* The values hold for a segment of any of these lengths. */
    float slack;      /* The least by which they reach beyond its own. */
    int x, y;
    uint32_t kind; /* Equal for nodes that may be mixed; 0 if there is no such ray here. */
    ty_ray ray;
    double length;
    uint32_t sides; /* From ty_plan_sides(). */
    bool high_frequency;
} ty_screen_node;

static inline ty_segment_radiance ty_node_integral(const ty_float8 *values)
{
    ty_float8 v = *values;
    return (ty_segment_radiance){ty_rgb_of(v[0], v[1], v[2]), ty_rgb_of(v[3], v[4], v[5])};
}

typedef struct ty_node_buffer ty_node_buffer;

/* Fills in a zeroed node for the sample at (x, y) in the picture. */
typedef void ty_node_filler(const ty_node_buffer *buffer, ty_screen_node *node, double x, double y);

/* Four nodes about a sample, and what they say together. */
typedef struct ty_bilinear_patch {
    int level, x, y; /* Of the first corner. */
    bool smooth;     /* If not, nothing below is set. */
    uint32_t kind;
    ty_float8 first, across, down, twist; /* The bilinear polynomial, in pixels. */
    ty_range lengths;
    double slack;
} ty_bilinear_patch;

typedef struct ty_smoothness {
    int x, y; /* The cell's first corner. */
    bool smooth;
} ty_smoothness;

struct ty_node_buffer {
    ty_node_filler *fill;
    void *context;
    size_t number; /* For the filler: a path or a light. */
    const ty_media *media;
    bool blurs; /* It gives up the intricate detail that is finer than its nodes. */
    ty_bilinear_patch last[TY_COARSEST_LEVEL + 1];
    ty_smoothness verdicts[TY_COARSEST_LEVEL + 1][TY_NODE_BUFFER_SIZE / 2][TY_NODE_BUFFER_SIZE / 2];
    ty_screen_node nodes[TY_NODE_BUFFER_SIZE][TY_NODE_BUFFER_SIZE];
};

/* Coordinates here and below count the finest nodes, and have TY_NODE_BUFFER_SIZE added. This gives
 * the place of one in the picture. */
static inline double ty_node_buffer_place(const ty_node_buffer *buffer, int coordinate)
{
    return (coordinate - TY_NODE_BUFFER_SIZE) * buffer->media->spacing + 0.5;
}

const ty_screen_node *ty_node_buffer_node(ty_node_buffer *buffer, int x, int y);

void ty_node_buffer_load(ty_node_buffer *buffer, int level, int x, int y);

/* The quad of a level that holds a pixel; valid until the next at that level. */
static inline const ty_bilinear_patch *ty_node_buffer_quad(ty_node_buffer *buffer, int level, int x,
                                                           int y)
{
    const ty_bilinear_patch *quad = &buffer->last[level];
    if (((x ^ quad->x) | (y ^ quad->y)) >> level != 0)
        ty_node_buffer_load(buffer, level, x & -(1 << level), y & -(1 << level));
    return quad;
}

#endif
