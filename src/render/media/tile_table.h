/* The tiles of all light grids: built on demand, and shared by all threads while memory allows. */
#ifndef TY_RENDER_MEDIA_TILE_TABLE_H
#define TY_RENDER_MEDIA_TILE_TABLE_H

#include "render/media/tile.h"

typedef struct ty_tile_table ty_tile_table;

enum { TY_RECENT_TILES = 64, TY_OWN_BUCKETS = 1 << 12 };

typedef struct ty_tile_cursor {
    const ty_tile *recent[TY_RECENT_TILES]; /* The last one read, by volume and bulb. */
    const ty_tile *buckets[TY_OWN_BUCKETS];
    ty_arena *arena; /* Holds the tiles in those buckets. */
    size_t bytes;
} ty_tile_cursor;

/* Once the table holds `budget` bytes, each thread keeps some recent tiles of its own instead. */
ty_tile_table *ty_tile_table_create(ty_arena *arena, size_t budget);

ty_tile_cursor *ty_tile_cursor_create(ty_worker *worker);

/* The tile if it has been built and kept, or else NULL. */
const ty_tile *ty_tile_find(const ty_media_cursor *cursor, const ty_tile_key *key);

/* The tile, which is valid until the next call. That may also clear the cursor's `recent`. */
const ty_tile *ty_tile_at(ty_media_cursor *cursor, const ty_volume *volume, const ty_bulb *bulb,
                          const ty_tile_key *key);

#endif
