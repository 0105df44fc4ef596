/* Passes the parts of a ratio field from one shard to another. What the reader lacks room for is
 * made in the arena. */
#ifndef TY_RENDER_MULTISCATTER_RATIO_EXCHANGE_H
#define TY_RENDER_MULTISCATTER_RATIO_EXCHANGE_H

#include "base/archive.h"
#include "render/multiscatter/ratio_field.h"

/* The sums of `count` cells in a row, from (x, y) on. */
void ty_ratio_sums_exchange(ty_ratio_field *field, int x, int y, size_t count, ty_arena *arena,
                            ty_archive *archive);

/* All the ratios, if they have been fitted. */
void ty_ratios_exchange(ty_ratio_field *field, ty_arena *arena, ty_archive *archive);

#endif
