/* Penrose's three tilings. All follow from the half rhombus that holds a point, which is found by
 * dividing a wheel of ten large ones (Robinson's triangles). */
#include "field/patterns/tiling.h"

#define PHI 1.6180339887498949

enum { PENTAGONS = 25, KITES = 26 };

/* A corner's history is 0 or 1 by how it was made, plus 2 for each division since. */
typedef struct corner {
    ty_point2 at;
    int history;
} corner;

/* Its legs meet at `a`, and its base is a diagonal of the rhombus. */
typedef struct half {
    bool thick;
    corner a, b, c;
} half;

static corner golden_cut(corner from, corner to, int history)
{
    return (corner){from.at + (to.at - from.at) / PHI, history};
}

static bool is_beside(ty_point2 point, corner from, corner to, corner other)
{
    ty_point2 way = to.at - from.at;
    return ty_flat_cross(way, point - from.at) * ty_flat_cross(way, other.at - from.at) > 0;
}

static half divide(half h, ty_point2 point)
{
    h.a.history += 2;
    h.b.history += 2;
    h.c.history += 2;
    if (!h.thick) {
        corner p = golden_cut(h.a, h.b, 0);
        return is_beside(point, h.c, p, h.b) ? (half){false, h.c, p, h.b}
                                             : (half){true, p, h.c, h.a};
    }
    corner q = golden_cut(h.b, h.a, 0), r = golden_cut(h.b, h.c, 1);
    if (is_beside(point, r, h.a, h.c))
        return (half){true, r, h.c, h.a};
    return is_beside(point, q, r, h.b) ? (half){true, q, r, h.b} : (half){false, r, q, h.a};
}

/* Its legs are 1 long. Four more divisions of a wheel to match leave the centre as it was. */
static half half_at(ty_point2 point, int divisions)
{
    while (pow(PHI, divisions) < 2 * cabs(point))
        divisions += 4;
    double sector = floor(carg(point) * 5 / TY_PI), radius = pow(PHI, divisions);
    corner first = {radius * ty_flat_heading(36 * sector), 0},
           second = {radius * ty_flat_heading(36 * sector + 36), 0};
    bool odd = fmod(sector, 2) != 0;
    half h = {false, {0, 0}, odd ? second : first, odd ? first : second};
    while (divisions-- > 0)
        h = divide(h, point);
    return h;
}

static double distance_to(ty_point2 point, corner from, corner to)
{
    return fabs(ty_flat_cross(to.at - from.at, point - from.at)) / cabs(to.at - from.at);
}

/* From the two sides that meet at `tip`. */
static double depth_at(ty_point2 point, corner tip, corner one, corner other)
{
    return ty_min(distance_to(point, tip, one), distance_to(point, tip, other));
}

static double kites_and_darts(ty_point2 point)
{
    const double bevel = 0.2245140;
    half h = half_at(point, 4);
    corner r = golden_cut(h.b, h.c, 0);
    if (h.thick && is_beside(point, r, h.a, h.c))
        return ty_tile_value(1, 2, depth_at(point, h.a, h.c, r), bevel);
    return ty_tile_value(0, 2, depth_at(point, h.thick ? r : h.c, h.a, h.b), bevel);
}

/* Negative outside. The pentagons are 1 / phi apart where the legs are 1. */
static double depth_in_pentagon(ty_point2 point, ty_point2 centre, ty_point2 to_corner)
{
    const ty_point2 fifth = 0.30901699437494742 + 0.95105651629515357 * I;
    double depth = INFINITY;
    for (int i = 0; i < 5; i++, to_corner *= fifth)
        depth = ty_min(depth, 0.5 / PHI + ty_flat_dot(point - centre, to_corner));
    return depth;
}

/* One pentagon is centred on `c`, one on the leg from `a` to `b`, and one on a thick rhombus's long
 * diagonal. The other two corners are the centres of gaps: diamonds, then boats, then stars. */
static double pentagons(ty_point2 point)
{
    const double leg = 2.2270327288232133, bevel = 0.2916 / leg;
    point /= leg;
    half h = half_at(point, 7);
    corner near = h.thick ? h.a : h.b, far = h.thick ? h.b : h.a;
    ty_point2 cut = golden_cut(far, near, 0).at, up = h.a.at - h.c.at;
    bool left = ty_flat_cross(up, h.b.at - h.c.at) > 0;
    ty_point2 diagonal = up * ty_flat_heading(left == h.thick ? 36 : -36);
    double depths[] = {depth_in_pentagon(point, h.c.at, up),
                       depth_in_pentagon(point, cut, far.at - near.at),
                       depth_in_pentagon(point, h.c.at + diagonal / PHI, diagonal)};
    double gap = INFINITY;
    for (int kind = 0; kind < 3; kind++) {
        if (depths[kind] >= 0)
            return ty_tile_value(kind, 6, depths[kind], bevel);
        gap = ty_min(gap, -depths[kind]);
    }
    int history = (ty_flat_dot(point - cut, far.at - near.at) > 0 ? far : near).history;
    return ty_tile_value(history < 2 ? 5 - history : 3, 6, gap, bevel);
}

double ty_penrose_value(int number, ty_point2 point)
{
    if (number == PENTAGONS)
        return pentagons(point);
    if (number == KITES)
        return kites_and_darts(point);
    half h = half_at(point, 5);
    return ty_tile_value(!h.thick, 2, depth_at(point, h.a, h.b, h.c), 0.2916);
}
