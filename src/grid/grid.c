#include "grid/grid.h"

#include <math.h>
#include <string.h>

enum {
    MOST_TILES = 1 << 25,
    MOST_KEPT_TILES = 1 << 22,
    MOST_DENSE_TILES = 1 << 15, /* Up to here, quicker reading is worth the memory. */
    BATCH = 512 /* Tiles that threads fill together, before one thread keeps them. */
};

typedef struct filled_tile {
    size_t corner[3];
    float values[TY_GRID_TILE_VOXELS];
    float peak;
} filled_tile;

typedef struct grid_builder {
    ty_arena *arena;
    const ty_grid_source *source;
    size_t along[3]; /* In tiles. */
    ty_grid grid;
    float *values; /* Of a dense grid. */
    filled_tile *batch;
} grid_builder;

static void find_corner(const grid_builder *m, size_t number, size_t corner[3])
{
    for (int i = 0; i < 3; number /= m->along[i++])
        corner[i] = number % m->along[i] * TY_GRID_TILE;
}

/* Voxels beyond the grid become 0. Those of a dense grid go straight to their places. */
static void fill_tile(void *context, size_t number, ty_worker *worker)
{
    const grid_builder *m = context;
    filled_tile *tile = &m->batch[number];
    const size_t *size = m->grid.size, *corner = tile->corner;
    m->source->fill(m->source->context, corner, tile->values, worker ? &worker->scratch : NULL);
    float peaks[TY_GRID_TILE] = {0}, *row = tile->values;
    size_t width = size[0] - corner[0] < TY_GRID_TILE ? size[0] - corner[0] : TY_GRID_TILE;
    for (size_t z = corner[2]; z < corner[2] + TY_GRID_TILE; z++)
        for (size_t y = corner[1]; y < corner[1] + TY_GRID_TILE; y++, row += TY_GRID_TILE) {
            size_t kept = y < size[1] && z < size[2] ? width : 0;
            if (kept < TY_GRID_TILE)
                memset(row + kept, 0, (TY_GRID_TILE - kept) * sizeof *row);
            if (m->values && kept > 0)
                memcpy(m->values + (z * size[1] + y) * size[0] + corner[0], row,
                       kept * sizeof *row);
            for (size_t x = 0; x < TY_GRID_TILE; x++)
                peaks[x] = row[x] > peaks[x] ? row[x] : peaks[x];
        }
    tile->peak = 0;
    for (size_t x = 0; x < TY_GRID_TILE; x++)
        tile->peak = fmaxf(tile->peak, peaks[x]);
}

static void keep_batch(grid_builder *m, size_t count, ty_pool *pool)
{
    if (pool)
        ty_pool_run(pool, count, fill_tile, m);
    for (size_t i = 0; i < count; i++) {
        const filled_tile *tile = &m->batch[i];
        if (!pool)
            fill_tile(m, i, NULL);
        m->grid.excess = fmaxf(m->grid.excess, tile->peak - 1);
        if (!m->values && tile->peak > 0)
            ty_sparse_set(m->arena, &m->grid.sparse, tile->corner, TY_GRID_TILE,
                          ty_tile_pack(m->arena, tile->values));
    }
}

static size_t count_tiles(grid_builder *m)
{
    const size_t *size = m->grid.size;
    double count = 1;
    for (int i = 0; i < 3; i++) {
        m->along[i] = ty_parts_for(size[i], TY_GRID_TILE);
        count *= size[i] <= TY_GRID_MOST_SIDE ? (double)m->along[i] : INFINITY;
    }
    if (count > MOST_TILES)
        ty_fail(m->arena->errors, TY_NOWHERE,
                "%zux%zux%zu voxels are more than the limit of 2^34, or of %d on a side", size[0],
                size[1], size[2], TY_GRID_MOST_SIDE);
    return (size_t)count;
}

const ty_grid *ty_grid_make(ty_arena *arena, const ty_grid_source *source, ty_pool *pool)
{
    const size_t *size = source->size;
    grid_builder m = {arena, source, .grid.size = {size[0], size[1], size[2]}};
    size_t count = count_tiles(&m), kept = 0;
    bool *held = TY_NEW_ARRAY(arena, bool, count);
    for (size_t i = 0, corner[3]; i < count; kept += held[i++]) {
        find_corner(&m, i, corner);
        held[i] = source->holds(source->context, corner);
    }
    if (kept > MOST_KEPT_TILES)
        ty_fail(arena->errors, TY_NOWHERE, "more than the limit of 2^31 voxels are filled");
    if (source->always_sparse || (count > MOST_DENSE_TILES && kept < count / 2))
        m.grid.sparse = ty_sparse_create(arena, size, 0);
    else
        m.grid.values = m.values = TY_NEW_ARRAY(arena, float, size[0] * size[1] * size[2]);
    m.batch = TY_NEW_ARRAY(arena, filled_tile, kept < BATCH ? kept : BATCH);
    for (size_t next = 0, filled; next < count; keep_batch(&m, filled, pool))
        for (filled = 0; next < count && filled < BATCH; next++)
            if (held[next])
                find_corner(&m, next, m.batch[filled++].corner);
    ty_sparse_finish(&m.grid.sparse);
    return TY_CLONE(arena, &m.grid);
}
