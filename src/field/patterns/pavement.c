/* Pavements of one tile that is made of triangles, squares or hexagons. Its walls run between the
 * nodes of a square or triangular lattice. */
#include <string.h>

#include "field/patterns/tiling.h"

/* `walls` has a digit for each node of a period, in rows of `width`; its bits tell which of the
 * first two or three ways from the node are walls. The next period up is `shift` nodes further on.
 */
typedef struct layout {
    int sides, tiles, width, shift;
    const char *walls;
} layout;

/* In the order of their numbers. */
/* clang-format off */
static const layout layouts[] = {
    {3, 1, 1, 0, "7"}, {3, 2, 1, 0, "5"}, {3, 3, 3, 1, "315"},
    {3, 4, 2, 1, "15"}, {3, 4, 2, 1, "61"}, {3, 4, 2, 0, "7124"},
    {3, 5, 5, 2, "31151"}, {3, 5, 5, 2, "71212"}, {3, 5, 5, 2, "55214"}, {3, 5, 5, 3, "31270"},
    {3, 6, 3, 0, "311"}, {3, 6, 3, 0, "251"}, {3, 6, 3, 1, "251"}, {3, 6, 3, 1, "711124"},
    {3, 6, 3, 1, "313230"}, {3, 6, 3, 2, "331212"}, {3, 6, 2, 1, "315412"}, {3, 6, 2, 1, "314503"},
    {3, 6, 3, 1, "315214"}, {3, 6, 3, 0, "305"}, {3, 6, 3, 1, "314"}, {3, 6, 3, 1, "205"},
    {4, 1, 1, 0, "3"}, {4, 2, 1, 0, "32"}, {4, 3, 3, 0, "311"}, {4, 3, 3, 0, "331212"},
    {4, 4, 4, 0, "3111"}, {4, 4, 4, 0, "33112112"}, {4, 4, 4, 2, "3112"}, {4, 4, 2, 0, "3120"},
    {4, 4, 2, 1, "1330"},
    {4, 5, 5, 0, "31111"}, {4, 5, 5, 0, "3311121112"}, {4, 5, 5, 2, "1313130020"},
    {4, 5, 5, 3, "31112"}, {4, 5, 5, 3, "30123"}, {4, 5, 10, 9, "3221131122"},
    {4, 5, 10, 9, "2321213121"}, {4, 5, 10, 7, "3112323210"}, {4, 5, 5, 4, "32112"},
    {4, 5, 5, 2, "3301221123"}, {4, 5, 5, 1, "1311330310"}, {4, 5, 10, 2, "3113012232"},
    {4, 6, 6, 0, "311111"}, {4, 6, 6, 0, "311113231110"}, {4, 6, 6, 0, "311113123110"},
    {4, 6, 6, 0, "311113112310"}, {4, 6, 6, 1, "303111"}, {4, 6, 6, 0, "311131203100"},
    {4, 6, 6, 0, "131311300120"}, {4, 6, 6, 1, "310311"}, {4, 6, 3, 0, "131300"},
    {4, 6, 3, 0, "311200"}, {4, 6, 4, 0, "331121202012"}, {4, 6, 6, 5, "311212"},
    {4, 6, 4, 0, "311132322101"}, {4, 6, 3, 0, "311123221013"}, {4, 6, 3, 1, "310320"},
    {4, 6, 6, 4, "330120"}, {4, 6, 6, 5, "301132323101"}, {4, 6, 6, 5, "323110211132"},
    {4, 6, 6, 5, "321122"}, {4, 6, 6, 1, "231103"}, {4, 6, 6, 1, "223111"},
    {4, 6, 4, 0, "311123321021"}, {4, 6, 4, 0, "230121123232"}, {4, 6, 6, 2, "313102321121"},
    {4, 6, 2, 0, "311221"}, {4, 6, 2, 0, "312012"}, {4, 6, 2, 0, "310321"}, {4, 6, 6, 5, "321121"},
    {4, 6, 6, 2, "312321121031"}, {4, 6, 6, 3, "132112301231"}, {4, 6, 6, 3, "310132231103"},
    {4, 6, 6, 2, "323101"}, {4, 6, 3, 0, "311312230211"}, {4, 6, 12, 5, "301132323110"},
    {4, 6, 4, 2, "231021122332"},
    {6, 1, 3, 1, "205"}, {6, 2, 3, 2, "205500"}, {6, 3, 3, 0, "205520042204420042"},
    {6, 3, 9, 5, "205200201500520400"}, {6, 3, 9, 4, "205205001"},
    {6, 4, 3, 2, "205520042204420042204420"}, {6, 4, 6, 2, "200005120500"},
    {6, 4, 6, 5, "201001520520"}, {6, 4, 12, 1, "204204205005"},
    {6, 4, 12, 2, "205004201204120500520520"}, {6, 4, 12, 2, "204205201200500420400520"},
    {6, 4, 6, 2, "205205100420"},
    {6, 5, 3, 1, "205520042204420042204420042204"}, {6, 5, 15, 1, "005204204204205"},
    {6, 5, 3, 1, "205500002205420042204420012004"}, {6, 5, 3, 1, "204500002205420042201400052204"},
    {6, 5, 15, 1, "004205204204205"}, {6, 5, 3, 1, "205500002004520042204500002004"},
    {6, 5, 3, 1, "200520012004020040205500002004"}, {6, 5, 30, 4, "005205205004004201204200205005"},
    {6, 5, 15, 11, "001201204204205520120420500520"},
    {6, 5, 15, 2, "205205204205205100500100420500"},
    {6, 5, 15, 11, "205200205205200500400120100400"}, {6, 5, 15, 10, "205201004000205"},
    {6, 5, 15, 8, "201205204201205120420100520500"}, {6, 5, 15, 13, "205204201201204"},
    {6, 5, 15, 13, "205204204201201"}, {6, 5, 15, 11, "201005204204001520020420120520"},
    {6, 5, 15, 5, "005004205205204500020100520420"},
    {6, 5, 15, 11, "205205204204205500120420420100"},
    {6, 5, 15, 8, "205205204204205420420500120100"}, {6, 5, 3, 1, "205500002201520042204120012004"},
    {6, 5, 15, 13, "205204201204201"}, {6, 5, 15, 11, "205205205204204120100420420500"},
};
/* clang-format on */

typedef struct node {
    int64_t i, j;
} node;

typedef struct lattice {
    int ways;
    node steps[6]; /* Anticlockwise. */
    ty_point2 up;  /* The step in j. */
    double bevel;
} lattice;

static const lattice squares = {4, {{1, 0}, {0, 1}, {-1, 0}, {0, -1}}, I, 0.5},
                     triangles = {6,
                                  {{1, 0}, {0, 1}, {-1, 1}, {-1, 0}, {0, -1}, {1, -1}},
                                  0.5 + 0.8660254037844386 * I,
                                  0.28867513459481287};

/* How the styles change a convex corner: 1 cuts it off so far along its bisector, with a bevel so
 * much steeper, and 2 rounds it. */
typedef struct trim {
    double cut, steepness, radius;
} trim;

static const trim triangle_tip = {0.288675, 1, 0.288675},
                  triangle_turn = {0.25, 1.154701, 0.866025},
                  square_tip = {0.353553, 1.414214, 0.5}, square_turn = {0.707107, 1.414214, 1};

typedef struct paving {
    const ty_pavement *style;
    const layout *layout;
    const lattice *lattice;
    bool is_bend; /* The cell is a square with two walls, and a concave corner opposite. */
} paving;

static const layout *first_layout(int sides, int tiles)
{
    const layout *found = layouts;
    while (found < layouts + TY_COUNT(layouts) && (found->sides != sides || found->tiles != tiles))
        found++;
    return found;
}

int ty_pavement_count(int sides, int tiles)
{
    int count = 0;
    for (size_t i = 0; i < TY_COUNT(layouts); i++)
        count += layouts[i].sides == sides && layouts[i].tiles == tiles;
    return count;
}

static int64_t modulo(int64_t a, int64_t b)
{
    return (a % b + b) % b;
}

static bool is_wall(const paving *p, node from, int way)
{
    const layout *l = p->layout;
    int half = p->lattice->ways / 2;
    way = (int)modulo(way, p->lattice->ways);
    if (way >= half)
        from = (node){from.i + p->lattice->steps[way].i, from.j + p->lattice->steps[way].j};
    int64_t height = (int64_t)strlen(l->walls) / l->width, row = modulo(from.j, height);
    int64_t column = modulo(from.i - (from.j - row) / height * l->shift, l->width);
    return (l->walls[row * l->width + column] - '0') >> way % half & 1;
}

static ty_point2 place_of(const lattice *grid, node n)
{
    return (double)n.i + (double)n.j * grid->up;
}

static double convex_depth(const paving *p, ty_point2 offset, const ty_point2 walls[2], int span)
{
    bool square = p->lattice == &squares, tip = square ? !p->is_bend : span == 1;
    const trim *t = square ? (tip ? &square_tip : &square_turn)
                    : tip  ? &triangle_tip
                           : &triangle_turn;
    int style = tip                  ? p->style->exterior
                : p->style->form < 3 ? p->style->form
                : square             ? p->style->interior
                                     : 0;
    ty_point2 bisector = (walls[0] + walls[1]) / cabs(walls[0] + walls[1]);
    ty_point2 off_centre = offset - bisector * t->radius / ty_flat_cross(walls[0], bisector);
    if (style == 1)
        return (ty_flat_dot(offset, bisector) - t->cut) * t->steepness;
    bool on_arc = ty_flat_dot(off_centre, walls[0]) < 0 && ty_flat_dot(off_centre, walls[1]) < 0;
    return style == 2 && on_arc ? t->radius - cabs(off_centre) : INFINITY;
}

/* From the two walls that enclose the cell at one of its corners. It lies between the ways `way`
 * and `way + 1` from there. */
static double corner_depth(const paving *p, node corner, int way, ty_point2 point)
{
    const lattice *grid = p->lattice;
    int first = way, last = way + 1;
    while (first > way - grid->ways && !is_wall(p, corner, first))
        first--;
    if (first == way - grid->ways)
        return INFINITY;
    while (!is_wall(p, corner, last))
        last++;
    ty_point2 offset = point - place_of(grid, corner);
    ty_point2 walls[2] = {place_of(grid, grid->steps[modulo(first, grid->ways)]),
                          place_of(grid, grid->steps[last % grid->ways])};
    double one = ty_flat_cross(walls[0], offset), other = ty_flat_cross(offset, walls[1]);
    if (2 * (last - first) == grid->ways)
        return one;
    if (2 * (last - first) < grid->ways)
        return ty_min(ty_min(one, other), convex_depth(p, offset, walls, last - first));
    if (p->style->interior == 0 && last - first == 5) /* So sharp a mitre is cut off. */
        return ty_max(ty_max(one, other), -ty_flat_dot(offset, walls[0] + walls[1]) / sqrt(3));
    if (p->style->interior == 0 || ty_flat_dot(offset, walls[0]) > 0 ||
        ty_flat_dot(offset, walls[1]) > 0)
        return ty_max(one, other);
    return p->style->interior == 2 ? cabs(offset)
                                   : (one + other) / (1 - ty_flat_dot(walls[0], walls[1]));
}

double ty_pavement_value(const ty_pavement *pavement, ty_point2 point)
{
    const lattice *grid = pavement->sides == 4 ? &squares : &triangles;
    paving p = {pavement, first_layout(pavement->sides, pavement->tiles) + pavement->number - 1,
                grid, false};
    double j = cimag(point) / cimag(grid->up), i = creal(point) - j * creal(grid->up);
    bool inverted = grid == &triangles && i - floor(i) + j - floor(j) > 1;
    int count = grid == &squares ? 4 : 3, turn = grid->ways / count, walls = 0;
    node corners[5] = {{(int64_t)floor(i) + inverted, (int64_t)floor(j)}};
    for (int k = 0; k < count; k++) {
        node step = grid->steps[inverted + k * turn];
        corners[k + 1] = (node){corners[k].i + step.i, corners[k].j + step.j};
        walls += is_wall(&p, corners[k], inverted + k * turn);
    }
    p.is_bend = walls == 2;
    for (int k = 0; k < count; k++)
        p.is_bend &= is_wall(&p, corners[k], 0) || is_wall(&p, corners[k], 1) ||
                     is_wall(&p, corners[k], 2) || is_wall(&p, corners[k], 3);
    double depth = INFINITY;
    for (int k = 0; k < count; k++)
        depth = ty_min(depth, corner_depth(&p, corners[k], inverted + k * turn, point));
    return ty_tile_value(0, 1, depth, grid->bevel);
}
