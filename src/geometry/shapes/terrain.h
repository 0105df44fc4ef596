/* The heights of a height field, with two triangles to a cell, under a pyramid of least and
 * greatest heights. It lies in the unit cube. */
#ifndef TY_GEOMETRY_SHAPES_TERRAIN_H
#define TY_GEOMETRY_SHAPES_TERRAIN_H

#include "base/lanes.h"
#include "geometry/shapes/facet.h"

enum { TY_TERRAIN_LEVELS = 32 };

#define TY_HEIGHT_STEP (1.0 / UINT16_MAX)

/* A bound on the rounding error of a test in single precision, as a length in the cube. */
#define TY_TERRAIN_ROUNDING 2e-6f

typedef struct ty_height_range {
    uint16_t low, high;
} ty_height_range;

/* The height ranges of a block's quarters. One that lies beyond the edge has its low above its
 * high. */
typedef struct ty_quarters {
    TY_VECTOR(uint32_t, 4) ranges; /* Each has its low in the lower half, and its high above. */
} ty_quarters;

/* A square of 2^level cells a side. */
typedef struct ty_terrain_block {
    uint32_t x, z;
    int level;
} ty_terrain_block;

typedef struct ty_terrain {
    ty_height_field given;
    uint32_t cells_x, cells_z;
    double step_x, step_z;
    const ty_quarters *levels[TY_TERRAIN_LEVELS]; /* From 1 to one above the top. */
    int top;
    double steepest_x, steepest_z; /* The greatest slopes of any triangle. */
} ty_terrain;

static inline uint32_t ty_blocks_in(uint32_t cells, int level)
{
    return ((cells - 1) >> level) + 1;
}

static inline ty_terrain_block ty_quarter(ty_terrain_block b, unsigned which)
{
    return (ty_terrain_block){2 * b.x + (which & 1), 2 * b.z + (which >> 1), b.level - 1};
}

static inline const ty_quarters *ty_quarters_of(const ty_terrain *t, ty_terrain_block b)
{
    return &t->levels[b.level][(size_t)b.z * ty_blocks_in(t->cells_x, b.level) + b.x];
}

static inline ty_height_range ty_height_range_of(const ty_terrain *t, ty_terrain_block b)
{
    const ty_quarters *family =
        ty_quarters_of(t, (ty_terrain_block){b.x / 2, b.z / 2, b.level + 1});
    uint32_t range = family->ranges[b.x % 2 + b.z % 2 * 2];
    return (ty_height_range){(uint16_t)range, (uint16_t)(range >> 16)};
}

/* The boxes of a block's quarters, by axis, in cells and steps of height. */
typedef struct ty_quarter_boxes {
    ty_quad low[3], high[3];
} ty_quarter_boxes;

TY_INLINE ty_quarter_boxes ty_quarter_boxes_of(const ty_terrain *t, ty_terrain_block b)
{
    TY_VECTOR(uint32_t, 4) ranges = ty_quarters_of(t, b)->ranges;
    float side = (float)(1u << (b.level - 1));
    ty_quad x = ((ty_quad){0, 1, 0, 1} + (float)(2 * (int)b.x)) * side;
    ty_quad z = ((ty_quad){0, 0, 1, 1} + (float)(2 * (int)b.z)) * side;
    return (ty_quarter_boxes){
        {x, __builtin_convertvector((ty_int_quad)(ranges & UINT16_MAX), ty_quad), z},
        {x + side, __builtin_convertvector((ty_int_quad)(ranges >> 16), ty_quad), z + side}};
}

/* A bit for each quarter that is not beyond the edge. */
TY_INLINE unsigned ty_quarters_existing(const ty_quarter_boxes *boxes)
{
    return 0xf & ~ty_quad_less(boxes->high[1], boxes->low[1]);
}

/* Padded, so that rounding loses no ray between two blocks. */
static inline ty_box ty_terrain_block_box(const ty_terrain *t, ty_terrain_block b)
{
    ty_height_range r = ty_height_range_of(t, b);
    double side = (double)(1u << b.level), pad = TY_COINCIDENT;
    return (ty_box){ty_vec(b.x * side * t->step_x - pad, r.low * TY_HEIGHT_STEP - pad,
                           b.z * side * t->step_z - pad),
                    ty_vec((b.x + 1) * side * t->step_x + pad, r.high * TY_HEIGHT_STEP + pad,
                           (b.z + 1) * side * t->step_z + pad)};
}

static inline ty_vec3 ty_terrain_vertex(const ty_terrain *t, uint32_t x, uint32_t z)
{
    return ty_vec(x * t->step_x, t->given.heights[z * t->given.columns + x] * TY_HEIGHT_STEP,
                  z * t->step_z);
}

/* Triangle 2 (z cells_x + x) is the half of a cell nearer the origin, and the next the other. */
static inline void ty_terrain_corners(const ty_terrain *t, uint32_t facet, ty_vec3 corners[3])
{
    uint32_t far = facet & 1, x = facet / 2 % t->cells_x, z = facet / 2 / t->cells_x;
    corners[0] = ty_terrain_vertex(t, x + far, z + far);
    corners[1] = ty_terrain_vertex(t, x + 1 - far, z + far);
    corners[2] = ty_terrain_vertex(t, x + far, z + 1 - far);
}

/* The `facets` of its ty_primitive_type. */
void ty_terrain_facets(const void *data, const ty_facet_query *query);

#endif
