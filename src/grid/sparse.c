#include "grid/sparse.h"

#include <string.h>

enum { PARTS = TY_GRID_TILE_VOXELS };

static ty_cube *constant_cubes(ty_arena *arena, size_t count, float value)
{
    ty_cube *cubes = TY_NEW_ARRAY(arena, ty_cube, count);
    for (size_t i = 0; i < count && value != 0; i++)
        cubes[i].low = cubes[i].high = value;
    return cubes;
}

static size_t top_count(const ty_sparse *sparse)
{
    return sparse->across[0] * sparse->across[1] * sparse->across[2];
}

ty_sparse ty_sparse_create(ty_arena *arena, const size_t size[3], float value)
{
    ty_sparse sparse;
    for (int i = 0; i < 3; i++)
        sparse.across[i] = ty_parts_for(size[i], TY_TOP_CUBE);
    sparse.top = constant_cubes(arena, top_count(&sparse), value);
    return sparse;
}

static void widen(ty_cube *cube, float low, float high)
{
    cube->low = low < cube->low ? low : cube->low;
    cube->high = high > cube->high ? high : cube->high;
}

/* A range is kept for each place in a row, so that the compiler can use vectors. */
static ty_cube range_of(const float values[TY_GRID_TILE_VOXELS])
{
    float low[TY_GRID_TILE], high[TY_GRID_TILE];
    memcpy(low, values, sizeof low);
    memcpy(high, values, sizeof high);
    for (const float *row = values; row < values + TY_GRID_TILE_VOXELS; row += TY_GRID_TILE)
        for (size_t x = 0; x < TY_GRID_TILE; x++) {
            low[x] = row[x] < low[x] ? row[x] : low[x];
            high[x] = row[x] > high[x] ? row[x] : high[x];
        }
    ty_cube all = {.low = INFINITY, .high = -INFINITY};
    for (size_t x = 0; x < TY_GRID_TILE; x++)
        widen(&all, low[x], high[x]);
    return all;
}

ty_cube ty_tile_pack(ty_arena *arena, const float values[TY_GRID_TILE_VOXELS])
{
    ty_cube tile = range_of(values);
    if (tile.low == tile.high)
        return tile;
    ty_packed_tile head;
    float greater[1 + TY_GRID_TILE_VOXELS] = {tile.low};
    size_t count = 1;
    for (size_t plane = 0; plane < TY_GRID_TILE; plane++) {
        uint64_t kept = 0;
        head.first[plane] = (uint16_t)count;
        for (uint64_t bit = 1; bit != 0; bit <<= 1, values++) {
            greater[count] = *values;
            count += *values > tile.low;
            kept |= *values > tile.low ? bit : 0;
        }
        head.kept[plane] = kept;
    }
    size_t words = (sizeof head + (count + 1) * sizeof *greater) / sizeof(uint64_t);
    ty_packed_tile *packed = (ty_packed_tile *)TY_NEW_ARRAY(arena, uint64_t, words);
    *packed = head;
    memcpy(packed->values, greater, count * sizeof *greater);
    tile.voxels = packed;
    return tile;
}

void ty_sparse_set(ty_arena *arena, ty_sparse *sparse, const size_t corner[3], size_t width,
                   ty_cube cube)
{
    ty_cube *place = ty_sparse_top_at(sparse, corner[0], corner[1], corner[2]);
    for (size_t part = TY_MIDDLE_CUBE; part >= width && part >= TY_GRID_TILE;
         part /= TY_GRID_TILE) {
        if (!place->parts)
            place->parts = constant_cubes(arena, PARTS, place->low);
        place = ty_cube_part_at(place, part, corner[0], corner[1], corner[2]);
    }
    *place = cube;
}

static void find_range(ty_cube *cube, size_t width)
{
    if (width == TY_GRID_TILE || !cube->parts)
        return;
    cube->low = INFINITY;
    cube->high = -INFINITY;
    for (ty_cube *part = cube->parts; part < cube->parts + PARTS; part++) {
        find_range(part, width / TY_GRID_TILE);
        widen(cube, part->low, part->high);
    }
}

void ty_sparse_finish(ty_sparse *sparse)
{
    for (size_t i = 0; i < top_count(sparse); i++)
        find_range(&sparse->top[i], TY_TOP_CUBE);
}

typedef struct search {
    const size_t *first, *last;
    size_t finest; /* No cube of this width or less is opened. */
    ty_cube found;
} search;

/* Takes in those of an array of cubes that meet the box. The array starts at `corner`. */
static void search_cubes(search *s, const ty_cube *cubes, const size_t across[3],
                         const size_t corner[3], size_t width)
{
    size_t from[3], to[3];
    int shift = __builtin_ctzll(width);
    for (int i = 0; i < 3; i++) {
        size_t last = (s->last[i] - corner[i]) >> shift;
        from[i] = s->first[i] > corner[i] ? (s->first[i] - corner[i]) >> shift : 0;
        to[i] = last < across[i] ? last : across[i] - 1;
    }
    for (size_t z = from[2]; z <= to[2]; z++)
        for (size_t y = from[1]; y <= to[1]; y++)
            for (size_t x = from[0]; x <= to[0]; x++) {
                const ty_cube *cube = &cubes[(z * across[1] + y) * across[0] + x];
                if (width <= s->finest || !cube->parts)
                    widen(&s->found, cube->low, cube->high);
                else if (cube->low < s->found.low || cube->high > s->found.high)
                    search_cubes(s, cube->parts,
                                 (size_t[]){TY_GRID_TILE, TY_GRID_TILE, TY_GRID_TILE},
                                 (size_t[]){corner[0] + x * width, corner[1] + y * width,
                                            corner[2] + z * width},
                                 width / TY_GRID_TILE);
            }
}

ty_range ty_sparse_bound(const ty_sparse *sparse, const size_t first[3], const size_t last[3])
{
    size_t half = SIZE_MAX;
    for (int i = 0; i < 3; i++)
        half = (last[i] - first[i] + 1) / 2 < half ? (last[i] - first[i] + 1) / 2 : half;
    search s = {first, last, half > TY_GRID_TILE ? half : TY_GRID_TILE,
                .found = {.low = INFINITY, .high = -INFINITY}};
    search_cubes(&s, sparse->top, sparse->across, (size_t[3]){0}, TY_TOP_CUBE);
    return (ty_range){s.found.low, s.found.high};
}
