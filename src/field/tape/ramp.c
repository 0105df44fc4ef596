#include "field/tape/ramp.h"

#include "field/bounds.h"

static double entry_value(const ty_map *map, size_t entry, const int *channels, size_t i)
{
    return channels ? map->entries[entry].color.at[channels[i]] : (double)entry;
}

size_t ty_ramp_size(const ty_map *map)
{
    return sizeof(ty_ramp) + (map->count + 1) * sizeof(ty_ramp_piece);
}

/* The piece that leads from entry `from` to entry `to`; a level one if they are the same. */
static void add_piece(ty_ramp *ramp, const ty_map *map, const int *channels, size_t from, size_t to)
{
    ty_ramp_piece piece = {.end = map->entries[to].position};
    double width = piece.end - map->entries[from].position;
    for (size_t i = 0; i < ramp->channels; i++) {
        piece.value[i] = entry_value(map, to, channels, i);
        if (from != to)
            piece.slope[i] = (piece.value[i] - entry_value(map, from, channels, i)) / width;
    }
    ramp->pieces[ramp->count++] = piece;
}

size_t ty_ramp_fill(ty_ramp *ramp, const ty_map *map, const int *channels, size_t count)
{
    *ramp = (ty_ramp){.channels = count};
    add_piece(ramp, map, channels, 0, 0);
    for (size_t i = 1; i < map->count; i++)
        if (map->entries[i].position > ramp->pieces[ramp->count - 1].end)
            add_piece(ramp, map, channels, i - 1, i);
    add_piece(ramp, map, channels, map->count - 1, map->count - 1);
    return sizeof *ramp + ramp->count * sizeof *ramp->pieces;
}

static const ty_ramp_piece *find(const ty_ramp *ramp, double at)
{
    const ty_ramp_piece *first = ramp->pieces, *last = first + ramp->count - 1;
    if (at >= last->end)
        return last;
    for (size_t left = ramp->count - 1; left > 1; left -= left / 2)
        first += first[left / 2 - 1].end < at ? left / 2 : 0;
    return first;
}

void ty_ramp_value(const ty_ramp *ramp, double at, double *results)
{
    const ty_ramp_piece *piece = find(ramp, at);
    for (size_t i = 0; i < ramp->channels; i++)
        results[i] = piece->value[i] + piece->slope[i] * (at - piece->end);
}

/* The piece's line from `from` to `to`. */
static ty_range piece_bound(const ty_ramp_piece *piece, size_t channel, double from, double to)
{
    double value = piece->value[channel], slope = piece->slope[channel];
    if (slope == 0)
        return (ty_range){value, value};
    double a = value + slope * (from - piece->end), b = value + slope * (to - piece->end);
    double slack = TY_BOUND_ROUNDING * (fabs(value) + fabs(a));
    return (ty_range){ty_min(a, b) - slack, ty_max(a, b) + slack};
}

void ty_ramp_bound(const ty_ramp *ramp, ty_range over, ty_range *results)
{
    const ty_ramp_piece *first = find(ramp, over.low), *last = find(ramp, over.high);
    for (size_t i = 0; i < ramp->channels; i++) {
        results[i] = piece_bound(first, i, over.low, ty_min(over.high, first->end));
        for (const ty_ramp_piece *piece = first + 1; piece <= last; piece++)
            results[i] = ty_range_join(
                results[i], piece_bound(piece, i, piece[-1].end, ty_min(over.high, piece->end)));
    }
}
