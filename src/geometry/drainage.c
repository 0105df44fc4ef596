#include "geometry/drainage.h"

#include <string.h>

#include "base/float8.h"
#include "base/random.h"

/* Ways are chosen for up to so many points of a row at once. */
enum { RUN = 256 };

ty_drainage ty_drainage_create(ty_arena *arena, ty_pool *pool, const ty_elevations *land)
{
    size_t count = ty_elevations_size(land), strips = ty_strip_count(land);
    ty_drainage drainage = {TY_POOL_ARRAY(pool, arena, uint8_t, count),
                            TY_POOL_ARRAY(pool, arena, float, count),
                            TY_POOL_ARRAY(pool, arena, uint8_t, count),
                            ty_arena_reserve(arena, count, sizeof(uint32_t)),
                            .strips = TY_NEW_ARRAY(arena, ty_flow_order, strips)};
    uint32_t *points = TY_POOL_ARRAY(pool, arena, uint32_t, count);
    for (size_t i = 0; i < strips; i++)
        drainage.strips[i].points = points + ty_strip_of(land, i).top * land->columns;
    return drainage;
}

typedef struct routing {
    ty_drainage drainage;
    ty_elevations land;
    uint64_t seed;
} routing;

/* Each way's slope is weighted by one byte of the point's random bits. */
static void choose_in_run(const routing *r, size_t first, size_t count)
{
    uint32_t bits[2][RUN];
    int32_t best[RUN];
    float steepest[RUN];
    for (size_t i = 0; i < count; i++) {
        uint64_t own = ty_mix(r->seed << 32 | (first + i));
        bits[0][i] = (uint32_t)own, bits[1][i] = (uint32_t)(own >> 32);
        best[i] = TY_NO_WAY, steepest[i] = 0;
    }
#pragma GCC unroll 8
    for (int way = 0; way < TY_NO_WAY; way++) {
        const float *heights = r->land.heights + first,
                    *others = r->land.heights + ty_neighbour(&r->land, first, way);
        TY_VECTORISE
        for (size_t i = 0; i < count; i++) {
            int32_t weight = 48 + (int32_t)(bits[way / 4][i] >> way % 4 * 8 & 255);
            float slope = (heights[i] - others[i]) / ty_way_length(way) * (float)weight;
            best[i] += (way - best[i]) & -(slope > steepest[i]);
            steepest[i] = ty_maxf(slope, steepest[i]);
        }
    }
    for (size_t i = 0; i < count; i++)
        r->drainage.ways[first + i] = (uint8_t)best[i];
}

static void choose_ways(const void *context, ty_strip strip)
{
    const routing r = *(const routing *)context;
    size_t columns = r.land.columns;
    memset(r.drainage.ways + strip.top * columns, TY_NO_WAY, (strip.bottom - strip.top) * columns);
    ty_strip inner = ty_strip_interior(&r.land, strip);
    for (size_t z = inner.top; z < inner.bottom; z++)
        for (size_t x = 1; x + 1 < columns; x += RUN)
            choose_in_run(&r, z * columns + x, ty_fewer(columns - 1 - x, RUN));
}

static size_t receiver_of(const routing *r, size_t at)
{
    return ty_neighbour(&r->land, at, r->drainage.ways[at]);
}

/* The points from `first` up to `end`. */
typedef struct span {
    size_t first, end;
} span;

static bool holds(span points, size_t at)
{
    return at >= points.first && at < points.end;
}

static void count_donors(const routing *r, span own)
{
    size_t columns = r->land.columns,
           end = ty_fewer(own.end + columns, ty_elevations_size(&r->land));
    memset(r->drainage.donors + own.first, 0, own.end - own.first);
    for (size_t at = own.first > 0 ? own.first - columns : 0; at < end; at++) {
        size_t receiver = receiver_of(r, at);
        if (holds(own, receiver))
            r->drainage.donors[receiver] += receiver != at;
    }
}

/* Returns whether the receiver now has the water of all its donors. */
static inline bool pass_on(const routing *r, size_t at, size_t receiver)
{
    r->drainage.areas[receiver] += r->drainage.areas[at];
    return --r->drainage.donors[receiver] == 0;
}

/* Passes on the water of each listed point within a span, and lists those that have all of theirs:
 * a topological sort. Whether a point is listed cannot be predicted, so there is no branch on it.
 */
static inline ty_flow_order flow_down(const routing *r, ty_flow_order order, span within)
{
    for (size_t i = 0; i < order.count; i++) {
        size_t at = order.points[i], receiver = receiver_of(r, at);
        if (receiver == at || !holds(within, receiver))
            continue;
        order.points[order.count] = (uint32_t)receiver;
        order.count += pass_on(r, at, receiver);
    }
    return order;
}

static void accumulate_strip(const void *context, ty_strip strip)
{
    const routing r = *(const routing *)context;
    span own = {strip.top * r.land.columns, strip.bottom * r.land.columns};
    ty_flow_order springs = {r.drainage.strips[strip.number].points, 0};
    count_donors(&r, own);
    for (size_t at = own.first; at < own.end; at++) {
        r.drainage.areas[at] = 1;
        springs.points[springs.count] = (uint32_t)at;
        springs.count += r.drainage.donors[at] == 0;
    }
    r.drainage.strips[strip.number] = flow_down(&r, springs, own);
}

/* Lists the points that have all their water from their own strip, and drain into another. */
static ty_flow_order find_outflows(const routing *r, uint32_t *points)
{
    ty_flow_order outflows = {points, 0};
    for (size_t i = 1, columns = r->land.columns; i < ty_strip_count(&r->land); i++) {
        size_t border = ty_strip_of(&r->land, i).top * columns;
        for (size_t at = border - columns; at < border + columns; at++)
            if (r->drainage.donors[at] == 0 && (at < border) != (receiver_of(r, at) < border))
                points[outflows.count++] = (uint32_t)at;
    }
    return outflows;
}

void ty_drainage_route(ty_drainage *drainage, ty_pool *pool, const ty_elevations *land,
                       uint64_t seed)
{
    routing r = {*drainage, *land, seed};
    ty_strips_run(pool, land, choose_ways, &r);
    ty_strips_run(pool, land, accumulate_strip, &r);
    ty_flow_order outflows = find_outflows(&r, drainage->room);
    ty_flow_order all = flow_down(&r, outflows, (span){0, ty_elevations_size(land)});
    drainage->rivers = (ty_flow_order){all.points + outflows.count, all.count - outflows.count};
}
