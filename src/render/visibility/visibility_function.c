#include "render/visibility/visibility_function.h"

#include <string.h>

void ty_visibility_reset(ty_visibility_function *lit, const ty_ray *ray, ty_range along)
{
    lit->slack = ty_ray_margin(ray);
    lit->intervals.count = 0;
    if (along.low < along.high)
        TY_PUSH(lit->arena, lit->intervals) = (ty_lit_interval){along, ty_rgb_all(1)};
}

/* The index of the first interval that ends beyond a distance. */
static size_t first_beyond(const ty_lit_intervals *intervals, double distance)
{
    size_t low = 0, high = intervals->count;
    if (high > 1 && intervals->items[high - 2].along.high <= distance)
        low = high - 1; /* Shadows are mostly added from near to far. */
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (intervals->items[middle].along.high > distance)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

ty_range ty_visibility_lit_range(const ty_visibility_function *lit, ty_range range)
{
    const ty_lit_interval *intervals = lit->intervals.items;
    size_t first = first_beyond(&lit->intervals, range.low), end = first;
    while (end < lit->intervals.count && intervals[end].along.low < range.high)
        end++;
    if (end == first)
        return (ty_range){INFINITY, -INFINITY};
    return (ty_range){ty_max(intervals[first].along.low, range.low),
                      ty_min(intervals[end - 1].along.high, range.high)};
}

bool ty_visibility_any_lit(const ty_visibility_function *lit, ty_range range)
{
    size_t first = first_beyond(&lit->intervals, range.low);
    return first < lit->intervals.count && lit->intervals.items[first].along.low < range.high;
}

/* Splits the interval that holds a distance, unless that would leave a sliver. Returns the index of
 * the first interval beyond the distance. */
static size_t split_at(ty_visibility_function *lit, double distance)
{
    ty_lit_intervals *intervals = &lit->intervals;
    size_t i = first_beyond(intervals, distance);
    if (i == intervals->count)
        return i;
    ty_lit_interval whole = intervals->items[i];
    if (ty_visibility_is_negligible(lit, (ty_range){whole.along.low, distance}))
        return i;
    if (ty_visibility_is_negligible(lit, (ty_range){distance, whole.along.high}))
        return i + 1;
    TY_PUSH(lit->arena, *intervals) = whole;
    memmove(&intervals->items[i + 1], &intervals->items[i],
            (intervals->count - i - 1) * sizeof whole);
    intervals->items[i].along.high = intervals->items[i + 1].along.low = distance;
    return i + 1;
}

void ty_visibility_attenuate(ty_visibility_function *lit, ty_range range, ty_rgb transmittance)
{
    if (ty_visibility_is_negligible(lit, range) ||
        (transmittance.r == 1 && transmittance.g == 1 && transmittance.b == 1))
        return;
    size_t first = split_at(lit, range.low), end = split_at(lit, range.high), kept = first;
    ty_lit_interval *intervals = lit->intervals.items;
    for (size_t i = first; i < end; i++) {
        intervals[i].transmittance = ty_rgb_mul(intervals[i].transmittance, transmittance);
        if (ty_rgb_peak(intervals[i].transmittance) > 0)
            intervals[kept++] = intervals[i];
    }
    if (kept < end) {
        memmove(&intervals[kept], &intervals[end],
                (lit->intervals.count - end) * sizeof *intervals);
        lit->intervals.count -= end - kept;
    }
}
