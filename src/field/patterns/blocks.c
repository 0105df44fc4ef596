/* Block patterns, whose value is an index into a short list. */
#include "field/patterns/emit.h"

#define ROOT_3 1.7320508075688772

static ty_ssa_value whole(ty_compiler *c, ty_ssa_value a)
{
    return unary(c, TY_OP_FLOOR, a);
}

/* A whole number modulo `count`, never negative. */
static ty_ssa_value modulo(ty_compiler *c, ty_ssa_value a, double count)
{
    return whole(c, line(c, fraction(c, line(c, a, 1 / count, 0.5 / count)), count, 0));
}

static ty_ssa_value at_most(ty_compiler *c, ty_ssa_value a, double limit)
{
    return binary(c, TY_OP_LESS_EQUAL, a, number(c, limit));
}

static ty_ssa_value checker(ty_compiler *c, ty_triple p)
{
    for (int i = 0; i < 3; i++)
        p.at[i] = whole(c, line(c, p.at[i], 1, TY_PATTERN_NUDGE));
    return parity(c, dot(c, p, ty_vec(1, 1, 1)));
}

static ty_ssa_value square(ty_compiler *c, ty_triple p)
{
    ty_ssa_value z = parity(c, whole(c, p.z));
    return ty_emit_mix(c, z, line(c, z, -1, 3), parity(c, whole(c, p.x)));
}

static ty_ssa_value brick(ty_compiler *c, const ty_pattern *pattern, ty_triple p)
{
    ty_vec3 joint;
    for (int i = 0; i < 3; i++) {
        double size = pattern->brick.size.at[i];
        joint.at[i] = pattern->brick.mortar / size;
        p.at[i] = line(c, p.at[i], 1 / size, (pattern->brick.mortar + TY_PATTERN_NUDGE) / size);
    }
    ty_ssa_value even = at_most(c, fraction(c, line(c, p.y, 0.5, 0)), 0.5);
    p.x = plus(c, p.x, line(c, even, -0.5, 0.5));
    p.z = plus_times(c, p.z, 0.5, even);
    ty_ssa_value mortar = number(c, 0);
    for (int i = 0; i < 3; i++)
        mortar = binary(c, TY_OP_OR, mortar, at_most(c, fraction(c, p.at[i]), joint.at[i]));
    return binary(c, TY_OP_EQUAL, mortar, number(c, 0));
}

static ty_ssa_value cubic(ty_compiler *c, ty_triple p)
{
    ty_ssa_value best = p.x, index = number(c, 0);
    for (int face = 1; face < 6; face++) {
        ty_ssa_value reach = line(c, p.at[face % 3], face < 3 ? 1 : -1, 0);
        index = ty_emit_mix(c, index, number(c, face), binary(c, TY_OP_LESS, best, reach));
        best = binary(c, TY_OP_MAX, best, reach);
    }
    return index;
}

/* The centres lie on two rectangular grids, of even and of odd rows. */
static ty_ssa_value hexagon(ty_compiler *c, ty_triple p)
{
    const double rise = 0.866025404;
    ty_ssa_value rows[2], distances[2];
    for (int odd = 0; odd < 2; odd++) {
        ty_ssa_value column = line(c, whole(c, line(c, p.x, 1.0 / 3, 0.5 - 0.5 * odd)), 2, odd);
        rows[odd] = line(c, whole(c, line(c, p.z, 0.5 / rise, 0.5 - 0.5 * odd)), 2, odd);
        distances[odd] =
            hypotenuse(c, plus_times(c, p.x, -1.5, column), plus_times(c, p.z, -rise, rows[odd]));
    }
    ty_ssa_value row = choose(c, minus(c, distances[1], distances[0]), rows[1], rows[0]);
    return modulo(c, line(c, row, -1, 0), 3);
}

static ty_ssa_value triangular(ty_compiler *c, ty_triple p)
{
    ty_ssa_value column = whole(c, p.x), across = fraction(c, p.x);
    ty_ssa_value row = line(c, p.z, 1 / ROOT_3, 0), height = line(c, triangle(c, row), 0.5, 0);
    ty_ssa_value index = choose(c, line(c, plus(c, height, across), 1, -1), line(c, column, -2, 0),
                                line(c, column, 2, 3));
    index = modulo(c, choose(c, minus(c, height, across), index, line(c, column, 2, 1)), 6);
    return choose(c, line(c, fraction(c, row), 1, -0.5), index, line(c, index, -1, 5));
}

static void region_value(const void *data, ty_vec3 point, double *results)
{
    const ty_region *region = data;
    *results = ty_box_contains(region->box, point) && region->contains(region->solid, point);
}

static void region_bound(const void *data, ty_box box, ty_range *results)
{
    const ty_region *region = data;
    *results = (ty_range){0, !ty_box_is_empty(ty_box_overlap(box, region->box))};
}

static ty_ssa_value object(ty_compiler *c, const ty_region *region, ty_triple p)
{
    static const ty_procedure inside = {
        .evaluate = region_value, .bound = region_bound, .results = 1, .cost = 50};
    ty_ssa_value index = 0;
    c->object_depth = region->depth > c->object_depth ? region->depth : c->object_depth;
    call(c, &inside, region, p, &index);
    return index;
}

ty_ssa_value ty_emit_block(ty_compiler *c, const ty_pattern *pattern, ty_triple p)
{
    switch (pattern->kind) {
    case TY_PATTERN_BRICK: return brick(c, pattern, p);
    case TY_PATTERN_CUBIC: return cubic(c, p);
    case TY_PATTERN_HEXAGON: return hexagon(c, p);
    case TY_PATTERN_OBJECT: return object(c, pattern->region, p);
    case TY_PATTERN_SQUARE: return square(c, p);
    case TY_PATTERN_TRIANGULAR: return triangular(c, p);
    default: return checker(c, p);
    }
}
