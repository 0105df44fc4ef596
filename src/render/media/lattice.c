#include "render/media/lattice.h"

#include "render/media/gather.h"
#include "render/media/panel.h"
#include "render/media/plan.h"
#include "render/tracer.h"

enum {
    WINDOW = 2 * TY_TILE_SIZE, /* The caches wrap round after this many pixels. */
    PATHS = 16,
    MARGIN = WINDOW, /* Added to coordinates, to keep them positive. */
    INVERSE_LENGTH = 7,
};

/* Corners may miss a node by this many tolerances; between all nine the error is a quarter of it.
 */
static const double allowed_miss = 2;

/* How far a segment may stray from its nodes' mean, as a part of their distance from each other. */
static const double allowed_stray = 0.1;

typedef struct node {
    ty_octet values; /* Glow, transmittance, an unused lane, and the inverse of the length. */
    ty_range lengths;
    float slack; /* How much longer or shorter the segment could be. */
    int x, y;
    uint32_t kind; /* Equal for nodes that may be mixed; 0 if the path does not exist here. */
    ty_ray ray;
    double length;
    uint32_t sides;
    bool intricate;
} node;

typedef struct verdict {
    int x, y; /* The cell's first corner. */
    bool smooth;
} verdict;

typedef struct sheet {
    node nodes[WINDOW][WINDOW];
    verdict verdicts[TY_COARSEST_LEVEL + 1][WINDOW / 2][WINDOW / 2];
} sheet;

struct ty_lattice {
    ty_media_cursor *cursor;
    const ty_lattice_plan *plan;
    ty_tracer *tracer;
    sheet *sheets[PATHS];
};

ty_lattice *ty_lattice_create(ty_media_cursor *cursor)
{
    ty_arena *arena = &cursor->worker->lasting;
    ty_lattice lattice = {
        cursor, cursor->media->plan, ty_tracer_create(arena, cursor->media->stage), {NULL}};
    return TY_CLONE(arena, &lattice);
}

static uint32_t kind_of(const ty_segment *segment)
{
    return 1 + segment->lights;
}

static ty_veil veil_of(const ty_octet *values)
{
    ty_octet v = *values;
    return (ty_veil){ty_rgb_of(v[0], v[1], v[2]), ty_rgb_of(v[3], v[4], v[5])};
}

static void gather_node(ty_lattice *lattice, node *own, const ty_segment *segment)
{
    ty_gathered found = ty_gather(lattice->cursor, segment);
    ty_rgb glow = found.veil.glow, through = found.veil.transmittance;
    own->values = (ty_octet){glow.r,    glow.g,    glow.b, through.r,
                             through.g, through.b, 0,      (float)(1 / segment->length)};
    own->lengths = found.lengths;
    own->slack = isinf(segment->length) ? -INFINITY
                                        : (float)ty_min(segment->length - found.lengths.low,
                                                        found.lengths.high - segment->length);
    own->kind = kind_of(segment);
    own->ray = segment->ray;
    own->length = segment->length;
    own->sides = ty_plan_sides(lattice->plan, &segment->ray);
    own->intricate = found.intricate;
}

static void fill_node(ty_lattice *lattice, node *own, uint32_t path, int x, int y)
{
    ty_segment segments[TY_PATH_LIMIT];
    size_t count = ty_tracer_survey(lattice->tracer, x - MARGIN + 0.5, y - MARGIN + 0.5, segments,
                                    path == 1 ? 1 : TY_PATH_LIMIT);
    *own = (node){.x = x, .y = y};
    for (size_t i = 0; i < count; i++)
        if (segments[i].path == path)
            gather_node(lattice, own, &segments[i]);
}

/* A zeroed entry is for (0, 0), which the margin keeps out of use. */
static inline const node *node_at(ty_lattice *lattice, uint32_t path, int x, int y)
{
    node *own = &lattice->sheets[path]->nodes[(unsigned)y % WINDOW][(unsigned)x % WINDOW];
    if (own->x != x || own->y != y)
        fill_node(lattice, own, path, x, y);
    return own;
}

static bool predicts(const node *a, const node *middle, const node *b, float limit)
{
    ty_octet v = middle->values;
    ty_octet shown = {v[0], v[1], v[2], v[0] + v[3], v[1] + v[4], v[2] + v[5], INFINITY, INFINITY};
    ty_octet miss = ty_octet_abs((a->values + b->values) / 2 - v) * ty_sensitivity(shown);
    return !ty_octet_nonzero(ty_octet_max(miss - limit, ty_octet_all(0)));
}

static bool judge(ty_lattice *lattice, uint32_t path, int level, int x, int y)
{
    const node *n[9];
    for (int i = 0; i < 9; i++) {
        n[i] = node_at(lattice, path, x + (i % 3 << level), y + (i / 3 << level));
        if (n[i]->kind == 0 || n[i]->kind != n[0]->kind || n[i]->sides != n[0]->sides ||
            (n[i]->intricate && level > lattice->plan->coarsest_intricate))
            return false;
    }
    float limit = (float)(allowed_miss * lattice->cursor->media->setting.tolerance);
    for (size_t i = 0; i < 3; i++)
        if (!predicts(n[3 * i], n[3 * i + 1], n[3 * i + 2], limit) ||
            !predicts(n[i], n[i + 3], n[i + 6], limit))
            return false;
    return true;
}

static inline bool is_smooth(ty_lattice *lattice, uint32_t path, int level, int x, int y)
{
    unsigned column = (unsigned)x >> (level + 1), row = (unsigned)y >> (level + 1),
             size = WINDOW >> (level + 1);
    verdict *own = &lattice->sheets[path]->verdicts[level][row & (size - 1)][column & (size - 1)];
    x = (int)(column << (level + 1));
    y = (int)(row << (level + 1));
    if (own->x != x || own->y != y)
        *own = (verdict){x, y, judge(lattice, path, level, x, y)};
    return own->smooth;
}

static bool lies_among(ty_vec3 own, const ty_vec3 corners[4], const float weights[4])
{
    for (int i = 0; i < 4; i++)
        own = ty_step(own, ty_sub(corners[i], corners[0]), -weights[i]);
    double spread =
        ty_magnitude(ty_sub(corners[3], corners[0])) + ty_magnitude(ty_sub(corners[2], corners[1]));
    return ty_magnitude(ty_sub(own, corners[0])) <=
           allowed_stray * spread + 1e-12 * ty_magnitude(own);
}

static bool goes_with(const ty_ray *ray, const node *const n[4], const float weights[4])
{
    ty_vec3 directions[4] = {n[0]->ray.direction, n[1]->ray.direction, n[2]->ray.direction,
                             n[3]->ray.direction};
    ty_vec3 origins[4] = {n[0]->ray.origin, n[1]->ray.origin, n[2]->ray.origin, n[3]->ray.origin};
    return lies_among(ray->direction, directions, weights) &&
           lies_among(ray->origin, origins, weights);
}

/* Either the length makes no difference, or it is what the nodes predict: on a plane, the inverse
 * of the length is nearly linear in the picture. */
static inline bool ends_with(double length, const node *const n[4], float inverse_length)
{
    ty_range common = n[0]->lengths;
    double slack = n[0]->slack;
    for (int i = 1; i < 4; i++) {
        common = ty_range_overlap(common, n[i]->lengths);
        slack = ty_min(slack, n[i]->slack);
    }
    return (length >= common.low && length <= common.high) ||
           fabs(length * inverse_length - 1) <= slack * inverse_length;
}

static inline bool interpolate(ty_lattice *lattice, const ty_segment *segment, int level,
                               ty_veil *veil)
{
    double x = segment->x + (MARGIN - 0.5), y = segment->y + (MARGIN - 0.5);
    int step = 1 << level, left = (int)x & -step, top = (int)y & -step;
    uint32_t path = segment->path;
    if (!is_smooth(lattice, path, level, left, top))
        return false;
    const node *n[4] = {node_at(lattice, path, left, top), node_at(lattice, path, left + step, top),
                        node_at(lattice, path, left, top + step),
                        node_at(lattice, path, left + step, top + step)};
    float scale = 1 / (float)step, across = (float)(x - left) * scale,
          down = (float)(y - top) * scale;
    float weights[4] = {(1 - across) * (1 - down), across * (1 - down), (1 - across) * down,
                        across * down};
    ty_octet values = n[0]->values * weights[0] + n[1]->values * weights[1] +
                      n[2]->values * weights[2] + n[3]->values * weights[3];
    *veil = veil_of(&values);
    return n[0]->kind == kind_of(segment) &&
           ends_with(segment->length, n, values[INVERSE_LENGTH]) &&
           (path == 1 || goes_with(&segment->ray, n, weights));
}

ty_veil ty_lattice_veil(ty_lattice *lattice, const ty_segment *segment)
{
    const ty_lattice_plan *plan = lattice->plan;
    uint32_t path = segment->path;
    if (path == 0 || path >= PATHS || (plan->has_specks && ty_plan_meets_speck(plan, segment)))
        return ty_gather(lattice->cursor, segment).veil;
    if (!lattice->sheets[path])
        lattice->sheets[path] = TY_NEW(&lattice->cursor->worker->lasting, sheet);

    ty_veil veil;
    for (int level = plan->coarsest; level > 0; level--)
        if (interpolate(lattice, segment, level, &veil))
            return veil;

    /* The finest level serves samples between the pixels' centres. */
    int x = (int)segment->x, y = (int)segment->y;
    bool centred = segment->x == x + 0.5 && segment->y == y + 0.5;
    if (!centred && interpolate(lattice, segment, 0, &veil))
        return veil;
    if (centred && (x | y) % 2 == 0) {
        const node *own = node_at(lattice, path, x + MARGIN, y + MARGIN);
        if (own->kind == kind_of(segment) && own->length == segment->length)
            return veil_of(&own->values);
    }
    return ty_gather(lattice->cursor, segment).veil;
}
