/* Whether one arena may point into another, found by reading every word of it as an address.
 * Each test may wrongly say yes, as it does for any arena of more than a few kilobytes, but never
 * wrongly says no. */
#ifndef TY_BASE_ARENA_SCAN_H
#define TY_BASE_ARENA_SCAN_H

#include "base/arena.h"

bool ty_arena_may_hold(const ty_arena *arena, const void *address);
bool ty_arena_may_point_into(const ty_arena *arena, const ty_arena *other);

#endif
