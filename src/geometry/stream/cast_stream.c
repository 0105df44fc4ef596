#include "geometry/stream/cast_stream.h"

#include "base/monitor.h"
#include "geometry/bvh_ray.h"
#include "geometry/crossings.h"
#include "geometry/stream/analytic_part.h"

/* So many rays, and their lists, stay in the nearest cache. */
enum { MOST_RAYS = 256 };

/* Some of a stream's rays, by their numbers. */
typedef struct ray_list {
    size_t count;
    int32_t numbers[MOST_RAYS + TY_LANES];
} ray_list;

typedef struct stream {
    const ty_solid *world;
    ty_probe *probe;
    const ty_cast *casts;
    ty_hit *hits; /* One of these two is NULL. */
    ty_occlusion *obstacles;

    double ends[MOST_RAYS]; /* They come nearer as surfaces are found. */

    /* All but triangles may find other digits in a shorter range. So they get the ends as they were
     * before the descent, whose order depends on all the rays. */
    const double *search_ends;
    double ends_before_descent[MOST_RAYS];

    const ty_solid *parts_hit[MOST_RAYS];
    ty_bvh_ray rays[MOST_RAYS];
} stream;

TY_INLINE void end_ray(stream *s, int32_t number, double end)
{
    s->ends[number] = end;
    ty_bvh_ray_end_at(&s->rays[number], end);
}

TY_INLINE void note_hit(stream *s, int32_t number, const ty_solid *part, const ty_hit *hit)
{
    const ty_cast *cast = &s->casts[number];
    ty_hit *best = &s->hits[number];
    double slack = ty_ray_slack(&cast->ray, hit->distance);
    if (best->leaf && hit->distance >= best->distance - slack &&
        !ty_hit_wins_tie(hit, best, part < s->parts_hit[number]))
        return;
    best->distance = hit->distance, best->leaf = hit->leaf, best->element = hit->element;
    s->parts_hit[number] = part;
    end_ray(s, number, ty_min(cast->along.high, hit->distance + slack));
}

TY_INLINE void note_obstacle(stream *s, int32_t number, const ty_solid *part, bool is_opaque)
{
    ty_occlusion *own = &s->obstacles[number];
    *own = (ty_occlusion){is_opaque, own->solid ? s->world : part};
    if (is_opaque)
        end_ray(s, number, -INFINITY);
}

static void cast_singly(stream *s, int32_t number, const ty_solid *part)
{
    bool has_facets = part->kind == TY_SOLID_LEAF && part->primitive.type->facets && !part->clip;
    ty_cast cast;
    cast.ray = s->casts[number].ray, cast.hidden = s->casts[number].hidden;
    cast.along =
        (ty_range){s->casts[number].along.low, (has_facets ? s->ends : s->search_ends)[number]};
    if (!(cast.along.low < s->ends[number]))
        return;
    ty_check_cancel(s->probe->arena->errors);
    if (s->hits) {
        ty_hit hit;
        if (ty_solid_nearest(part, s->probe, &cast, &hit) && hit.distance < s->ends[number])
            note_hit(s, number, part, &hit);
    } else {
        const ty_hits *crossings = ty_solid_crossings(part, s->probe, &cast);
        if (!crossings || crossings->count > 0)
            note_obstacle(s, number, part, !crossings);
    }
}

/* The lanes beyond `count` repeat the last ray. */
TY_INLINE void gather(const stream *s, const int32_t *numbers, size_t count, ty_ray_lanes *rays,
                      ty_range_lanes *along)
{
    TY_UNROLLED
    for (size_t i = 0; i < TY_DOUBLES; i++) {
        int32_t number = numbers[i < count ? i : count - 1];
        const ty_ray *ray = &s->casts[number].ray;
        rays->origin.x[i] = ray->origin.x, rays->direction.x[i] = ray->direction.x;
        rays->origin.y[i] = ray->origin.y, rays->direction.y[i] = ray->direction.y;
        rays->origin.z[i] = ray->origin.z, rays->direction.z[i] = ray->direction.z;
        along->low[i] = s->casts[number].along.low, along->high[i] = s->ends[number];
    }
}

TY_INLINE void cast_vector(stream *s, const int32_t *numbers, size_t count, const ty_solid *part,
                           const ty_analytic_part *analytic)
{
    ty_ray_lanes rays;
    ty_range_lanes along;
    gather(s, numbers, count, &rays, &along);
    ty_hit_lanes found = ty_analytic_part_hits(analytic, &rays, &along);
    TY_EACH_LANE (lane, found.met & ((1u << count) - 1)) {
        int32_t number = numbers[lane];
        ty_hit hit = {found.distance[lane], analytic->leaves[found.face[lane] >> 1],
                      found.face[lane] & 1, .seen = true};
        if ((found.doubtful >> lane & 1) ||
            (hit.leaf->label.flags & (s->casts[number].hidden | TY_LABEL_ABSENT)))
            cast_singly(s, number, part);
        else if (s->hits)
            note_hit(s, number, part, &hit);
        else
            note_obstacle(s, number, part, hit.leaf->label.opaque);
    }
}

static void cast_at_part(stream *s, const ray_list *list, const ty_solid *part)
{
    ty_analytic_part analytic;
    if (!ty_analytic_part_of(part, &analytic)) {
        for (size_t i = 0; i < list->count; i++)
            cast_singly(s, list->numbers[i], part);
        return;
    }
    for (size_t i = 0; i < list->count; i += TY_DOUBLES)
        cast_vector(s, list->numbers + i, ty_fewer(list->count - i, TY_DOUBLES), part, &analytic);
}

/* Lists the rays whose masks have a child's bit. */
TY_INLINE void filter(const ray_list *all, const int32_t *masks, int child, ray_list *kept)
{
    size_t count = 0;
    for (size_t i = 0; i < all->count; i += TY_LANES) {
        unsigned lanes = ty_mask_bits((*(const ty_int32x8 *)(masks + i) & 1 << child) != 0);
        *(ty_int32x8 *)(kept->numbers + count) = (ty_int32x8)ty_float8_permute(
            (ty_float8) * (const ty_int32x8 *)(all->numbers + i), ty_lanes_to_front(lanes));
        count += (size_t)__builtin_popcount(lanes);
    }
    kept->count = count;
}

/* Stores a mask of the children that each ray meets, and the least distance at which any ray enters
 * each child. Returns the union of the masks. Inlined, its loop would be short of registers. */
__attribute__((noinline)) static unsigned meet_children(const stream *s, const ray_list *list,
                                                        const ty_bvh_node *node, int32_t *masks,
                                                        ty_float8 *distances)
{
    ty_float8 nearest = ty_float8_all(INFINITY);
    unsigned children = 0;
    for (size_t i = 0; i < list->count; i++) {
        const ty_bvh_ray *ray = &s->rays[list->numbers[i]];
        ty_float8 entries;
        ty_int32x8 met = ty_bvh_children_met(ray, node, &entries);
        /* The others become NaN, which is passed over. */
        nearest = ty_float8_min((ty_float8)((ty_int32x8)(entries - ray->start) | ~met), nearest);
        masks[i] = (int32_t)ty_mask_bits(met);
        children |= ty_mask_bits(met);
    }
    *(ty_int32x8 *)(masks + list->count) = ty_int32x8_all(0);
    *distances = nearest;
    return children;
}

/* The children are entered in the order in which any ray first reaches them. */
static void enter_node(stream *s, const ray_list *list, const ty_bvh_node *node)
{
    const ty_bvh *bvh = s->world->bvh;
    int32_t masks[MOST_RAYS + TY_LANES];
    ty_float8 nearest;
    unsigned children = meet_children(s, list, node, masks, &nearest);
    while (children) {
        int child = ty_bvh_nearest_child(nearest, ty_mask_of(children));
        children &= ~(1u << child);
        ty_bvh_link link = node->links[child];
        ray_list own;
        filter(list, masks, child, &own);
        if (link.count == 0)
            enter_node(s, &own, &bvh->nodes[link.first]);
        for (uint32_t i = 0; i < link.count; i++)
            cast_at_part(s, &own, &s->world->children[bvh->items[link.first + i]]);
    }
}

static void cast_all(stream *s, size_t count)
{
    const ty_solid *world = s->world;
    const ty_bvh *bvh = world->bvh;
    ray_list all = {0};
    size_t finite = 0;
    for (size_t i = 0; i < count; i++) {
        const ty_cast *cast = &s->casts[i];
        s->rays[i].middle = 0;
        if (!bvh || ty_bvh_ray_aim(&s->rays[i], bvh, &cast->ray, cast->along.low))
            all.numbers[finite++] = (int32_t)i;
        end_ray(s, (int32_t)i, cast->along.high);
    }
    all.count = finite;
    s->search_ends = s->ends;
    for (size_t i = 0; i < (bvh ? bvh->unbounded_count : world->child_count); i++)
        cast_at_part(s, &all, &world->children[bvh ? bvh->items[i] : i]);
    if (!bvh)
        return;
    s->search_ends = memcpy(s->ends_before_descent, s->ends, count * sizeof *s->ends);
    enter_node(s, &all, bvh->nodes);
}

static void cast_in_streams(stream *s, const ty_cast *casts, size_t count, ty_hit *hits,
                            ty_occlusion *obstacles)
{
    for (size_t first = 0; first < count; first += MOST_RAYS) {
        s->casts = casts + first;
        s->hits = hits ? hits + first : NULL;
        s->obstacles = obstacles ? obstacles + first : NULL;
        cast_all(s, ty_fewer(count - first, MOST_RAYS));
    }
}

static void nearest(const ty_solid *world, ty_probe *probe, const ty_cast *casts, size_t count,
                    ty_hit *hits)
{
    stream s;
    s.world = world, s.probe = probe;
    for (size_t i = 0; i < count; i++)
        hits[i] = (ty_hit){.seen = true};
    cast_in_streams(&s, casts, count, hits, NULL);
}

static void obstacles(const ty_solid *world, ty_probe *probe, const ty_cast *casts, size_t count,
                      ty_occlusion *found)
{
    stream s;
    s.world = world, s.probe = probe;
    for (size_t i = 0; i < count; i++)
        found[i] = (ty_occlusion){0};
    cast_in_streams(&s, casts, count, NULL, found);
}

const ty_cast_kernels TY_KERNEL(ty_cast_kernels) = {nearest, obstacles};
