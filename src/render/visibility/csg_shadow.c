#include "render/visibility/csg_shadow.h"

enum { MOST_HOLES = 32, MOST_OPENINGS = 16 };

typedef struct subtraction {
    const ty_epipolar_slice *slice;
    unsigned hidden;
    ty_visibility_function *lit;
    bool negative; /* The operation being gathered is subtracted. */
    bool failed, empty;
    ty_polygon body;

    /* Flat holes fill the array from its start, and round ones from its end. */
    ty_quadric_solid holes[MOST_HOLES];
    const ty_box *bounds[MOST_HOLES];
    size_t flat_end, round_start;
} subtraction;

static void add_body(subtraction *c, const ty_quadric_solid *primitive)
{
    ty_polygon kept;
    const ty_outline *outline = &primitive->outline;
    c->failed = outline->curved || c->body.count + outline->side_count > TY_POLYGON_CORNERS;
    if (c->failed)
        return;
    c->empty = !ty_polygon_clip(&c->body, outline->sides, outline->side_count, &kept);
    if (!c->empty)
        ty_polygon_copy(&c->body, &kept);
}

/* A hole is slightly enlarged, so that a face flush with the body's leaves no thin wall. */
static void add_hole(subtraction *c, const ty_quadric_solid *primitive, const ty_box *bounds)
{
    c->failed = c->flat_end == c->round_start;
    if (c->failed)
        return;
    size_t slot = primitive->outline.curved ? --c->round_start : c->flat_end++;
    ty_quadric_solid *hole = &c->holes[slot];
    c->bounds[slot] = bounds;
    *hole = *primitive;
    double size = ty_magnitude(c->slice->ray.origin) +
                  ty_max(ty_magnitude(bounds->low), ty_magnitude(bounds->high));
    for (ty_halfspace *side = hole->outline.sides;
         side < hole->outline.sides + hole->outline.side_count; side++)
        side->offset += TY_COINCIDENT * (fabs(side->offset) + size * ty_magnitude(side->normal));
}

static void gather_leaf(subtraction *c, const ty_solid *leaf)
{
    ty_quadric_solid primitive;
    c->failed = !leaf->label.opaque || leaf->label.flags & c->hidden ||
                !ty_quadric_solid_of(leaf, &primitive) || !primitive.outline.convex ||
                primitive.outline.open;
    if (c->failed)
        return;
    ty_halfspace *side = primitive.outline.sides;
    bool removed = leaf->inverse != c->negative;
    if (removed && !primitive.outline.curved && primitive.outline.side_count == 1) {
        *side = (ty_halfspace){ty_negate(side->normal), -side->offset};
        removed = false;
    }
    if (removed)
        add_hole(c, &primitive, &leaf->bounds);
    else
        add_body(c, &primitive);
}

/* Decomposes a solid into an intersection of leaves and inverted leaves. */
static bool gather(void *context, const ty_solid *solid)
{
    subtraction *c = context;
    bool outer = c->negative, negative = outer != solid->inverse;
    if (solid->kind == TY_SOLID_LEAF && !solid->clip) {
        gather_leaf(c, solid);
    } else if (!solid->clip && solid->kind == (negative ? TY_SOLID_MERGE : TY_SOLID_INTERSECTION)) {
        c->negative = negative;
        ty_epipolar_slice_search(c->slice, solid, gather, c);
        c->negative = outer;
    } else {
        c->failed = true;
    }
    return !c->failed && !c->empty;
}

static ty_box bounds_of(const ty_polygon *piece)
{
    ty_vec3 low = piece->corners[0].point, high = low;
    for (int i = 1; i < piece->count; i++) {
        ty_vec3 p = piece->corners[i].point;
        low = ty_vec(ty_min(low.x, p.x), ty_min(low.y, p.y), ty_min(low.z, p.z));
        high = ty_vec(ty_max(high.x, p.x), ty_max(high.y, p.y), ty_max(high.z, p.z));
    }
    return (ty_box){low, high};
}

/* Returns a bit for each side of a hole that cuts through a piece, or -1 if the two are
 * disjoint. */
static int cutting_sides(const subtraction *c, size_t hole, const ty_polygon *piece,
                         const ty_box *bounds)
{
    if (!ty_boxes_meet(bounds, c->bounds[hole]))
        return -1;
    const ty_outline *outline = &c->holes[hole].outline;
    int cutting = 0;
    for (size_t i = 0; i < outline->side_count; i++) {
        ty_range heights = TY_NO_CHORD;
        for (int j = 0; j < piece->count; j++) {
            double height = ty_height_over(&outline->sides[i], piece->corners[j].point);
            heights = ty_range_join((ty_range){height, height}, heights);
        }
        if (heights.low >= 0)
            return -1;
        cutting |= (heights.high > 0) << i;
    }
    return cutting;
}

/* A range of shadow rays that enter a piece, or leave it, within one round hole. */
typedef struct opening {
    ty_range along;
    uint32_t entries, exits; /* The hole's bit, in one of them. */
} opening;

typedef struct openings {
    opening items[MOST_OPENINGS];
    size_t count;
} openings;

static void add_opening(subtraction *c, size_t hole, const ty_slice_vertex ends[2], openings *found)
{
    c->failed |= found->count == MOST_OPENINGS;
    if (c->failed)
        return;
    double from = ty_slice_vertex_distance(&ends[0]), to = ty_slice_vertex_distance(&ends[1]);
    found->items[found->count++] =
        from < to ? (opening){{from, to}, 1u << hole, 0} : (opening){{to, from}, 0, 1u << hole};
}

/* The edges of a convex piece run one way along the view ray where shadow rays enter it, and the
 * other way where they leave. */
static void find_openings(subtraction *c, size_t hole, const ty_polygon *piece, bool cut,
                          openings *found)
{
    const ty_quadric_solid *primitive = &c->holes[hole];
    ty_quadric_sample corners[TY_POLYGON_CORNERS];
    for (int i = 0; i < piece->count && !cut; i++)
        ty_quadric_solid_sample(primitive, &piece->corners[i], &corners[i]);
    for (int i = 0, last = piece->count - 1; i < piece->count; last = i++) {
        ty_slice_vertex ends[] = {piece->corners[last], piece->corners[i]};
        if (cut ? ty_quadric_solid_clip(primitive, ends)
                : ty_quadric_solid_trim(primitive, &corners[last], &corners[i], ends))
            add_opening(c, hole, ends, found);
    }
}

/* A ray that enters and leaves within one hole passes, since the hole is convex. One that enters
 * within one and leaves within another may or may not. */
static void add_piece_shadow(subtraction *c, const ty_polygon *piece, const ty_box *bounds)
{
    ty_range shaded = TY_NO_CHORD;
    for (int i = 0; i < piece->count; i++)
        ty_slice_vertex_widen(&piece->corners[i], &shaded);
    shaded = ty_visibility_lit_range(c->lit, shaded);
    if (ty_visibility_is_negligible(c->lit, shaded))
        return;
    openings found;
    found.count = 0;
    for (size_t hole = c->round_start; hole < MOST_HOLES; hole++) {
        int cutting = cutting_sides(c, hole, piece, bounds);
        if (cutting >= 0)
            find_openings(c, hole, piece, cutting > 0, &found);
    }
    for (double start = shaded.low; start < shaded.high && !c->failed;) {
        opening here = {{start, shaded.high}, 0, 0};
        for (const opening *o = found.items; o < TY_END(found); o++) {
            if (o->along.high <= start)
                continue;
            bool begun = o->along.low <= start;
            here.along.high = ty_min(here.along.high, begun ? o->along.high : o->along.low);
            here.entries |= begun ? o->entries : 0;
            here.exits |= begun ? o->exits : 0;
        }
        if (!here.entries || !here.exits)
            ty_visibility_attenuate(c->lit, here.along, ty_rgb_all(0));
        else if (!(here.entries & here.exits))
            c->failed = !ty_visibility_is_negligible(c->lit, here.along);
        start = here.along.high;
    }
}

/* Subtracts the flat holes from `first` on from a piece. */
static void subtract_holes(subtraction *c, const ty_polygon *piece, size_t first)
{
    ty_box bounds = bounds_of(piece);
    int cutting = -1;
    while (first < c->flat_end && cutting < 0)
        cutting = cutting_sides(c, first++, piece, &bounds);
    if (cutting < 0) {
        add_piece_shadow(c, piece, &bounds);
        return;
    }
    ty_polygon outside, rests[2];
    for (; cutting && !c->failed; cutting &= cutting - 1) {
        const ty_halfspace *side = &c->holes[first - 1].outline.sides[__builtin_ctz(cutting)];
        ty_polygon *rest = &rests[piece == rests];
        c->failed = piece->count == TY_POLYGON_CORNERS;
        if (c->failed)
            return;
        ty_polygon_split(piece, side, rest, &outside);
        if (outside.count > 0)
            subtract_holes(c, &outside, first);
        if (rest->count == 0)
            return;
        piece = rest;
    }
}

bool ty_csg_shadow(const ty_epipolar_slice *slice, const ty_solid *solid, unsigned hidden,
                   ty_visibility_function *lit)
{
    if (solid->kind == TY_SOLID_LEAF || !ty_epipolar_slice_ends_outside(slice, solid))
        return false;
    if (!ty_epipolar_slice_overlaps(slice, &solid->bounds))
        return true; /* Otherwise gather() visits every part of the body. */
    subtraction c;
    c.slice = slice, c.hidden = hidden, c.lit = lit;
    c.negative = c.failed = c.empty = false;
    c.flat_end = 0, c.round_start = MOST_HOLES;
    ty_polygon_copy(&c.body, &slice->polygon);
    if (gather(&c, solid))
        subtract_holes(&c, &c.body, 0);
    return !c.failed;
}
