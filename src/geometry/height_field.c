/* Terrain: two triangles to a cell, under a pyramid of least and greatest heights. The inside is
 * all that lies below them. */
#include "geometry/facet.h"

enum { MOST_LEVELS = 32 };

static const double UNIT = 1.0 / UINT16_MAX;

typedef struct relief {
    uint16_t low, high;
} relief;

/* A square of 2^level cells a side. */
typedef struct block {
    uint32_t x, z;
    int level;
} block;

typedef struct terrain {
    ty_height_field given;
    uint32_t cells_x, cells_z;
    double step_x, step_z;
    const relief *levels[MOST_LEVELS]; /* From 1 up: single cells are not stored. */
    int top;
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

static inline relief widen(relief a, relief b)
{
    return (relief){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

static inline relief relief_of(const terrain *t, block b)
{
    if (b.level > 0)
        return t->levels[b.level][(size_t)b.z * blocks_in(t->cells_x, b.level) + b.x];
    const uint16_t *near = t->given.heights + b.z * t->given.columns + b.x;
    const uint16_t *far = near + t->given.columns;
    return widen(widen((relief){near[0], near[0]}, (relief){near[1], near[1]}),
                 widen((relief){far[0], far[0]}, (relief){far[1], far[1]}));
}

/* Padded, so that rounding loses no ray between two blocks. */
static inline ty_box block_box(const terrain *t, block b)
{
    relief r = relief_of(t, b);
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
    relief r = relief_of(t, (block){0, 0, t->top});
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

typedef struct march {
    const terrain *terrain;
    const ty_ray *ray;
    ty_tally *tally;
    ty_sight sight;
    ty_vec3 slope;
    ty_range along;
    unsigned nearest_quarter;
    bool below;
} march;

static void record(march *m, double distance, uint32_t facet)
{
    if (!(distance > m->along.low && distance < m->along.high))
        return;
    bool dry = ty_ray_at(m->ray, distance).y >= m->terrain->given.water_level - TY_COINCIDENT;
    ty_tally_add(m->tally, distance, facet, dry ? TY_CROSS_SKIN : TY_CROSS_GAP);
    m->along.high = ty_min(m->along.high, m->tally->along.high);
    m->below = !m->below;
}

static void cross_cell(march *m, block cell)
{
    ty_vec3 c[4];
    for (unsigned i = 0; i < 4; i++) {
        ty_vec3 corner = vertex(m->terrain, cell.x + (i & 1), cell.z + (i >> 1));
        c[i] = ty_sight_project(&m->sight, &corner);
    }
    uint32_t facet = 2 * (cell.z * m->terrain->cells_x + cell.x);
    record(m, ty_sight_distance(&m->sight, c[0], c[1], c[2]), facet);
    record(m, ty_sight_distance(&m->sight, c[3], c[2], c[1]), facet + 1);
}

static inline ty_range clip_slab(const march *m, int axis, double low, double high, ty_range along)
{
    double a = (low - TY_COINCIDENT - m->ray->origin.at[axis]) * m->slope.at[axis];
    double b = (high + TY_COINCIDENT - m->ray->origin.at[axis]) * m->slope.at[axis];
    return ty_range_overlap((ty_range){ty_min(a, b), ty_max(a, b)}, along);
}

/* All four quarters are tried before any is entered, since a branch for each is hard to predict. */
static void cross_block(march *m, block b)
{
    const terrain *t = m->terrain;
    if (b.level <= 0) {
        cross_cell(m, b);
        return;
    }
    double side = (double)(1u << (b.level - 1)), width = side * t->step_x, depth = side * t->step_z;
    ty_range columns[2], rows[2];
    for (unsigned i = 0; i < 2; i++) {
        double x = 2 * b.x + i, z = 2 * b.z + i;
        columns[i] = clip_slab(m, 0, x * width, (x + 1) * width, m->along);
        rows[i] = clip_slab(m, 2, z * depth, (z + 1) * depth, m->along);
    }
    double entries[4];
    unsigned met = 0;
#pragma GCC unroll 4
    for (unsigned i = 0; i < 4; i++) {
        if (!exists(t, quarter(b, i)))
            continue;
        relief r = relief_of(t, quarter(b, i));
        ty_range in = clip_slab(m, 1, r.low * UNIT, r.high * UNIT,
                                ty_range_overlap(columns[i & 1], rows[i >> 1]));
        entries[i] = in.low;
        met |= (unsigned)(in.low <= in.high) << (i ^ m->nearest_quarter);
    }
    for (; met != 0; met &= met - 1) {
        unsigned i = (unsigned)__builtin_ctz(met) ^ m->nearest_quarter;
        if (entries[i] <= m->along.high)
            cross_block(m, quarter(b, i));
    }
}

static void terrain_cross(const void *data, const ty_ray *ray, ty_tally *tally)
{
    const terrain *t = data;
    ty_vec3 d = ray->direction;
    bool counts = tally->wanted == TY_WANT_ALL;
    march m = {t,
               ray,
               tally,
               ty_sight_along(ray, counts),
               ty_vec(1 / d.x, 1 / d.y, 1 / d.z),
               tally->along,
               (d.x < 0) | (d.z < 0) << 1,
               false};
    if (!counts) {
        cross_block(&m, (block){0, 0, t->top});
        return;
    }
    ty_box column = {ty_vec(0, -INFINITY, 0), ty_vec(1, 2, 1)};
    ty_range over = m.along = ty_box_clip(&column, ray, tally->along);
    if (!(over.low < over.high))
        return;
    m.below = isinf(over.low) || is_below(t, ty_ray_at(ray, over.low));
    if (m.below)
        ty_tally_add(tally, over.low, 0, TY_CROSS_GAP);
    cross_block(&m, (block){0, 0, t->top});
    if (m.below)
        ty_tally_add(tally, over.high, 0, TY_CROSS_GAP);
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

static void add_level(ty_arena *arena, terrain *t)
{
    int level = ++t->top;
    uint32_t columns = blocks_in(t->cells_x, level), rows = blocks_in(t->cells_z, level);
    relief *next = TY_NEW_ARRAY(arena, relief, (size_t)columns * rows);
    t->levels[level] = next;
    for (block b = {0, 0, level}; b.z < rows; b.z++)
        for (b.x = 0; b.x < columns; b.x++, next++) {
            *next = relief_of(t, quarter(b, 0));
            for (unsigned i = 1; i < 4; i++)
                if (exists(t, quarter(b, i)))
                    *next = widen(*next, relief_of(t, quarter(b, i)));
        }
}

ty_shape ty_shape_height_field(ty_arena *arena, const ty_height_field *given)
{
    if (given->columns < 2 || given->rows < 2)
        ty_fail(arena->trap, TY_NOWHERE, "a height field needs at least 2 by 2 points");
    if (given->columns > INT32_MAX / given->rows)
        ty_fail(arena->trap, TY_NOWHERE, "a height field may have at most %d points", INT32_MAX);
    terrain t = {*given, (uint32_t)given->columns - 1, (uint32_t)given->rows - 1, .top = 0};
    t.step_x = 1.0 / t.cells_x;
    t.step_z = 1.0 / t.cells_z;
    while (blocks_in(t.cells_x, t.top) > 1 || blocks_in(t.cells_z, t.top) > 1)
        add_level(arena, &t);
    return ty_shape_of(&terrain_type, TY_CLONE(arena, &t));
}
