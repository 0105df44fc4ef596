/* The periodic tilings, and how all tiled patterns are emitted. */
#include "field/patterns/tiling.h"

#include "field/patterns/emit.h"

enum { MOST_TILES = 10, MOST_SIDES = 12 };

#define H 0.8660254037844386 /* The height of a triangle. */
#define T (H / 3)            /* From its centre to a side. */
#define Q 0.7071067811865476 /* Half the diagonal of a square. */
#define S (0.5 + H)

/* A convex polygon: each side's direction from the centre in degrees, and its distance. A regular
 * one lists just its first. */
typedef struct outline {
    int sides;
    bool regular;
    double headings[4], reaches[4];
} outline;

static const outline triangle_tile = {3, true, {0}, {T}}, square = {4, true, {0}, {0.5}},
                     wide_square = {4, true, {0}, {Q}}, double_square = {4, true, {0}, {1}},
                     hexagon = {6, true, {0}, {H}}, octagon = {8, true, {0}, {0.5 + Q}},
                     dodecagon = {12, true, {0}, {1 + H}},
                     brick = {4, false, {0, 90, 180, 270}, {1, 0.5, 1, 0.5}},
                     rhombus = {4, false, {30, 150, 210, 330}, {H / 2, H / 2, H / 2, H / 2}},
                     trapezium = {4, false, {45, 90, 135, 270}, {1, Q, 1, 0}};

typedef struct tile {
    int kind;
    const outline *outline;
    double turn, x, z;
} tile;

typedef struct tiling {
    int kinds;
    double bevel;
    double periods[2][2];
    tile tiles[MOST_TILES];
} tiling;

/* clang-format off */
#define TRIANGLE(kind, ...) {kind, &triangle_tile, __VA_ARGS__}
#define UP(kind, x, z) TRIANGLE(kind, 30, x, z)
#define DOWN(kind, x, z) TRIANGLE(kind, 90, x, z)

static const tiling tilings[TY_LAST_PERIODIC_TILING + 1] = {
    [1] = {1, 0.5, {{1, 0}, {0, 1}}, {{0, &square, 0, 0.5, 0.5}}},
    [2] = {1, H, {{1.5, H}, {0, 2 * H}}, {{0, &hexagon, 30, 0.5, H}}},
    [3] = {2, T, {{1, 0}, {0.5, H}}, {UP(0, 0.5, T), DOWN(1, 0, 2 * T)}},
    [4] = {1, H / 2, {{1, 0}, {0.5, H}}, {{0, &rhombus, 120, -0.25, H / 2}}},
    [5] = {3, H / 2, {{1.5, H}, {0, 2 * H}},
           {{0, &rhombus, 120, 0.75, H / 2}, {1, &rhombus, 0, 0, H}, {2, &rhombus, 60, -0.75, H / 2}}},
    [6] = {2, 0.5, {{1, 1}, {-2, 2}}, {{0, &brick, 0, 1, -0.5}, {1, &brick, 90, -0.5, 0}}},
    [7] = {2, 0.5, {{1 + 2 * Q, 0}, {0, 1 + 2 * Q}},
           {{0, &square, 45, 0.5 + Q, 0.5 + Q}, {1, &octagon, 0, 0, 0}}},
    [8] = {3, T, {{1, 0}, {0.5, 1 + H}}, {UP(0, 0, -2 * T), DOWN(1, 0.5, -T), {2, &square, 0, 0.5, 0.5}}},
    [9] = {3, T, {{2, 0}, {1, 2 * H}}, {UP(0, -0.5, T), DOWN(1, 0.5, -T), {2, &hexagon, 30, 0.5, H}}},
    [10] = {1, 0.5, {{1, 0}, {0.5, 1}}, {{0, &square, 0, 0, -0.5}}},
    [11] = {3, 0.5, {{3, 0}, {0, 3}},
            {{0, &square, 0, 1.5, 1.5}, {1, &brick, 0, -1, 0.5}, {1, &brick, 0, 1, -0.5},
             {2, &brick, 90, 0.5, 1}, {2, &brick, 90, -0.5, -1}}},
    [12] = {3, 0.5, {{3, 3}, {-3, 3}},
            {{0, &square, 0, 1.5, 1.5}, {0, &square, 0, -1.5, 1.5},
             {1, &brick, 0, 2, 0.5}, {1, &brick, 0, 2, -0.5}, {1, &brick, 0, -2, 0.5}, {1, &brick, 0, -2, -0.5},
             {2, &brick, 90, 0.5, 1}, {2, &brick, 90, -0.5, 1}, {2, &brick, 90, 0.5, -1}, {2, &brick, 90, -0.5, -1}}},
    [13] = {3, Q / 2, {{4 * Q, 0}, {0, 4 * Q}},
            {{0, &wide_square, 0, 2 * Q, 2 * Q}, {1, &trapezium, 0, 2 * Q, 0}, {1, &trapezium, 180, 2 * Q, 0},
             {2, &trapezium, 90, 0, 2 * Q}, {2, &trapezium, 270, 0, 2 * Q}}},
    [14] = {5, Q / 2, {{4 * Q, 0}, {0, 4 * Q}},
            {{4, &wide_square, 0, 2 * Q, 2 * Q}, {2, &trapezium, 0, 2 * Q, 0}, {3, &trapezium, 180, 2 * Q, 0},
             {0, &trapezium, 90, 0, 2 * Q}, {1, &trapezium, 270, 0, 2 * Q}}},
    [15] = {2, 0.5, {{2, 1}, {-1, 2}}, {{0, &square, 0, 0.5, 0.5}, {1, &double_square, 0, 0, -1}}},
    [16] = {3, T, {{1 + S, S}, {0, 2 * S}},
            {{0, &square, 0, S, 0}, {0, &square, 30, (S - 1) / 2, S / 2}, {0, &square, 60, (S - 1) / 2, -S / 2},
             TRIANGLE(1, 60, T - 0.5, S), TRIANGLE(1, 0, 2 * T, 0), {2, &hexagon, 30, -1, 0}}},
    [17] = {6, T, {{1 + S, S}, {0, 2 * S}},
            {{0, &square, 0, S, 0}, {1, &square, 30, (S - 1) / 2, S / 2}, {2, &square, 60, (S - 1) / 2, -S / 2},
             TRIANGLE(3, 60, T - 0.5, S), TRIANGLE(4, 0, 2 * T, 0), {5, &hexagon, 30, -1, 0}}},
    [18] = {2, 0.5, {{2, 2}, {-2, 2}},
            {{0, &brick, 0, -1, 0.5}, {0, &brick, 0, 1, -0.5}, {1, &brick, 90, 0.5, 1}, {1, &brick, 90, -0.5, -1}}},
    [19] = {3, T, {{2, 2 * H}, {-0.5, 3 * H}},
            {UP(0, 0.5, T), UP(0, 0, -2 * T), UP(0, 0, 4 * T), UP(0, 1.5, T), DOWN(1, 0, 2 * T),
             DOWN(1, 0.5, -T), DOWN(1, 1, 2 * T), DOWN(1, 0, -4 * T), {2, &hexagon, 30, -1, 0}}},
    [20] = {3, T, {{2.5, H}, {0.5, 3 * H}},
            {UP(0, 0.5, T), UP(0, -0.5, T), UP(0, 0, 4 * T), UP(0, -1, -2 * T), DOWN(1, 0, 2 * T),
             DOWN(1, -0.5, -T), DOWN(1, 1, 2 * T), DOWN(1, -0.5, 5 * T), {2, &hexagon, 30, 0.5, -H}}},
    [21] = {6, T, {{S, S}, {-S, S}},
            {TRIANGLE(0, 60, T, 0), DOWN(1, 0, S - T), TRIANGLE(2, 0, -T, 0), UP(3, 0, T - S),
             {4, &square, 60, S / 2, S / 2}, {5, &square, 30, -S / 2, S / 2}}},
    [22] = {3, T, {{2 + 2 * H, 0}, {1 + H, 1.5 + 2 * H}},
            {UP(0, 0, 0.5 + T), DOWN(1, 1 + H, -T), {2, &dodecagon, 0, 0, -S}}},
    [23] = {3, 0.5, {{2 + 2 * S, 0}, {1 + S, 3 * S}},
            {{0, &hexagon, 30, 0, S}, {0, &hexagon, 30, 1 + S, 0}, {1, &square, 0, 0, 2 * S},
             {1, &square, 60, (1 + S) / 2, S / 2}, {1, &square, 30, -(1 + S) / 2, S / 2}, {2, &dodecagon, 0, 0, -S}}},
    [24] = {5, 0.5, {{2 + 2 * S, 0}, {1 + S, 3 * S}},
            {{0, &hexagon, 30, 0, S}, {0, &hexagon, 30, 1 + S, 0}, {1, &square, 0, 0, 2 * S},
             {2, &square, 60, (1 + S) / 2, S / 2}, {3, &square, 30, -(1 + S) / 2, S / 2}, {4, &dodecagon, 0, 0, -S}}},
};
/* clang-format on */

/* A tiling with the normals of its tiles' sides. */
typedef struct prepared_tiling {
    const tiling *tiling;
    ty_point2 normals[MOST_TILES][MOST_SIDES];
} prepared_tiling;

static prepared_tiling plan_of(const tiling *given)
{
    prepared_tiling plan = {.tiling = given};
    for (int i = 0; i < MOST_TILES && given->tiles[i].outline; i++) {
        const outline *o = given->tiles[i].outline;
        for (int side = 0; side < o->sides; side++)
            plan.normals[i][side] = ty_flat_heading(
                given->tiles[i].turn + (o->regular ? 360.0 * side / o->sides : o->headings[side]));
    }
    return plan;
}

static double depth_in(const outline *o, const ty_point2 *normals, ty_point2 offset)
{
    double depth = INFINITY;
    for (int side = 0; side < o->sides; side++)
        depth =
            ty_min(depth, o->reaches[o->regular ? 0 : side] - ty_flat_dot(normals[side], offset));
    return depth;
}

/* Only the four copies of a tile that are centred about the point can hold it. */
static void periodic_value(const void *data, ty_vec3 point, double *results)
{
    const prepared_tiling *plan = data;
    const tiling *all = plan->tiling;
    ty_point2 a = all->periods[0][0] + I * all->periods[0][1],
              b = all->periods[1][0] + I * all->periods[1][1];
    double deepest = -INFINITY, area = ty_flat_cross(a, b);
    int kind = 0;
    for (int i = 0; i < MOST_TILES && all->tiles[i].outline && deepest < 0; i++) {
        const tile *t = &all->tiles[i];
        ty_point2 offset = point.x - t->x + I * (point.z - t->z);
        offset -=
            floor(ty_flat_cross(offset, b) / area) * a + floor(ty_flat_cross(a, offset) / area) * b;
        for (int copy = 0; copy < 4; copy++) {
            double depth =
                depth_in(t->outline, plan->normals[i], offset - (copy & 1) * a - (copy >> 1) * b);
            kind = depth > deepest ? t->kind : kind;
            deepest = ty_max(depth, deepest);
        }
    }
    *results = ty_tile_value(kind, all->kinds, deepest, all->bevel);
}

static void other_value(const void *data, ty_vec3 point, double *results)
{
    const double farthest = 1e9;
    const ty_pattern *pattern = data;
    ty_point2 flat = point.x + I * point.z;
    *results = !(fabs(point.x) + fabs(point.z) < farthest) ? 0
               : pattern->kind == TY_PATTERN_TILING        ? ty_penrose_value(pattern->tiling, flat)
                                                    : ty_pavement_value(&pattern->pavement, flat);
}

static void bound(const void *data, ty_box box, ty_range *results)
{
    (void)data;
    (void)box;
    *results = (ty_range){0, 1};
}

static void check_pavement(ty_compiler *c, const ty_pavement *pavement)
{
    int count = ty_pavement_count(pavement->sides, pavement->tiles);
    if (count == 0)
        ty_fail(c->arena->errors, TY_NOWHERE,
                "a pavement needs 1 to 6 tiles of 3 or 4 sides, or 1 to 5 of 6; not %d of %d",
                pavement->tiles, pavement->sides);
    if (pavement->number < 1 || pavement->number > count)
        ty_fail(c->arena->errors, TY_NOWHERE, "this pavement has patterns from 1 to %d, not %d",
                count, pavement->number);
}

ty_ssa_value ty_emit_tiles(ty_compiler *c, const ty_pattern *pattern, ty_triple p)
{
    static const ty_procedure periodic = {periodic_value, bound, 1, 60, .has_cells = true},
                              other = {other_value, bound, 1, 200, .has_cells = true};
    ty_ssa_value value = 0;
    p.y = number(c, 0);
    if (pattern->kind == TY_PATTERN_PAVEMENT)
        check_pavement(c, &pattern->pavement);
    if (pattern->kind == TY_PATTERN_TILING && pattern->tiling <= TY_LAST_PERIODIC_TILING) {
        prepared_tiling plan = plan_of(&tilings[pattern->tiling]);
        call(c, &periodic, ty_builder_memo(c, &plan, sizeof plan)->bytes, p, &value);
    } else {
        call(c, &other, pattern, p, &value);
    }
    return value;
}
