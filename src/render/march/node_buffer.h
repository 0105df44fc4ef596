/* One thread's values of one quantity at the nodes of the screen cache. */
#ifndef TY_RENDER_MARCH_NODE_BUFFER_H
#define TY_RENDER_MARCH_NODE_BUFFER_H

#include "base/lanes.h"
#include "base/rgba.h"
#include "render/march/screen_plan.h"

/* A buffer wraps around after this many nodes. The same number is added to node coordinates, so
 * that they are positive and a zeroed entry matches none. */
enum {
    TY_NODE_BUFFER_SIZE = 2 * TY_TILE_SIZE,
    TY_NODE_SLOTS = TY_NODE_BUFFER_SIZE * TY_NODE_BUFFER_SIZE
};

/* The lanes of a node's values. Each colour begins a half of the vector, and so is read at once. */
enum { TY_RADIANCE_LANE = 0, TY_TRANSMITTANCE_LANE = 4, TY_INVERSE_LENGTH_LANE = 7 };

/* The kind of a node that shows the sky, or a surface in no light group. */
enum { TY_GLOBALLY_LIT = 1 };

/* It fills one cache line. */
typedef struct ty_screen_node {
    _Alignas(64) ty_float8 values;
    ty_range lengths;    /* The values hold for a segment of any of these lengths. */
    float length_margin; /* The distance from its own length to the nearer end of that range. */
    uint32_t kind;       /* Only nodes of one kind are interpolated. 0 if there is no ray here. */
    uint32_t beam_sides; /* From ty_screen_plan_beam_sides(). */
    bool high_frequency;
    bool is_interpolated;
} ty_screen_node;

/* The segment that a node was found for. */
typedef struct ty_node_ray {
    ty_ray ray;
    double length;
} ty_node_ray;

static inline ty_rgba ty_node_color(const ty_float8 *values, int first_lane)
{
    return ty_quad_load((const float *)values + first_lane);
}

static inline ty_segment_radiance ty_node_integral(const ty_float8 *values)
{
    return (ty_segment_radiance){ty_rgba_rgb(ty_node_color(values, TY_RADIANCE_LANE)),
                                 ty_rgba_rgb(ty_node_color(values, TY_TRANSMITTANCE_LANE))};
}

typedef struct ty_node_buffer ty_node_buffer;

/* Fills in the zeroed node at (x, y). */
typedef void ty_node_filler(const ty_node_buffer *buffer, ty_screen_node *node, int x, int y);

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
    ty_screen_node *nodes; /* By slot. They need no clearing. */
    ty_node_ray *rays;     /* Likewise, or NULL. A buffer that keeps them has no `widest_gap`. */
    uint32_t tags[TY_NODE_SLOTS]; /* Which node each slot has. */
};

/* Coordinates here and below count the finest nodes, and have TY_NODE_BUFFER_SIZE added. This
 * converts one to pixels. */
static inline double ty_node_buffer_place(const ty_node_buffer *buffer, int coordinate)
{
    return (coordinate - TY_NODE_BUFFER_SIZE) * buffer->marcher->spacing + 0.5;
}

/* Nodes with the same place in the coarsest cells lie together, so a smooth picture touches little
 * of the buffer. */
static inline size_t ty_node_buffer_slot(unsigned x, unsigned y)
{
    enum { SIDE = 8, ACROSS = TY_NODE_BUFFER_SIZE / SIDE };
    return ((y % SIDE * SIDE + x % SIDE) * ACROSS + y / SIDE % ACROSS) * ACROSS + x / SIDE % ACROSS;
}

/* Tells apart the nodes that share a slot. It is never 0. */
static inline uint32_t ty_node_buffer_tag(unsigned x, unsigned y)
{
    return y / TY_NODE_BUFFER_SIZE << 16 | x / TY_NODE_BUFFER_SIZE | 1u << 31;
}

/* Computes a node that the buffer does not hold. */
const ty_screen_node *ty_node_buffer_fill(ty_node_buffer *buffer, int x, int y);

TY_INLINE const ty_screen_node *ty_node_buffer_node(ty_node_buffer *buffer, int x, int y)
{
    size_t slot = ty_node_buffer_slot((unsigned)x, (unsigned)y);
    return buffer->tags[slot] == ty_node_buffer_tag((unsigned)x, (unsigned)y)
               ? &buffer->nodes[slot]
               : ty_node_buffer_fill(buffer, x, y);
}

/* For a buffer that keeps rays, and a node whose kind is not 0. */
static inline const ty_node_ray *ty_node_buffer_ray(ty_node_buffer *buffer, int x, int y)
{
    return &buffer->rays[ty_node_buffer_node(buffer, x, y) - buffer->nodes];
}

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
