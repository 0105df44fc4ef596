/* The questions that rays ask of solids. */
#include "geometry/crossings.h"

static bool is_plain(const ty_solid *solid, ty_solid_kind kind)
{
    return solid->kind == kind && !solid->clip && !solid->bound;
}

static bool is_visible(const ty_hit *hit, const ty_cast *cast)
{
    return hit->seen && !(hit->leaf->label.flags & (cast->hidden | TY_LABEL_ABSENT));
}

static inline bool hit_leaf(const ty_solid *leaf, ty_probe *probe, const ty_cast *cast,
                            ty_hit_mode mode, ty_hit *hit)
{
    if (leaf->label.flags & cast->hidden)
        return false;
    const ty_ray *ray = &cast->ray;
    ty_ray moved;
    if (leaf->to_local) {
        moved = ty_matrix_ray(leaf->to_local, ray);
        ray = &moved;
    }
    const ty_primitive *primitive = &leaf->primitive;
    if (primitive->type->chord) {
        ty_range chord = primitive->type->chord(primitive->data, ray);
        bool enters = chord.low > cast->along.low;
        double distance = enters ? chord.low : chord.high;
        *hit = (ty_hit){distance, leaf, enters ? TY_ENTRY : TY_EXIT, .seen = true};
        return chord.low <= chord.high && distance > cast->along.low && distance < cast->along.high;
    }
    ty_hit_list list = {.along = cast->along, .mode = mode, .hit.leaf = leaf, .probe = probe};
    primitive->type->cross(primitive->data, ray, &list);
    *hit = list.hit;
    return list.found;
}

static bool nearest_crossing(const ty_solid *solid, ty_probe *probe, const ty_cast *cast,
                             ty_hit *hit)
{
    probe->hits.count = 0;
    ty_crossings_collect(solid, probe, &cast->ray, cast->along);
    for (size_t i = 0; i < probe->hits.count; i++)
        if (is_visible(&probe->hits.items[i], cast)) {
            *hit = probe->hits.items[i];
            return true;
        }
    return false;
}

static inline bool nearest_of_part(const ty_solid *part, ty_probe *probe, const ty_cast *cast,
                                   ty_hit *hit)
{
    return is_plain(part, TY_SOLID_LEAF) ? hit_leaf(part, probe, cast, TY_CLOSEST_HIT, hit)
                                         : nearest_crossing(part, probe, cast, hit);
}

bool ty_solid_nearest(const ty_solid *solid, ty_probe *probe, const ty_cast *cast, ty_hit *hit)
{
    if (!is_plain(solid, TY_SOLID_UNION))
        return nearest_of_part(solid, probe, cast, hit);
    ty_cast rest = *cast;
    const ty_solid *best = NULL;
    double slack = 0;
    ty_child_walk walk;
    ty_child_walk_start(&walk, solid, &cast->ray, cast->along.low);
    for (const ty_solid *part; (part = ty_child_walk_next(&walk, rest.along.high));) {
        ty_hit found;
        if (!nearest_of_part(part, probe, &rest, &found) ||
            (best && found.distance >= hit->distance - slack &&
             !ty_hit_wins_tie(&found, hit, part < best)))
            continue;
        best = part;
        *hit = found;
        slack = ty_ray_slack(&cast->ray, found.distance);
        rest.along.high = ty_min(cast->along.high, found.distance + slack);
    }
    return best != NULL;
}

/* Adds the surfaces of a part to the probe's hits. Returns false if one is opaque. */
static inline bool pass_part(const ty_solid *part, ty_probe *probe, const ty_cast *cast)
{
    if (is_plain(part, TY_SOLID_LEAF) && (part->label.opaque || part->label.flags & cast->hidden)) {
        ty_hit hit;
        return !hit_leaf(part, probe, cast, TY_ANY_HIT, &hit);
    }
    ty_hits *hits = &probe->hits;
    size_t kept = hits->count;
    ty_crossings_collect(part, probe, &cast->ray, cast->along);
    for (size_t i = kept; i < hits->count; i++) {
        if (!is_visible(&hits->items[i], cast))
            continue;
        if (hits->items[i].leaf->label.opaque)
            return false;
        hits->items[kept++] = hits->items[i];
    }
    hits->count = kept;
    return true;
}

const ty_hits *ty_solid_crossings(const ty_solid *solid, ty_probe *probe, const ty_cast *cast)
{
    probe->hits.count = 0;
    if (!is_plain(solid, TY_SOLID_UNION))
        return pass_part(solid, probe, cast) ? &probe->hits : NULL;
    ty_child_walk walk;
    ty_child_walk_start(&walk, solid, &cast->ray, cast->along.low);
    for (const ty_solid *part; (part = ty_child_walk_next(&walk, cast->along.high));)
        if (!pass_part(part, probe, cast))
            return NULL;
    if (probe->hits.count > 1)
        ty_hits_sort(&probe->hits, 0);
    return &probe->hits;
}

/* Joins the span to the last if they touch. */
static void add_span(ty_probe *probe, const ty_ray *ray, ty_range span)
{
    ty_spans *spans = &probe->spans;
    if (!(span.low < span.high))
        return;
    if (spans->count > 0 &&
        span.low - spans->items[spans->count - 1].high <= ty_ray_slack(ray, span.low))
        spans->items[spans->count - 1].high = span.high;
    else
        TY_PUSH(probe->arena, *spans) = span;
}

const ty_spans *ty_solid_spans(const ty_solid *solid, ty_probe *probe, const ty_ray *ray,
                               ty_range along)
{
    probe->hits.count = probe->spans.count = 0;
    if (solid->bound && ty_misses_bound(solid, probe, ray, along))
        return &probe->spans;
    probe->by_parity = true;
    bool inside = ty_crossings_collect(solid, probe, ray, along);
    probe->by_parity = false;
    double start = along.low;
    for (size_t i = 0; i < probe->hits.count; i++) {
        const ty_hit *hit = &probe->hits.items[i];
        double distance = ty_clamp(hit->distance, along.low, along.high);
        if (hit->is_inside && !inside)
            start = distance;
        else if (inside && !hit->is_inside)
            add_span(probe, ray, (ty_range){start, distance});
        inside = hit->is_inside;
    }
    if (inside)
        add_span(probe, ray, (ty_range){start, along.high});
    return &probe->spans;
}
