/* Two colours in one vector of eight floats. */
#ifndef TY_BASE_RGBA_PAIR_H
#define TY_BASE_RGBA_PAIR_H

#include <string.h>

#include "base/float8.h"
#include "base/rgba.h"

TY_INLINE ty_float8 ty_rgba_pair_load(const ty_rgba colors[2])
{
    ty_float8 pair;
    memcpy(&pair, colors, sizeof pair);
    return pair;
}

TY_INLINE ty_float8 ty_rgba_twice(ty_rgba color)
{
    return (ty_float8){color[0], color[1], color[2], color[3],
                       color[0], color[1], color[2], color[3]};
}

TY_INLINE ty_rgba ty_rgba_pair_at(ty_float8 pair, int half)
{
    return (ty_rgba){pair[4 * half], pair[4 * half + 1], pair[4 * half + 2], pair[4 * half + 3]};
}

/* From the first to the second. */
TY_INLINE ty_rgba ty_rgba_pair_lerp(ty_float8 pair, float part)
{
    return ty_rgba_lerp(ty_rgba_pair_at(pair, 0), ty_rgba_pair_at(pair, 1), part);
}

#endif
