/* The search of a height field for the triangles in a region. */
#include "geometry/shapes/terrain.h"

/* Passes on the part of a triangle that is above the water, as up to two triangles. */
static bool visit_dry(const ty_terrain *t, uint32_t facet, const ty_facet_query *query)
{
    ty_vec3 corners[3], dry[4];
    ty_terrain_corners(t, facet, corners);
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

/* A slab in cells and steps of height, in every lane. It is widened to cover rounding. */
typedef struct quad_slab {
    ty_quad direction[3], low, high;
} quad_slab;

enum { MOST_SLABS = 8 };

typedef struct facet_search {
    const ty_terrain *terrain;
    const ty_facet_query *query;
    quad_slab slabs[MOST_SLABS]; /* Any more of the region's are ignored. */
    size_t slab_count;
} facet_search;

static void add_slab(facet_search *s, ty_slab slab)
{
    double scale = 1 / ty_magnitude(slab.direction);
    if (s->slab_count == MOST_SLABS || !isfinite(scale))
        return;
    quad_slab *own = &s->slabs[s->slab_count++];
    ty_vec3 units = ty_vec(s->terrain->step_x, TY_HEIGHT_STEP, s->terrain->step_z);
    for (int axis = 0; axis < 3; axis++)
        own->direction[axis] =
            ty_quad_all((float)(slab.direction.at[axis] * scale * units.at[axis]));
    own->low = ty_quad_all((float)(slab.covered.low * scale - TY_TERRAIN_ROUNDING));
    own->high = ty_quad_all((float)(slab.covered.high * scale + TY_TERRAIN_ROUNDING));
}

/* A bit for each quarter that reaches into every slab. */
static unsigned quarters_in_region(const facet_search *s, ty_terrain_block b)
{
    ty_quarter_boxes boxes = ty_quarter_boxes_of(s->terrain, b);
    unsigned within = ty_quarters_existing(&boxes);
    for (const quad_slab *slab = s->slabs; slab < s->slabs + s->slab_count; slab++) {
        ty_quad least = {0}, most = {0};
        TY_UNROLLED
        for (int axis = 0; axis < 3; axis++) {
            ty_quad first = boxes.low[axis] * slab->direction[axis],
                    last = boxes.high[axis] * slab->direction[axis];
            least += ty_quad_min(first, last);
            most += ty_quad_max(first, last);
        }
        within &= ~(ty_quad_less(slab->high, least) | ty_quad_less(most, slab->low));
    }
    return within;
}

static bool search_block(const facet_search *s, uint32_t column, uint32_t row, int level)
{
    const ty_terrain *t = s->terrain;
    const ty_facet_query *query = s->query;
    ty_terrain_block b = {column, row, level};
    ty_box box = ty_terrain_block_box(t, b);
    if (box.high.y < t->given.water_level ||
        (query->region && !ty_boxes_meet(&box, query->region->bounds)) ||
        !query->meets(query->context, &box))
        return true;
    if (b.level <= 0) {
        uint32_t facet = 2 * (b.z * t->cells_x + b.x);
        return visit_dry(t, facet, query) && visit_dry(t, facet + 1, query);
    }
    unsigned within = quarters_in_region(s, b);
    TY_UNROLLED
    for (unsigned i = 0; i < 4; i++) {
        ty_terrain_block part = ty_quarter(b, i);
        if (within >> i & 1 && !search_block(s, part.x, part.z, part.level))
            return false;
    }
    return true;
}

void ty_terrain_facets(const void *data, const ty_facet_query *query)
{
    facet_search s;
    s.terrain = data, s.query = query, s.slab_count = 0;
    for (size_t i = 0; query->region && i < query->region->slab_count; i++)
        add_slab(&s, query->region->slabs[i]);
    search_block(&s, 0, 0, s.terrain->top);
}
