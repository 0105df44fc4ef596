#include "render/visibility/visibility_function.h"

#include <string.h>

void ty_visibility_function_reset(ty_visibility_function *lit, const ty_ray *ray, ty_range along)
{
    lit->slack = ty_ray_margin(ray);
    lit->shafts.count = 0;
    if (along.low < along.high)
        TY_PUSH(lit->arena, lit->shafts) = (ty_lit_interval){along, ty_rgb_all(1)};
}

/* The first shaft that ends beyond a distance. */
static size_t first_beyond(const ty_lit_intervals *shafts, double distance)
{
    size_t low = 0, high = shafts->count;
    if (high > 1 && shafts->items[high - 2].along.high <= distance)
        low = high - 1; /* Shade is mostly laid down from near to far. */
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (shafts->items[middle].along.high > distance)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

ty_range ty_visibility_function_within(const ty_visibility_function *lit, ty_range stretch)
{
    const ty_lit_interval *shafts = lit->shafts.items;
    size_t first = first_beyond(&lit->shafts, stretch.low), end = first;
    while (end < lit->shafts.count && shafts[end].along.low < stretch.high)
        end++;
    if (end == first)
        return (ty_range){INFINITY, -INFINITY};
    return (ty_range){ty_max(shafts[first].along.low, stretch.low),
                      ty_min(shafts[end - 1].along.high, stretch.high)};
}

bool ty_visibility_function_touches(const ty_visibility_function *lit, ty_range stretch)
{
    size_t first = first_beyond(&lit->shafts, stretch.low);
    return first < lit->shafts.count && lit->shafts.items[first].along.low < stretch.high;
}

/* Parts the shaft that holds a distance, unless that leaves a sliver. Returns the first beyond. */
static size_t split_at(ty_visibility_function *lit, double distance)
{
    ty_lit_intervals *shafts = &lit->shafts;
    size_t i = first_beyond(shafts, distance);
    if (i == shafts->count)
        return i;
    ty_lit_interval whole = shafts->items[i];
    if (ty_visibility_function_is_negligible(lit, (ty_range){whole.along.low, distance}))
        return i;
    if (ty_visibility_function_is_negligible(lit, (ty_range){distance, whole.along.high}))
        return i + 1;
    TY_PUSH(lit->arena, *shafts) = whole;
    memmove(&shafts->items[i + 1], &shafts->items[i], (shafts->count - i - 1) * sizeof whole);
    shafts->items[i].along.high = shafts->items[i + 1].along.low = distance;
    return i + 1;
}

void ty_visibility_function_dim(ty_visibility_function *lit, ty_range stretch, ty_rgb passed)
{
    if (ty_visibility_function_is_negligible(lit, stretch) ||
        (passed.r == 1 && passed.g == 1 && passed.b == 1))
        return;
    size_t first = split_at(lit, stretch.low), end = split_at(lit, stretch.high), kept = first;
    ty_lit_interval *shafts = lit->shafts.items;
    for (size_t i = first; i < end; i++) {
        shafts[i].passed = ty_rgb_mul(shafts[i].passed, passed);
        if (ty_rgb_peak(shafts[i].passed) > 0)
            shafts[kept++] = shafts[i];
    }
    if (kept < end) {
        memmove(&shafts[kept], &shafts[end], (lit->shafts.count - end) * sizeof *shafts);
        lit->shafts.count -= end - kept;
    }
}
