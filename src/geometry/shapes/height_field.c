/* The height field: where rays cross its terrain. The inside is all that lies below that. */
#include <stdlib.h>

#include "geometry/shapes/terrain.h"

static ty_box terrain_bounds(const void *data)
{
    const ty_terrain *t = data;
    ty_height_range r = ty_height_range_of(t, (ty_terrain_block){0, 0, t->top});
    return (ty_box){ty_vec(0, ty_max(r.low * TY_HEIGHT_STEP, t->given.water_level), 0),
                    ty_vec(1, r.high * TY_HEIGHT_STEP, 1)};
}

static ty_box terrain_body(const void *data)
{
    ty_box box = terrain_bounds(data);
    box.low.y = -INFINITY;
    return box;
}

/* Whether a point is below the triangles, or those at the nearest edge. */
static bool is_below(const ty_terrain *t, ty_vec3 point)
{
    double x = ty_clamp(point.x, 0, 1) * t->cells_x, z = ty_clamp(point.z, 0, 1) * t->cells_z;
    uint32_t column = (uint32_t)ty_min(x, t->cells_x - 1),
             row = (uint32_t)ty_min(z, t->cells_z - 1);
    x -= column;
    z -= row;
    bool far = x + z > 1;
    ty_vec3 c[3];
    ty_terrain_corners(t, 2 * (row * t->cells_x + column) + far, c);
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
    const ty_terrain *terrain;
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
    m->reach = (float)ty_min((m->along.high - m->start) * m->rate, 4) + TY_TERRAIN_ROUNDING;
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

static void cross_cell(march *m, ty_terrain_block cell)
{
    ty_vec3 c[4];
    for (unsigned i = 0; i < 4; i++) {
        ty_vec3 corner = ty_terrain_vertex(m->terrain, cell.x + (i & 1), cell.z + (i >> 1));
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
TY_INLINE unsigned meet_quarters(const march *m, ty_terrain_block b, ty_quad *entries)
{
    ty_quarter_boxes boxes = ty_quarter_boxes_of(m->terrain, b);
    ty_quad in[2] = {{0}, ty_quad_all(m->reach)};
    TY_UNROLLED
    for (int axis = 0; axis < 3; axis++)
        clip_slabs(&m->axes[axis], boxes.low[axis], boxes.high[axis], in);
    *entries = in[0];
    return ty_quarters_existing(&boxes) & ~ty_quad_less(in[1], in[0]);
}

static void cross_block(march *m, uint32_t column, uint32_t row, int level);

TY_INLINE void cross_block_or_cell(march *m, ty_terrain_block b)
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
    ty_terrain_block b = {column, row, level};
    ty_quad entries;
    unsigned met = meet_quarters(m, b, &entries);
    TY_UNROLLED
    for (unsigned turn = 0; turn < 4; turn++) {
        unsigned i = turn ^ m->nearest_quarter;
        if (met >> i & 1 && entries[i] <= m->reach)
            cross_block_or_cell(m, ty_quarter(b, i));
    }
}

/* A ray that is above the triangles and rises faster than any of them meets none. */
static bool rises_clear(const ty_terrain *t, ty_vec3 point, ty_vec3 direction)
{
    return direction.y > t->steepest_x * fabs(direction.x) + t->steepest_z * fabs(direction.z) &&
           !is_below(t, point);
}

static void cross_blocks(march *m)
{
    const ty_terrain *t = m->terrain;
    ty_terrain_block whole = {0, 0, t->top};
    ty_box box = ty_terrain_block_box(t, whole);
    ty_range in = ty_box_clip(&box, m->ray, m->along);
    if (!(in.low <= in.high) || (m->list->mode != TY_ALL_HITS &&
                                 rises_clear(t, ty_ray_at(m->ray, in.low), m->ray->direction)))
        return;
    m->shear = ty_ray_shear_of(m->ray, m->list->mode == TY_ALL_HITS);
    m->start = in.low;
    m->rate = ty_magnitude(m->ray->direction);
    ty_vec3 entry = ty_ray_at(m->ray, in.low), units = ty_vec(t->step_x, TY_HEIGHT_STEP, t->step_z);
    ty_vec3 counts = ty_vec(t->cells_x, UINT16_MAX, t->cells_z);
    for (int axis = 0; axis < 3; axis++) {
        double slope = ty_clamp(m->rate / m->ray->direction.at[axis], -1e20, 1e20);
        m->axes[axis] = (ray_axis){ty_quad_all((float)(entry.at[axis] * counts.at[axis])),
                                   ty_quad_all((float)(slope * units.at[axis])),
                                   ty_quad_all((float)(fabs(slope) * TY_TERRAIN_ROUNDING))};
    }
    find_reach(m);
    m->nearest_quarter = (m->axes[0].slope[0] < 0) | (m->axes[2].slope[0] < 0) << 1;
    cross_block_or_cell(m, whole);
}

static void terrain_cross(const void *data, const ty_ray *ray, ty_hit_list *list)
{
    const ty_terrain *t = data;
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
static ty_vec3 vertex_normal(const ty_terrain *t, uint32_t x, uint32_t z)
{
    ty_vec3 across =
        ty_sub(ty_terrain_vertex(t, x + (x < t->cells_x), z), ty_terrain_vertex(t, x - (x > 0), z));
    ty_vec3 along =
        ty_sub(ty_terrain_vertex(t, x, z + (z < t->cells_z)), ty_terrain_vertex(t, x, z - (z > 0)));
    return ty_vec(-across.y / across.x, 1, -along.y / along.z);
}

static void terrain_touch(const void *data, const ty_ray *ray, uint32_t facet, ty_contact *contact)
{
    (void)ray;
    const ty_terrain *t = data;
    ty_vec3 corners[3];
    ty_terrain_corners(t, facet, corners);
    ty_facet_touch(corners, NULL, contact);
    uint32_t x = facet / 2 % t->cells_x, z = facet / 2 / t->cells_x;
    double u = contact->point.x * t->cells_x - x, v = contact->point.z * t->cells_z - z;
    for (unsigned i = 0; i < 4 && t->given.smooth; i++)
        contact->normal = ty_step(contact->normal, vertex_normal(t, x + (i & 1), z + (i >> 1)),
                                  (i & 1 ? u : 1 - u) * (i >> 1 ? v : 1 - v));
}

static size_t terrain_facet_count(const void *data)
{
    const ty_terrain *t = data;
    return (size_t)2 * t->cells_x * t->cells_z;
}

static const ty_primitive_type terrain_type = {
    .name = "height_field",
    .bounds = terrain_bounds,
    .cross = terrain_cross,
    .touch = terrain_touch,
    .inside = terrain_inside,
    .body = terrain_body,
    .facets = ty_terrain_facets,
    .facet_count = terrain_facet_count,
};

static inline ty_height_range widen(ty_height_range a, ty_height_range b)
{
    return (ty_height_range){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

static bool exists(const ty_terrain *t, ty_terrain_block b)
{
    return b.x << b.level < t->cells_x && b.z << b.level < t->cells_z;
}

/* From the heights of a cell's corners, or else from the level below. */
static ty_height_range measure(const ty_terrain *t, ty_terrain_block b)
{
    ty_height_range all = {UINT16_MAX, 0};
    for (unsigned i = 0; i < 4 && exists(t, b); i++) {
        if (b.level > 0) {
            all = widen(all, ty_height_range_of(t, ty_quarter(b, i)));
        } else {
            uint16_t height = t->given.heights[(b.z + i / 2) * t->given.columns + b.x + i % 2];
            all = widen(all, (ty_height_range){height, height});
        }
    }
    return all;
}

typedef struct level_builder {
    const ty_terrain *terrain;
    int level;
    uint32_t columns;
    ty_quarters *blocks;
} level_builder;

static void measure_row(void *context, size_t row, ty_worker *worker)
{
    (void)worker;
    const level_builder *job = context;
    ty_quarters *next = job->blocks + row * job->columns;
    for (ty_terrain_block b = {0, (uint32_t)row, job->level}; b.x < job->columns; b.x++, next++)
        for (unsigned i = 0; i < 4; i++) {
            ty_height_range own = measure(job->terrain, ty_quarter(b, i));
            next->ranges[i] = own.low | (uint32_t)own.high << 16;
        }
}

/* A small level is not worth waking the threads for. */
static void add_level(ty_arena *arena, ty_pool *pool, ty_terrain *t, int level)
{
    const size_t fewest_shared = 4096;
    uint32_t columns = ty_blocks_in(t->cells_x, level), rows = ty_blocks_in(t->cells_z, level);
    size_t count = (size_t)columns * rows;
    level_builder job = {t, level, columns, ty_arena_reserve(arena, count, sizeof(ty_quarters))};
    t->levels[level] = job.blocks;
    ty_pool_run_or_loop(count >= fewest_shared ? pool : NULL, rows, measure_row, &job);
}

static void find_steepest(ty_terrain *t)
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
    t->steepest_x = (across + 1) * TY_HEIGHT_STEP / t->step_x;
    t->steepest_z = (along + 1) * TY_HEIGHT_STEP / t->step_z;
}

ty_shape ty_shape_height_field(ty_arena *arena, ty_pool *pool, const ty_height_field *given)
{
    if (given->columns < 2 || given->rows < 2)
        ty_fail(arena->errors, TY_NOWHERE, "a height field needs at least 2 by 2 points");
    if (given->columns > INT32_MAX / given->rows)
        ty_fail(arena->errors, TY_NOWHERE, "a height field may have at most %d points", INT32_MAX);
    ty_terrain t = {*given, (uint32_t)given->columns - 1, (uint32_t)given->rows - 1, .top = 0};
    t.step_x = 1.0 / t.cells_x;
    t.step_z = 1.0 / t.cells_z;
    find_steepest(&t);
    while (ty_blocks_in(t.cells_x, t.top) > 1 || ty_blocks_in(t.cells_z, t.top) > 1)
        add_level(arena, pool, &t, ++t.top);
    add_level(arena, pool, &t, t.top + 1);
    return ty_shape_of(&terrain_type, TY_CLONE(arena, &t));
}
