#include "geometry/stream/analytic_part.h"

#include "geometry/stream/torus_hits.h"

static bool is_torus(const ty_solid *leaf)
{
    return leaf->primitive.type->analytic == TY_ANALYTIC_TORUS;
}

/* An operation within another of its own kind adds its leaves to those of that one. */
static bool add_leaves(ty_analytic_part *part, const ty_solid *operation)
{
    for (size_t i = 0; i < operation->child_count; i++) {
        const ty_solid *child = &operation->children[i];
        if (child->clip || child->bound || part->count == TY_MOST_ANALYTIC_LEAVES)
            return false;
        if (child->kind == TY_SOLID_LEAF && child->primitive.type->analytic && !is_torus(child))
            part->leaves[part->count++] = child;
        else if (child->kind != part->kind || child->inverse || !add_leaves(part, child))
            return false;
    }
    return true;
}

bool ty_analytic_part_of(const ty_solid *solid, ty_analytic_part *part)
{
    part->kind = solid->kind, part->count = 0;
    if (solid->clip || solid->bound || solid->kind == TY_SOLID_UNION)
        return false;
    if (solid->kind != TY_SOLID_LEAF)
        return add_leaves(part, solid);
    part->leaves[part->count++] = solid;
    const ty_torus_data *torus = solid->primitive.data;
    return is_torus(solid) ? torus->major > torus->minor
                           : solid->primitive.type->analytic != TY_NOT_ANALYTIC;
}

TY_INLINE const ty_ray_lanes *in_leaf(const ty_solid *leaf, const ty_ray_lanes *rays,
                                      ty_ray_lanes *moved)
{
    if (!leaf->to_local)
        return rays;
    *moved = ty_ray_lanes_move(leaf->to_local, rays);
    return moved;
}

TY_INLINE ty_range_lanes chords_of(const ty_solid *leaf, const ty_ray_lanes *rays)
{
    ty_ray_lanes moved;
    rays = in_leaf(leaf, rays, &moved);
    switch (leaf->primitive.type->analytic) {
    case TY_ANALYTIC_PLANE: return ty_plane_chords(leaf->primitive.data, rays);
    case TY_ANALYTIC_BOX: return ty_box_chords(leaf->primitive.data, rays);
    case TY_ANALYTIC_SPHERE: return ty_sphere_chords(leaf->primitive.data, rays);
    case TY_ANALYTIC_CONE: return ty_cone_chords(leaf->primitive.data, rays);
    case TY_ANALYTIC_TORUS:
    case TY_NOT_ANALYTIC: break;
    }
    return ty_range_lanes_all(TY_NO_CHORD);
}

TY_INLINE ty_longs lie_within(ty_doubles distances, const ty_range_lanes *along)
{
    return (distances > along->low) & (distances < along->high);
}

static ty_hit_lanes torus_hits(const ty_solid *leaf, const ty_ray_lanes *rays,
                               const ty_range_lanes *along)
{
    ty_ray_lanes moved;
    ty_doubles distance = ty_torus_hits(leaf->primitive.data, in_leaf(leaf, rays, &moved), *along);
    return (ty_hit_lanes){distance, .met = ty_longs_bits(lie_within(distance, along))};
}

static ty_hit_lanes convex_hits(const ty_solid *leaf, const ty_ray_lanes *rays,
                                const ty_range_lanes *along)
{
    ty_range_lanes chords = chords_of(leaf, rays);
    ty_longs enters = chords.low > along->low;
    ty_doubles distance = ty_doubles_select(enters, chords.low, chords.high);
    return (ty_hit_lanes){
        distance, ~enters & TY_EXIT,
        .met = ty_longs_bits((chords.low <= chords.high) & lie_within(distance, along))};
}

/* A leaf that some of the rays cross. */
typedef struct operand {
    ty_range_lanes chords;
    int number;

    /* 1 if it hides the other leaves' faces within its chord, and -1 if those outside. */
    double hides;
} operand;

/* How deep a face lies in what the other operands hide; negative where it shows. */
TY_INLINE ty_doubles depth_hidden(const operand *all, int count, int own, ty_doubles distance)
{
    ty_doubles deepest = ty_doubles_all(-INFINITY);
    for (int i = 0; i < count; i++) {
        ty_doubles depth =
            ty_doubles_min(distance - all[i].chords.low, all[i].chords.high - distance);
        deepest = i == own ? deepest : ty_doubles_max(depth * all[i].hides, deepest);
    }
    return deepest;
}

/* Returns their number, or 0 if no face can show. */
TY_INLINE int find_operands(const ty_analytic_part *part, const ty_ray_lanes *rays, operand *all)
{
    int count = 0;
    for (int i = 0; i < part->count; i++) {
        const ty_solid *leaf = part->leaves[i];
        bool hides_within = (part->kind == TY_SOLID_MERGE) != leaf->inverse;
        ty_range_lanes chords = chords_of(leaf, rays);
        ty_longs crosses = chords.low <= chords.high;
        if (ty_longs_any(crosses))
            all[count++] =
                (operand){ty_range_lanes_select(crosses, chords, ty_range_lanes_all(TY_NO_CHORD)),
                          i, hides_within ? 1 : -1};
        else if (!hides_within)
            return 0;
    }
    return count;
}

static ty_hit_lanes operation_hits(const ty_analytic_part *part, const ty_ray_lanes *rays,
                                   const ty_range_lanes *along)
{
    operand all[TY_MOST_ANALYTIC_LEAVES];
    int count = find_operands(part, rays, all);
    ty_doubles size = ty_lanes_magnitude(rays->origin);
    ty_range_lanes rest = *along;
    ty_longs face = {0}, doubtful = {0};
    for (int i = 0; i < count; i++) {
        TY_UNROLLED
        for (int element = TY_ENTRY; element <= TY_EXIT; element++) {
            ty_doubles distance = element == TY_ENTRY ? all[i].chords.low : all[i].chords.high;
            ty_doubles depth = depth_hidden(all, count, i, distance);
            ty_doubles slack = 2 * TY_COINCIDENT * (size + ty_doubles_abs(distance));
            ty_longs nearer = lie_within(distance, &rest) & (depth <= slack);
            rest.high = ty_doubles_select(nearer, distance, rest.high);
            face = (nearer & (2 * all[i].number + element)) | (~nearer & face);
            doubtful = (nearer & (depth >= -slack)) | (~nearer & doubtful);
        }
    }
    return (ty_hit_lanes){rest.high, face, ty_longs_bits(rest.high < along->high),
                          ty_longs_bits(doubtful)};
}

ty_hit_lanes ty_analytic_part_hits(const ty_analytic_part *part, const ty_ray_lanes *rays,
                                   const ty_range_lanes *along)
{
    if (part->kind != TY_SOLID_LEAF)
        return operation_hits(part, rays, along);
    return is_torus(part->leaves[0]) ? torus_hits(part->leaves[0], rays, along)
                                     : convex_hits(part->leaves[0], rays, along);
}
