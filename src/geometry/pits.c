/* The land is flooded from its edges (Barnes, Lehman and Mulla 2014), always at the lowest point of
 * the shore, and each point drains to the one from which the flood reached it. Cuts are then made
 * from the last point to the first. */
#include "geometry/pits.h"

#include "base/float8.h"
#include "geometry/drainage.h"

/* The shore's points wait in a queue for each of so many levels of height. */
enum { LEVELS = 1 << 16 };

typedef struct queue {
    uint32_t first, last; /* Counted from 1; `first` is 0 if it is empty. */
} queue;

typedef struct flood {
    ty_elevations land;
    uint32_t *next;  /* By point: the one after it in its queue, counted from 1; or 0. */
    uint8_t *ways;   /* By point: 1 more than the way by which it was reached; or 0. */
    uint32_t *order; /* The points, as they were covered. */
    queue *queues;   /* By level. */
    float lowest, per_level;
    size_t level; /* No queue below it holds a point. */
} flood;

static inline void enqueue(flood *f, size_t at)
{
    size_t level =
        (size_t)ty_minf(ty_maxf((f->land.heights[at] - f->lowest) * f->per_level, 0), LEVELS - 1);
    queue *own = &f->queues[level];
    f->level = ty_fewer(level, f->level);
    *(own->first ? &f->next[own->last - 1] : &own->first) = (uint32_t)at + 1;
    own->last = (uint32_t)at + 1;
}

static inline size_t dequeue(flood *f)
{
    while (!f->queues[f->level].first)
        f->level++;
    size_t at = f->queues[f->level].first - 1;
    f->queues[f->level].first = f->next[at];
    return at;
}

static size_t receiver_of(const flood *f, size_t at)
{
    return at - ty_neighbour(&f->land, 0, f->ways[at] - 1);
}

static bool is_outlet(const flood *f, size_t at)
{
    return f->ways[at] == TY_NO_WAY + 1;
}

static flood flood_of(ty_arena *arena, ty_pool *pool, const ty_elevations *land)
{
    size_t count = ty_elevations_size(land);
    ty_range range = ty_elevations_range(land);
    flood f = {*land,
               TY_POOL_ARRAY(pool, arena, uint32_t, count),
               TY_POOL_ARRAY(pool, arena, uint8_t, count),
               TY_POOL_ARRAY(pool, arena, uint32_t, count),
               TY_POOL_ARRAY(pool, arena, queue, LEVELS),
               (float)range.low,
               .per_level = (float)((LEVELS - 1) / ty_range_width(range))};
    for (size_t z = 0; z < land->rows; z++) {
        size_t step = z == 0 || z + 1 == land->rows ? 1 : land->columns - 1;
        for (size_t at = z * land->columns; at < (z + 1) * land->columns; at += step) {
            f.ways[at] = TY_NO_WAY + 1;
            enqueue(&f, at);
        }
    }
    return f;
}

/* A step that wraps round a row leads to the edge, which is reached already. */
static inline unsigned ways_to_dry_land(const flood *f, size_t at)
{
    unsigned ways = 0;
#pragma GCC unroll 8
    for (int way = 0; way < TY_NO_WAY; way++) {
        size_t other = ty_neighbour(&f->land, at, way);
        ways |= (unsigned)(other < ty_elevations_size(&f->land) && f->ways[other] == 0) << way;
    }
    return ways;
}

static void rise(flood f, float fill)
{
    float water = f.lowest, *heights = f.land.heights;
    for (size_t i = 0; i < ty_elevations_size(&f.land); i++) {
        size_t at = f.order[i] = (uint32_t)dequeue(&f);
        water = ty_maxf(water, heights[at]);
        heights[at] += is_outlet(&f, at) ? 0 : fill * (water - heights[at]);
        TY_EACH_LANE (way, ways_to_dry_land(&f, at)) {
            size_t other = ty_neighbour(&f.land, at, (int)way);
            f.ways[other] = (uint8_t)(way + 1);
            enqueue(&f, other);
        }
    }
}

/* The edge is never cut, so whatever lies below its outlet is then filled. */
static void cut(const flood *f)
{
    float *heights = f->land.heights;
    size_t count = ty_elevations_size(&f->land);
    for (size_t i = count; i-- > 0;) {
        size_t at = f->order[i], receiver = receiver_of(f, at);
        if (!is_outlet(f, receiver))
            heights[receiver] = ty_minf(heights[at], heights[receiver]);
    }
    for (const uint32_t *at = f->order; at < f->order + count; at++)
        heights[*at] = ty_maxf(heights[*at], heights[receiver_of(f, *at)]);
}

void ty_pits_open(ty_arena *scratch, ty_pool *pool, const ty_elevations *land, float fill)
{
    ty_arena_mark mark = scratch->top;
    flood f = flood_of(scratch, pool, land);
    rise(f, fill);
    cut(&f);
    ty_arena_rewind(scratch, mark);
}
