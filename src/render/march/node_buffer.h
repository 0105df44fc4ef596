/* One thread's values of one quantity at the nodes of the screen cache. */
#ifndef TY_RENDER_MARCH_NODE_BUFFER_H
#define TY_RENDER_MARCH_NODE_BUFFER_H

#include "render/march/screen_plan.h"

/* A buffer wraps around after this many nodes. The same number is added to node coordinates, so
 * that they are positive and a zeroed entry matches none. */
enum { TY_NODE_BUFFER_SIZE = 2 * TY_TILE_SIZE };

/* The lane of a node's values that holds the inverse of its length. */
enum { TY_INVERSE_LENGTH = 7 };

/* The kind of a node that shows the sky, or a surface in no light group. */
enum { TY_GLOBALLY_LIT = 1 };

typedef struct ty_screen_node {
    ty_float8 values;    /* Radiance, transmittance, an unused lane, and 1 / length. */
    ty_range lengths;    /* The values hold for a segment of any of these lengths. */
    float length_margin; /* The distance from `length` to the nearer end of that range. */
    int x, y;
    uint32_t kind; /* Only nodes of one kind are interpolated. 0 if there is no ray here. */
    ty_ray ray;
    double length;       /* NaN if the node was interpolated. */
    uint32_t beam_sides; /* From ty_screen_plan_beam_sides(). */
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

/* The bilinear interpolant of the four nodes around a sample. */
typedef struct ty_bilinear_patch {
    int level, x, y; /* Of the first corner. */
    bool smooth;     /* If not, nothing below is set. */
    uint32_t kind;
    ty_float8 first, across, down, cross_term; /* Coefficients of 1, x, y and xy. */
    ty_range lengths;
    double length_margin;
} ty_bilinear_patch;

TY_INLINE ty_float8 ty_bilinear_patch_at(const ty_bilinear_patch *patch, ty_float8 x, ty_float8 y)
{
    return patch->first + patch->down * y + (patch->across + patch->cross_term * y) * x;
}

typedef struct ty_smoothness {
    int x, y; /* The cell's first corner. */
    bool smooth;
} ty_smoothness;

struct ty_node_buffer {
    ty_node_filler *fill;
    void *context;
    size_t number; /* For `fill`: a ray path or a light. */
    const ty_marcher *marcher;
    bool drops_fine_detail; /* High-frequency detail between the finest nodes is not resolved. */
    int widest_gap; /* Nodes on a smooth line are interpolated from others up to this far off. */
    ty_bilinear_patch last[TY_COARSEST_LEVEL + 1];
    ty_smoothness smoothness[TY_COARSEST_LEVEL + 1][TY_NODE_BUFFER_SIZE / 2]
                            [TY_NODE_BUFFER_SIZE / 2];
    uint32_t held[TY_NODE_BUFFER_SIZE * TY_NODE_BUFFER_SIZE]; /* Which node each slot has. */
    ty_screen_node nodes[TY_NODE_BUFFER_SIZE * TY_NODE_BUFFER_SIZE];
};

/* Coordinates here and below count the finest nodes, and have TY_NODE_BUFFER_SIZE added. This
 * converts one to pixels. */
static inline double ty_node_buffer_place(const ty_node_buffer *buffer, int coordinate)
{
    return (coordinate - TY_NODE_BUFFER_SIZE) * buffer->marcher->spacing + 0.5;
}

const ty_screen_node *ty_node_buffer_node(ty_node_buffer *buffer, int x, int y);

void ty_node_buffer_load(ty_node_buffer *buffer, int level, int x, int y);

/* The patch of a level that holds a node. It is valid until the next call for that level. */
static inline const ty_bilinear_patch *ty_node_buffer_patch(ty_node_buffer *buffer, int level,
                                                            int x, int y)
{
    const ty_bilinear_patch *patch = &buffer->last[level];
    if (((x ^ patch->x) | (y ^ patch->y)) >> level != 0)
        ty_node_buffer_load(buffer, level, x & -(1 << level), y & -(1 << level));
    return patch;
}

#endif
