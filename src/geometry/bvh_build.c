/* Top-down building with binned surface areas (Wald 2007). */
#include "geometry/bvh.h"

#include <stdlib.h>

#include "geometry/tolerance.h"

enum {
    BINS = 16,
    CENTRE_SAMPLES = 31,
    THOROUGH_COUNT = 50000, /* Larger trees try only the longest axis, */
    THOROUGH_LEAF = 3,      /* as do those with larger leaves, whose items are cheap. */
    UNEVEN_DEPTH = 40       /* Below it groups are halved, which keeps within TY_BVH_STACK. */
};

/* A box is padded by this part of its distance from the tree's centre. That is more than all the
 * rounding of a ray's test in floats. */
static const double float_padding = 0x1p-20;

/* Floats can hold all lengths between these, with room to spare. */
static const double least_length = 1e-30, most_length = 1e30;

typedef struct entry {
    ty_box box;
    uint32_t item;
} entry;

typedef struct group {
    ty_box box;
    uint32_t first, count;
} group;

typedef struct builder {
    entry *entries;
    ty_bvh_node *nodes;
    uint32_t node_count;
    size_t leaf_size;
    bool thorough;
    ty_vec3 centre;
} builder;

/* Sorts centres into bins along one axis; those below `bin` go to the first half. */
typedef struct cut {
    int axis, bins, bin;
    double start, scale, cost;
    group halves[2];
} cut;

static double half_area(const ty_box *box)
{
    ty_vec3 size = ty_box_size(*box);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

static inline void include(ty_box *box, const ty_box *more)
{
    box->low = ty_vec(ty_min(box->low.x, more->low.x), ty_min(box->low.y, more->low.y),
                      ty_min(box->low.z, more->low.z));
    box->high = ty_vec(ty_max(box->high.x, more->high.x), ty_max(box->high.y, more->high.y),
                       ty_max(box->high.z, more->high.z));
}

static group gather(const builder *b, uint32_t first, uint32_t count)
{
    group all = {ty_box_nothing(), first, count};
    for (uint32_t i = first; i < first + count; i++)
        include(&all.box, &b->entries[i].box);
    return all;
}

static inline int bin_of(const cut *c, const entry *e)
{
    double centre = 0.5 * (e->box.low.at[c->axis] + e->box.high.at[c->axis]);
    return (int)ty_clamp((centre - c->start) * c->scale, 0, c->bins - 1);
}

static void absorb(group *into, const group *more)
{
    include(&into->box, &more->box);
    into->count += more->count;
}

/* Replaces `best` if a cut of `range` along the axis is cheaper. */
static void try_axis(const builder *b, const group *all, int axis, ty_range range, cut *best)
{
    cut c = {.axis = axis, .bins = all->count < BINS ? (int)all->count : BINS, .start = range.low};
    c.scale = c.bins / (range.high - range.low);
    group bins[BINS], above[BINS], sum = {.box = ty_box_nothing()}, below = sum;
    for (int i = 0; i < c.bins; i++)
        bins[i] = sum;
    for (const entry *e = b->entries + all->first, *end = e + all->count; e < end; e++)
        absorb(&bins[bin_of(&c, e)], &(group){e->box, 0, 1});
    for (int i = c.bins - 1; i > 0; i--) {
        absorb(&sum, &bins[i]);
        above[i] = sum;
    }
    for (c.bin = 1; c.bin < c.bins; c.bin++) {
        absorb(&below, &bins[c.bin - 1]);
        const group *rest = &above[c.bin];
        c.cost = half_area(&below.box) * below.count + half_area(&rest->box) * rest->count;
        if (below.count > 0 && rest->count > 0 && c.cost < best->cost) {
            *best = c;
            best->halves[0] = below;
            best->halves[1] = *rest;
        }
    }
}

static ty_range side(const ty_box *box, int axis)
{
    return (ty_range){box->low.at[axis], box->high.at[axis]};
}

/* Binning over the group's own box saves a pass, and serves unless some items are very large. */
static cut find_cut(const builder *b, const group *all)
{
    cut best = {.cost = INFINITY};
    int longest = ty_box_longest_axis(all->box);
    if (!b->thorough)
        try_axis(b, all, longest, side(&all->box, longest), &best);
    if (best.cost < INFINITY)
        return best;
    ty_box centres = ty_box_nothing();
    for (uint32_t i = all->first; i < all->first + all->count; i++) {
        ty_vec3 centre = ty_box_centre(b->entries[i].box);
        include(&centres, &(ty_box){centre, centre});
    }
    for (int axis = 0; axis < 3; axis++)
        try_axis(b, all, axis, side(&centres, axis), &best);
    return best;
}

static void partition(builder *b, const group *all, const cut *c)
{
    entry *low = b->entries + all->first, *middle = low + c->halves[0].count, *high = middle;
    for (; low < middle; low++) {
        if (bin_of(c, low) < c->bin)
            continue;
        while (bin_of(c, high) >= c->bin)
            high++;
        entry swapped = *low;
        *low = *high;
        *high++ = swapped;
    }
}

/* Leaves one half in `all` and returns the other. */
static group split(builder *b, group *all, int depth)
{
    cut c = depth < UNEVEN_DEPTH && all->count > 2 ? find_cut(b, all) : (cut){.cost = INFINITY};
    if (c.cost < INFINITY) {
        partition(b, all, &c);
    } else {
        c.halves[0] = gather(b, all->first, all->count / 2);
        c.halves[1] = gather(b, all->first + all->count / 2, all->count - all->count / 2);
    }
    c.halves[0].first = all->first;
    c.halves[1].first = all->first + c.halves[0].count;
    *all = c.halves[0];
    return c.halves[1];
}

/* The largest group with more than so many items, or NULL. */
static group *largest(group *groups, int count, size_t items)
{
    group *best = NULL;
    for (group *g = groups; g < groups + count; g++)
        if (g->count > items && (!best || half_area(&g->box) > half_area(&best->box)))
            best = g;
    return best;
}

/* Leaves are split too, while their node has room. */
static group *next_to_split(const builder *b, group *groups, int count)
{
    group *best = largest(groups, count, b->leaf_size);
    return best ? best : largest(groups, count, 1);
}

static void set_box(const builder *b, ty_bvh_node *node, int child, const group *own)
{
    ty_box box = ty_box_pad(own->box);
    ty_vec3 low = ty_sub(box.low, b->centre), high = ty_sub(box.high, b->centre);
    double pad = float_padding * ty_max(ty_magnitude(low), ty_magnitude(high)) + least_length;
    for (int axis = 0; axis < 3; axis++) {
        node->sides[0][axis][child] =
            own->count > 0 ? (float)ty_min(low.at[axis] - pad, most_length) : INFINITY;
        node->sides[1][axis][child] =
            own->count > 0 ? (float)ty_max(high.at[axis] + pad, -most_length) : -INFINITY;
    }
}

static uint32_t build_node(builder *b, const group *all, int depth)
{
    group groups[TY_BVH_WIDTH] = {*all};
    int count = 1;
    for (group *next; count < TY_BVH_WIDTH && (next = next_to_split(b, groups, count)); count++)
        groups[count] = split(b, next, depth);
    uint32_t index = b->node_count++;
    ty_bvh_node *node = &b->nodes[index];
    for (int i = 0; i < TY_BVH_WIDTH; i++) {
        const group *g = &groups[i];
        set_box(b, node, i, g);
        node->links[i] = g->count > b->leaf_size ? (ty_bvh_link){build_node(b, g, depth + 1), 0}
                                                 : (ty_bvh_link){g->first, g->count};
    }
    return index;
}

static int by_value(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* The median of some of the boxes' centres. A far sun would pull a mean away from the rest. */
static ty_vec3 median_centre(const builder *b, const group *all)
{
    size_t count = all->count < CENTRE_SAMPLES ? all->count : CENTRE_SAMPLES;
    ty_vec3 median;
    for (int axis = 0; axis < 3; axis++) {
        double places[CENTRE_SAMPLES] = {0};
        for (size_t i = 0; i < count; i++)
            places[i] = ty_box_centre(b->entries[all->first + i * all->count / count].box).at[axis];
        qsort(places, count, sizeof *places, by_value);
        median.at[axis] = ty_clamp(places[count / 2], -most_length, most_length);
    }
    return median;
}

/* Each node has more items than one leaf may hold, and one that has nodes for children is full. */
static size_t most_nodes(const ty_bvh_source *source)
{
    return source->count * TY_BVH_WIDTH / ((TY_BVH_WIDTH - 1) * (source->leaf_size + 1)) + 1;
}

ty_bvh ty_bvh_build(ty_arena *arena, const ty_bvh_source *source)
{
    if (source->count > TY_BVH_MOST_ITEMS)
        ty_fail(arena->errors, TY_NOWHERE, "more than %d items in one hierarchy",
                TY_BVH_MOST_ITEMS);
    uint32_t *items = TY_NEW_ARRAY(arena, uint32_t, source->count);
    builder b = {.nodes = TY_NEW_ARRAY(arena, ty_bvh_node, most_nodes(source)),
                 .leaf_size = source->leaf_size,
                 .thorough = source->count <= THOROUGH_COUNT && source->leaf_size <= THOROUGH_LEAF};
    ty_arena_mark mark = arena->top;
    b.entries = TY_NEW_ARRAY(arena, entry, source->count);
    uint32_t unbounded = 0, end = 0;
    for (uint32_t item = 0; item < source->count; item++) {
        entry e = {source->box(source->context, item), item};
        if (ty_box_is_empty(e.box))
            continue;
        b.entries[end++] = e;
        if (!ty_box_is_finite(e.box)) {
            b.entries[end - 1] = b.entries[unbounded];
            b.entries[unbounded++] = e;
        }
    }
    group all = gather(&b, unbounded, end - unbounded);
    b.centre = median_centre(&b, &all);
    build_node(&b, &all, 0);
    for (uint32_t i = 0; i < end; i++)
        items[i] = b.entries[i].item;
    ty_arena_rewind(arena, mark);
    ty_simd simd = ty_simd_best();
    return (ty_bvh){b.nodes, items,    unbounded,
                    all.box, b.centre, TY_PICK_KERNELS(ty_bvh_kernels, simd)};
}
