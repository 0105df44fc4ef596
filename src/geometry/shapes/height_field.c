/* Terrain: two triangles to a cell, under a pyramid of least and greatest heights. The inside is
 * all that lies below them. */
#include <stdlib.h>

#include "base/lanes.h"
#include "geometry/shapes/facet.h"

enum { MOST_LEVELS = 32 };

static const double UNIT = 1.0 / UINT16_MAX;
static const float SINGLE_ROUNDING = 2e-6f;

typedef struct height_range {
    uint16_t low, high;
} height_range;

/* The height ranges of a block's quarters. One that lies beyond the edge has its low above its
 * high. */
typedef struct quarters {
    TY_VECTOR(uint32_t, 4) ranges; /* Each has its low in the lower half, and its high above. */
} quarters;

/* A square of 2^level cells a side. */
typedef struct block {
    uint32_t x, z;
    int level;
} block;

typedef struct terrain {
    ty_height_field given;
    uint32_t cells_x, cells_z;
    double step_x, step_z;
    const quarters *levels[MOST_LEVELS]; /* From 1 to one above the top. */
    int top;
    double steepest_x, steepest_z; /* The greatest slopes of any triangle. */
} terrain;

static uint32_t blocks_in(uint32_t cells, int level)
{
    return ((cells - 1) >> level) + 1;
}

static bool exists(const terrain *t, block b)
{
    return b.x << b.level < t->cells_x && b.z << b.level < t->cells_z;
}

static block quarter(block b, unsigned which)
{
    return (block){2 * b.x + (which & 1), 2 * b.z + (which >> 1), b.level - 1};
}

static inline height_range widen(height_range a, height_range b)
{
    return (height_range){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

static inline const quarters *quarters_of(const terrain *t, block b)
{
    return &t->levels[b.level][(size_t)b.z * blocks_in(t->cells_x, b.level) + b.x];
}

static inline height_range height_range_of(const terrain *t, block b)
{
    const quarters *family = quarters_of(t, (block){b.x / 2, b.z / 2, b.level + 1});
    uint32_t range = family->ranges[b.x % 2 + b.z % 2 * 2];
    return (height_range){(uint16_t)range, (uint16_t)(range >> 16)};
}

/* Padded, so that rounding loses no ray between two blocks. */
static inline ty_box block_box(const terrain *t, block b)
{
    height_range r = height_range_of(t, b);
    double side = (double)(1u << b.level), pad = TY_COINCIDENT;
    return (ty_box){
        ty_vec(b.x * side * t->step_x - pad, r.low * UNIT - pad, b.z * side * t->step_z - pad),
        ty_vec((b.x + 1) * side * t->step_x + pad, r.high * UNIT + pad,
               (b.z + 1) * side * t->step_z + pad)};
}

static inline ty_vec3 vertex(const terrain *t, uint32_t x, uint32_t z)
{
    return ty_vec(x * t->step_x, t->given.heights[z * t->given.columns + x] * UNIT, z * t->step_z);
}

/* Triangle 2 (z cells_x + x) is the half of a cell nearer the origin, and the next the other. */
static void facet_corners(const terrain *t, uint32_t facet, ty_vec3 corners[3])
{
    uint32_t far = facet & 1, x = facet / 2 % t->cells_x, z = facet / 2 / t->cells_x;
    corners[0] = vertex(t, x + far, z + far);
    corners[1] = vertex(t, x + 1 - far, z + far);
    corners[2] = vertex(t, x + far, z + 1 - far);
}

static ty_box terrain_bounds(const void *data)
{
    const terrain *t = data;
    height_range r = height_range_of(t, (block){0, 0, t->top});
    return (ty_box){ty_vec(0, ty_max(r.low * UNIT, t->given.water_level), 0),
                    ty_vec(1, r.high * UNIT, 1)};
}

static ty_box terrain_body(const void *data)
{
    ty_box box = terrain_bounds(data);
    box.low.y = -INFINITY;
    return box;
}

/* Whether a point is below the triangles, or those at the nearest edge. */
static bool is_below(const terrain *t, ty_vec3 point)
{
    double x = ty_clamp(point.x, 0, 1) * t->cells_x, z = ty_clamp(point.z, 0, 1) * t->cells_z;
    uint32_t column = (uint32_t)ty_min(x, t->cells_x - 1),
             row = (uint32_t)ty_min(z, t->cells_z - 1);
    x -= column;
    z -= row;
    bool far = x + z > 1;
    ty_vec3 c[3];
    facet_corners(t, 2 * (row * t->cells_x + column) + far, c);
    return point.y <
           c[0].y + (far ? 1 - x : x) * (c[1].y - c[0].y) + (far ? 1 - z : z) * (c[2].y - c[0].y);
}

static bool terrain_inside(const void *data, ty_vec3 point)
{
    return ty_box_contains(terrain_body(data), point) && is_below(data, point);
}

/* One coordinate of a ray, in every lane. It meets the plane at p after (p - origin) * slope, and
 * `pad` covers rounding. */
typedef struct ray_axis {
    ty_quad origin, slope, pad;
} ray_axis;

typedef struct march {
    const terrain *terrain;
    const ty_ray *ray;
    ty_hit_list *list;
    ty_ray_shear shear;
    ty_range along;
    bool below;

    /* Blocks are found in single precision, in cells and steps of height, by a ray that starts at
     * the terrain's box. It ends at `reach`. */
    double start, rate;
    float reach;
    ray_axis axes[3];
    unsigned nearest_quarter;
} march;

static void find_reach(march *m)
{
    m->reach = (float)ty_min((m->along.high - m->start) * m->rate, 4) + SINGLE_ROUNDING;
}

static void record(march *m, double distance, uint32_t facet)
{
    if (!(distance > m->along.low && distance < m->along.high))
        return;
    bool dry = ty_ray_at(m->ray, distance).y >= m->terrain->given.water_level - TY_COINCIDENT;
    ty_hit_list_add(m->list, distance, facet, dry ? TY_CROSS_BOUNDARY : TY_CROSS_INVISIBLE);
    m->along.high = ty_min(m->along.high, m->list->along.high);
    m->below = !m->below;
    find_reach(m);
}

static void cross_cell(march *m, block cell)
{
    ty_vec3 c[4];
    for (unsigned i = 0; i < 4; i++) {
        ty_vec3 corner = vertex(m->terrain, cell.x + (i & 1), cell.z + (i >> 1));
        c[i] = ty_shear_point(&m->shear, &corner);
    }
    uint32_t facet = 2 * (cell.z * m->terrain->cells_x + cell.x);
    record(m, ty_facet_distance(&m->shear, c[0], c[1], c[2]), facet);
    record(m, ty_facet_distance(&m->shear, c[3], c[2], c[1]), facet + 1);
}

/* Narrows four intervals to where they are between two planes each. */
TY_INLINE void clip_slabs(const ray_axis *axis, ty_quad low, ty_quad high, ty_quad in[2])
{
    ty_quad a = (low - axis->origin) * axis->slope, b = (high - axis->origin) * axis->slope;
    in[0] = ty_quad_max(in[0], ty_quad_min(a, b) - axis->pad);
    in[1] = ty_quad_min(in[1], ty_quad_max(a, b) + axis->pad);
}

/* Returns a bit for each quarter of a block that the ray meets, and stores where it enters each. */
TY_INLINE unsigned meet_quarters(const march *m, block b, ty_quad *entries)
{
    TY_VECTOR(uint32_t, 4) ranges = quarters_of(m->terrain, b)->ranges;
    ty_quad low = __builtin_convertvector((ty_int_quad)(ranges & UINT16_MAX), ty_quad),
            high = __builtin_convertvector((ty_int_quad)(ranges >> 16), ty_quad);
    float side = (float)(1u << (b.level - 1));
    ty_quad x = ((ty_quad){0, 1, 0, 1} + (float)(2 * (int)b.x)) * side;
    ty_quad z = ((ty_quad){0, 0, 1, 1} + (float)(2 * (int)b.z)) * side;
    ty_quad in[2] = {{0}, m->reach - (ty_quad){0}};
    clip_slabs(&m->axes[0], x, x + side, in);
    clip_slabs(&m->axes[1], low, high, in);
    clip_slabs(&m->axes[2], z, z + side, in);
    *entries = in[0];
    return 0xf & ~(ty_quad_less(in[1], in[0]) | ty_quad_less(high, low));
}

static void cross_block(march *m, uint32_t column, uint32_t row, int level);

TY_INLINE void cross_block_or_cell(march *m, block b)
{
    if (b.level > 0)
        cross_block(m, b.x, b.z, b.level);
    else
        cross_cell(m, b);
}

/* The block is passed as three numbers, since a struct would go through the stack and stall. Each
 * quarter has a branch of its own, so the processor can go on down before the test has ended. */
static void cross_block(march *m, uint32_t column, uint32_t row, int level)
{
    block b = {column, row, level};
    ty_quad entries;
    unsigned met = meet_quarters(m, b, &entries);
    TY_UNROLLED
    for (unsigned turn = 0; turn < 4; turn++) {
        unsigned i = turn ^ m->nearest_quarter;
        if (met >> i & 1 && entries[i] <= m->reach)
            cross_block_or_cell(m, quarter(b, i));
    }
}

/* A ray that is above the triangles and rises faster than any of them meets none. */
static bool rises_clear(const terrain *t, ty_vec3 point, ty_vec3 direction)
{
    return direction.y > t->steepest_x * fabs(direction.x) + t->steepest_z * fabs(direction.z) &&
           !is_below(t, point);
}

static void cross_blocks(march *m)
{
    const terrain *t = m->terrain;
    block whole = {0, 0, t->top};
    ty_box box = block_box(t, whole);
    ty_range in = ty_box_clip(&box, m->ray, m->along);
    if (!(in.low <= in.high) || (m->list->mode != TY_ALL_HITS &&
                                 rises_clear(t, ty_ray_at(m->ray, in.low), m->ray->direction)))
        return;
    m->shear = ty_ray_shear_of(m->ray, m->list->mode == TY_ALL_HITS);
    m->start = in.low;
    m->rate = ty_magnitude(m->ray->direction);
    ty_vec3 entry = ty_ray_at(m->ray, in.low), units = ty_vec(t->step_x, UNIT, t->step_z);
    ty_vec3 counts = ty_vec(t->cells_x, UINT16_MAX, t->cells_z);
    for (int axis = 0; axis < 3; axis++) {
        double slope = ty_clamp(m->rate / m->ray->direction.at[axis], -1e20, 1e20);
        m->axes[axis] = (ray_axis){(float)(entry.at[axis] * counts.at[axis]) - (ty_quad){0},
                                   (float)(slope * units.at[axis]) - (ty_quad){0},
                                   (float)(fabs(slope) * SINGLE_ROUNDING) - (ty_quad){0}};
    }
    find_reach(m);
    m->nearest_quarter = (m->axes[0].slope[0] < 0) | (m->axes[2].slope[0] < 0) << 1;
    cross_block_or_cell(m, whole);
}

static void terrain_cross(const void *data, const ty_ray *ray, ty_hit_list *list)
{
    const terrain *t = data;
    march m; /* Clearing it would take as long as many a search. */
    m.terrain = t, m.ray = ray, m.list = list, m.along = list->along, m.below = false;
    if (list->mode != TY_ALL_HITS) {
        cross_blocks(&m);
        return;
    }
    ty_box column = {ty_vec(0, -INFINITY, 0), ty_vec(1, 2, 1)};
    ty_range over = m.along = ty_box_clip(&column, ray, list->along);
    if (!(over.low < over.high))
        return;
    m.below = isinf(over.low) || is_below(t, ty_ray_at(ray, over.low));
    if (m.below)
        ty_hit_list_add(list, over.low, 0, TY_CROSS_INVISIBLE);
    cross_blocks(&m);
    if (m.below)
        ty_hit_list_add(list, over.high, 0, TY_CROSS_INVISIBLE);
}

/* By central differences, or one-sided ones at the edge. */
static ty_vec3 vertex_normal(const terrain *t, uint32_t x, uint32_t z)
{
    ty_vec3 across = ty_sub(vertex(t, x + (x < t->cells_x), z), vertex(t, x - (x > 0), z));
    ty_vec3 along = ty_sub(vertex(t, x, z + (z < t->cells_z)), vertex(t, x, z - (z > 0)));
    return ty_vec(-across.y / across.x, 1, -along.y / along.z);
}

static void terrain_touch(const void *data, const ty_ray *ray, uint32_t facet, ty_contact *contact)
{
    (void)ray;
    const terrain *t = data;
    ty_vec3 corners[3];
    facet_corners(t, facet, corners);
    ty_facet_touch(corners, NULL, contact);
    uint32_t x = facet / 2 % t->cells_x, z = facet / 2 / t->cells_x;
    double u = contact->point.x * t->cells_x - x, v = contact->point.z * t->cells_z - z;
    for (unsigned i = 0; i < 4 && t->given.smooth; i++)
        contact->normal = ty_step(contact->normal, vertex_normal(t, x + (i & 1), z + (i >> 1)),
                                  (i & 1 ? u : 1 - u) * (i >> 1 ? v : 1 - v));
}

/* Passes on the part of a triangle that is above the water, as up to two triangles. */
static bool visit_dry(const terrain *t, uint32_t facet, const ty_facet_query *query)
{
    ty_vec3 corners[3], dry[4];
    facet_corners(t, facet, corners);
    int count = 0;
    for (int i = 0; i < 3; i++) {
        ty_vec3 from = corners[i], to = corners[(i + 1) % 3];
        double depth = t->given.water_level - from.y;
        if (depth <= 0)
            dry[count++] = from;
        if ((depth <= 0) != (to.y >= t->given.water_level))
            dry[count++] = ty_step(from, ty_sub(to, from), depth / (to.y - from.y));
    }
    return count < 3 ||
           (query->visit(query->context, dry) &&
            (count < 4 || query->visit(query->context, (ty_vec3[]){dry[0], dry[2], dry[3]})));
}

static bool search_block(const terrain *t, block b, const ty_facet_query *query)
{
    if (!exists(t, b))
        return true;
    ty_box box = block_box(t, b);
    if (box.high.y < t->given.water_level || !query->meets(query->context, &box))
        return true;
    if (b.level <= 0) {
        uint32_t facet = 2 * (b.z * t->cells_x + b.x);
        return visit_dry(t, facet, query) && visit_dry(t, facet + 1, query);
    }
    for (unsigned i = 0; i < 4; i++)
        if (!search_block(t, quarter(b, i), query))
            return false;
    return true;
}

static void terrain_facets(const void *data, const ty_facet_query *query)
{
    const terrain *t = data;
    search_block(t, (block){0, 0, t->top}, query);
}

static const ty_primitive_type terrain_type = {
    .name = "height_field",
    .bounds = terrain_bounds,
    .cross = terrain_cross,
    .touch = terrain_touch,
    .inside = terrain_inside,
    .body = terrain_body,
    .facets = terrain_facets,
};

/* From the heights of a cell's corners, or else from the level below. */
static height_range measure(const terrain *t, block b)
{
    height_range all = {UINT16_MAX, 0};
    for (unsigned i = 0; i < 4 && exists(t, b); i++) {
        if (b.level > 0) {
            all = widen(all, height_range_of(t, quarter(b, i)));
        } else {
            uint16_t height = t->given.heights[(b.z + i / 2) * t->given.columns + b.x + i % 2];
            all = widen(all, (height_range){height, height});
        }
    }
    return all;
}

static void add_level(ty_arena *arena, terrain *t, int level)
{
    uint32_t columns = blocks_in(t->cells_x, level), rows = blocks_in(t->cells_z, level);
    quarters *next = TY_NEW_ARRAY(arena, quarters, (size_t)columns * rows);
    t->levels[level] = next;
    for (block b = {0, 0, level}; b.z < rows; b.z++)
        for (b.x = 0; b.x < columns; b.x++, next++)
            for (unsigned i = 0; i < 4; i++) {
                height_range own = measure(t, quarter(b, i));
                next->ranges[i] = own.low | (uint32_t)own.high << 16;
            }
}

static void find_steepest(terrain *t)
{
    int across = 0, along = 0;
    for (size_t z = 0; z <= t->cells_z; z++) {
        const uint16_t *row = t->given.heights + z * t->given.columns,
                       *last = z > 0 ? row - t->given.columns : row;
        for (size_t x = 0; x <= t->cells_x; x++) {
            int aside = abs(row[x] - row[x - (x > 0)]), ahead = abs(row[x] - last[x]);
            across = aside > across ? aside : across;
            along = ahead > along ? ahead : along;
        }
    }
    t->steepest_x = (across + 1) * UNIT / t->step_x;
    t->steepest_z = (along + 1) * UNIT / t->step_z;
}

ty_shape ty_shape_height_field(ty_arena *arena, const ty_height_field *given)
{
    if (given->columns < 2 || given->rows < 2)
        ty_fail(arena->errors, TY_NOWHERE, "a height field needs at least 2 by 2 points");
    if (given->columns > INT32_MAX / given->rows)
        ty_fail(arena->errors, TY_NOWHERE, "a height field may have at most %d points", INT32_MAX);
    terrain t = {*given, (uint32_t)given->columns - 1, (uint32_t)given->rows - 1, .top = 0};
    t.step_x = 1.0 / t.cells_x;
    t.step_z = 1.0 / t.cells_z;
    find_steepest(&t);
    while (blocks_in(t.cells_x, t.top) > 1 || blocks_in(t.cells_z, t.top) > 1)
        add_level(arena, &t, ++t.top);
    add_level(arena, &t, t.top + 1);
    return ty_shape_of(&terrain_type, TY_CLONE(arena, &t));
}
