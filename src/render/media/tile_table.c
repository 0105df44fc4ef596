#include "render/media/tile_table.h"

#include "base/random.h"
#include "render/froxel/crowd.h"

enum { SHARED_BUCKETS = 1 << 15, OWN_BUDGET = 24 << 20 };

struct ty_tile_table {
    _Atomic(const ty_tile *) buckets[SHARED_BUCKETS];
    atomic_size_t bytes;
    size_t budget;
};

ty_tile_table *ty_tile_table_create(ty_arena *arena, size_t budget)
{
    ty_tile_table *table = TY_NEW(arena, ty_tile_table);
    table->budget = budget;
    return table;
}

ty_tile_cursor *ty_tile_cursor_create(ty_worker *worker)
{
    ty_tile_cursor *tiles = TY_NEW(&worker->lasting, ty_tile_cursor);
    tiles->arena = ty_arena_nest(&worker->lasting);
    return tiles;
}

static bool same_key(const ty_tile_key *a, const ty_tile_key *b)
{
    return a->u == b->u && a->v == b->v && a->level == b->level && a->volume == b->volume &&
           a->bulb == b->bulb && a->face == b->face && a->octave == b->octave;
}

static uint64_t hash_key(const ty_tile_key *key)
{
    uint64_t chart = (uint64_t)key->volume << 40 ^ (uint64_t)key->bulb << 24 ^
                     (uint64_t)(key->level * 4096 + key->octave * 8 + key->face);
    return ty_mix(chart * 0x9e3779b97f4a7c15u + ((uint64_t)key->u << 32) + (uint64_t)key->v);
}

static const ty_tile *search(const ty_tile *tile, const ty_tile_key *key)
{
    while (tile && !same_key(&tile->key, key))
        tile = tile->next;
    return tile;
}

static void forget_own_tiles(ty_tile_cursor *own)
{
    ty_arena_rewind(own->arena, (ty_arena_mark){0});
    *own = (ty_tile_cursor){.arena = own->arena};
}

/* Two threads may build the same tile at once; the results are equal, and either will do. */
static const ty_tile *add_tile(ty_media_cursor *cursor, const ty_volume *volume,
                               const ty_bulb *bulb, const ty_tile_key *key)
{
    ty_tile_table *table = cursor->media->tiles;
    ty_tile_cursor *own = cursor->tiles;
    bool shared = table->bytes < table->budget;
    if (!shared && own->bytes > OWN_BUDGET)
        forget_own_tiles(own);

    double start = ty_stats_clock();
    ty_tile *tile = (volume->is_crowd ? ty_crowd_tile_build : ty_tile_build)(
        shared ? &cursor->worker->lasting : own->arena, cursor, volume, bulb, key);
    cursor->counts.tile_seconds += ty_stats_clock() - start;
    cursor->counts.tiles++;

    uint64_t hash = hash_key(key);
    if (shared) {
        cursor->counts.tile_bytes += tile->bytes;
        table->bytes += tile->bytes;
        while (!atomic_compare_exchange_weak(&table->buckets[hash % SHARED_BUCKETS], &tile->next,
                                             tile))
            continue;
    } else {
        own->bytes += tile->bytes;
        tile->next = own->buckets[hash % TY_OWN_BUCKETS];
        own->buckets[hash % TY_OWN_BUCKETS] = tile;
    }
    return tile;
}

const ty_tile *ty_tile_find(const ty_media_cursor *cursor, const ty_tile_key *key)
{
    uint64_t hash = hash_key(key);
    const ty_tile *tile = search(cursor->media->tiles->buckets[hash % SHARED_BUCKETS], key);
    return tile ? tile : search(cursor->tiles->buckets[hash % TY_OWN_BUCKETS], key);
}

const ty_tile *ty_tile_at(ty_media_cursor *cursor, const ty_volume *volume, const ty_bulb *bulb,
                          const ty_tile_key *key)
{
    const ty_tile *tile = ty_tile_find(cursor, key);
    return tile ? tile : add_tile(cursor, volume, bulb, key);
}
