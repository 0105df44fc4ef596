/* One thread's cache of one quantity at the nodes of the lattice. */
#ifndef TY_RENDER_MEDIA_SHEET_H
#define TY_RENDER_MEDIA_SHEET_H

#include "render/media/plan.h"

/* A sheet wraps round after this many pixels. The same is added to the picture's coordinates, so
 * that they are positive and a zeroed entry matches none. */
enum { TY_SHEET_SIZE = 2 * TY_TILE_SIZE };

/* The lane of a node's values that holds the inverse of its length. */
enum { TY_INVERSE_LENGTH = 7 };

typedef struct ty_node {
    ty_octet values;  /* Glow, transmittance, an unused lane, and the inverse of the length. */
    ty_range lengths; /* The values hold for a segment of any of these lengths. */
    float slack;      /* The least by which they reach beyond its own. */
    int x, y;
    uint32_t kind; /* Equal for nodes that may be mixed; 0 if there is no such ray here. */
    ty_ray ray;
    double length;
    uint32_t sides; /* From ty_plan_sides(). */
    bool intricate;
} ty_node;

static inline ty_veil ty_node_veil(const ty_octet *values)
{
    ty_octet v = *values;
    return (ty_veil){ty_rgb_of(v[0], v[1], v[2]), ty_rgb_of(v[3], v[4], v[5])};
}

typedef struct ty_sheet ty_sheet;

/* Fills in a zeroed node for the sample at (x, y) in the picture. */
typedef void ty_node_filler(const ty_sheet *sheet, ty_node *node, double x, double y);

/* Four nodes about a sample, and what they say together. */
typedef struct ty_quad {
    int level, x, y; /* Of the first corner. */
    bool smooth;     /* If not, nothing below is set. */
    uint32_t kind;
    ty_octet first, across, down, twist; /* The bilinear polynomial, in pixels. */
    ty_range lengths;
    double slack;
} ty_quad;

typedef struct ty_verdict {
    int x, y; /* The cell's first corner. */
    bool smooth;
} ty_verdict;

struct ty_sheet {
    ty_node_filler *fill;
    void *context;
    size_t number; /* For the filler: a path or a lamp. */
    const ty_media *media;
    bool blurs; /* It gives up the intricate detail that is finer than its nodes. */
    ty_quad last[TY_COARSEST_LEVEL + 1];
    ty_verdict verdicts[TY_COARSEST_LEVEL + 1][TY_SHEET_SIZE / 2][TY_SHEET_SIZE / 2];
    ty_node nodes[TY_SHEET_SIZE][TY_SHEET_SIZE];
};

/* Coordinates here and below count the finest nodes, and have TY_SHEET_SIZE added. This gives the
 * place of one in the picture. */
static inline double ty_sheet_place(const ty_sheet *sheet, int coordinate)
{
    return (coordinate - TY_SHEET_SIZE) * sheet->media->spacing + 0.5;
}

const ty_node *ty_sheet_node(ty_sheet *sheet, int x, int y);

void ty_sheet_load(ty_sheet *sheet, int level, int x, int y);

/* The quad of a level that holds a pixel; valid until the next at that level. */
static inline const ty_quad *ty_sheet_quad(ty_sheet *sheet, int level, int x, int y)
{
    const ty_quad *quad = &sheet->last[level];
    if (((x ^ quad->x) | (y ^ quad->y)) >> level != 0)
        ty_sheet_load(sheet, level, x & -(1 << level), y & -(1 << level));
    return quad;
}

#endif
