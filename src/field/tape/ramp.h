/* A colour map as a table of straight pieces. */
#ifndef TY_FIELD_TAPE_RAMP_H
#define TY_FIELD_TAPE_RAMP_H

#include "field/field.h"

/* The piece holds from the end of the one before it up to and including its own. */
typedef struct ty_ramp_piece {
    double end;
    double value[TY_MOST_CHANNELS], slope[TY_MOST_CHANNELS]; /* The value is that at the end. */
} ty_ramp_piece;

/* The last piece is level, and holds from its `end` upwards, before any other. NaN gives NaN. */
typedef struct ty_ramp {
    size_t channels, count;
    ty_ramp_piece pieces[];
} ty_ramp;

/* Makes a ramp of the listed channels of a map's colours, or, if `channels` is NULL, of the numbers
 * of its entries. Returns its size in bytes. */
size_t ty_ramp_fill(ty_ramp *ramp, const ty_map *map, const int *channels, size_t count);

/* The most bytes that ty_ramp_fill() writes. */
size_t ty_ramp_size(const ty_map *map);

void ty_ramp_value(const ty_ramp *ramp, double at, double *results);
void ty_ramp_bound(const ty_ramp *ramp, ty_range over, ty_range *results);

#endif
