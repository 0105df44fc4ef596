#include "render/media/light_grid.h"

#include <string.h>

#include "base/random.h"
#include "render/media/chord.h"
#include "render/media/tile.h"

enum {
    SHARED_BUCKETS = 1 << 15,
    OWN_BUCKETS = 1 << 12,
    OWN_BUDGET = 24 << 20,
    RECENT = 64,
    FINEST_LEVEL = 12,
    COARSEST_LEVEL = -60
};

/* No cell is smaller than this many pixels, of a picture at least `least_pixels` across. */
static const double finest_pixels = 1.2, least_pixels = 960;

struct ty_tile_table {
    _Atomic(const ty_tile *) buckets[SHARED_BUCKETS];
    atomic_size_t bytes;
    size_t budget;
};

struct ty_tile_cursor {
    const ty_tile *recent[RECENT]; /* The last one read, by volume and bulb. */
    const ty_tile *buckets[OWN_BUCKETS];
    ty_arena *arena; /* Holds the tiles in those buckets. */
    size_t bytes;
};

/* A point in a chart, with u and v in root cells, and the finest level that it may read. */
typedef struct spot {
    double u, v, depth;
    int16_t face, octave;
    int finest;
} spot;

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

/* These three stand in for frexp(), ldexp() and floor(), which are calls on some processors. */
static int octave_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (int)(bits >> 52 & 0x7ff) - 1022;
}

static double power_of_two(int exponent)
{
    uint64_t bits = (uint64_t)(exponent + 1023) << 52;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static int64_t round_down(double value)
{
    int64_t whole = (int64_t)value;
    return whole - (value < (double)whole);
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
    ty_tile *tile =
        ty_tile_build(shared ? &cursor->worker->lasting : own->arena, cursor, volume, bulb, key);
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
        tile->next = own->buckets[hash % OWN_BUCKETS];
        own->buckets[hash % OWN_BUCKETS] = tile;
    }
    return tile;
}

static ty_tile_key key_at(const ty_volume *volume, const ty_bulb *bulb, const spot *at, int level)
{
    double scale = power_of_two(level) / TY_TILE_CELLS;
    return (ty_tile_key){volume->number,
                         bulb->number,
                         at->face,
                         at->octave,
                         level,
                         round_down(at->u * scale),
                         round_down(at->v * scale)};
}

static bool is_leaf_for(const ty_tile *tile, const spot *at)
{
    int level = tile->key.level;
    return level == at->finest || (level >= 0 && level < at->finest && !tile->coarse);
}

static const ty_tile *find_tile(ty_media_cursor *cursor, const ty_volume *volume,
                                const ty_bulb *bulb, const spot *at)
{
    const ty_tile **recent = &cursor->tiles->recent[(volume->number * 7 + bulb->number) % RECENT];
    if (*recent && is_leaf_for(*recent, at)) {
        ty_tile_key key = key_at(volume, bulb, at, (*recent)->key.level);
        if (same_key(&key, &(*recent)->key))
            return *recent;
    }
    for (int level = at->finest < 0 ? at->finest : 0;; level++) {
        ty_tile_key key = key_at(volume, bulb, at, level);
        uint64_t hash = hash_key(&key);
        const ty_tile *tile = search(cursor->media->tiles->buckets[hash % SHARED_BUCKETS], &key);
        tile = tile ? tile : search(cursor->tiles->buckets[hash % OWN_BUCKETS], &key);
        tile = tile ? tile : add_tile(cursor, volume, bulb, &key);
        if (is_leaf_for(tile, at))
            return *recent = tile;
    }
}

static void read_tile(const ty_tile *tile, const spot *at, int channels, ty_octet columns[3],
                      int lane)
{
    double scale = power_of_two(tile->key.level), last = TY_TILE_CELLS * (1 - 1e-7);
    float u = (float)ty_min(at->u * scale - (double)(tile->key.u * TY_TILE_CELLS), last);
    float v = (float)ty_min(at->v * scale - (double)(tile->key.v * TY_TILE_CELLS), last);
    double w = ty_clamp((ty_tile_squeeze(tile, at->depth) - tile->start) * tile->per_plane, 0,
                        tile->last_plane - 1e-7);
    int column = (int)u, row = (int)v, plane = (int)w;
    float across = u - (float)column, down = v - (float)row, deep = (float)(w - plane);

    int right = channels, below = TY_TILE_NODES * channels, first = row * below + column * right;
    const float *near = tile->values + tile->starts[plane] + first,
                *far = tile->values + tile->starts[plane + 1] + first;
    for (int c = 0; c < channels; c++, near++, far++) {
        typedef float corners __attribute__((vector_size(16)));
        corners a = {near[0], near[right], near[below], near[below + right]};
        corners b = {far[0], far[right], far[below], far[below + right]};
        a += (b - a) * deep;
        float upper = a[0] + (a[1] - a[0]) * across, lower = a[2] + (a[3] - a[2]) * across;
        columns[c][lane] += upper + (lower - upper) * down;
    }
}

/* Beyond the vessel nothing changes along a ray, so the octave that ends it serves from there on.
 * Returns how much larger than at the point a length across the ray is in the chart. */
static double chart_about_bulb(const ty_volume *volume, const ty_bulb *bulb, ty_vec3 point,
                               spot *at)
{
    ty_vec3 offset = ty_sub(point, bulb->position);
    double depth = ty_magnitude(offset);
    int axis = fabs(offset.x) == depth ? 0 : fabs(offset.y) == depth ? 1 : 2;
    bool behind = offset.at[axis] < 0;
    const ty_box *bounds = &volume->vessel->bounds;
    double end = behind ? bulb->position.at[axis] - bounds->low.at[axis]
                        : bounds->high.at[axis] - bulb->position.at[axis];
    at->face = (int16_t)(2 * axis + behind);
    at->octave = (int16_t)octave_of(ty_max(ty_min(depth, end), volume->panel / 8));
    at->depth = depth;
    double scale = power_of_two(at->octave) / ty_max(depth, 1e-100);
    at->u = offset.at[(axis + 1) % 3] * scale;
    at->v = offset.at[(axis + 2) % 3] * scale;
    return ty_min(scale, 2);
}

void ty_light_grid_add(ty_media_cursor *cursor, const ty_volume *volume, const ty_bulb *bulb,
                       const ty_nodes *points, unsigned wanted, ty_octet columns[3])
{
    const ty_stage *stage = cursor->media->stage;
    const ty_setting *setting = &cursor->media->setting;
    double per_cell = 1 / ty_tile_root_cell(volume);
    double sharpness =
        finest_pixels *
        ty_min(ty_max(stage->options.width, stage->options.height) / least_pixels, 1) *
        sqrt(setting->tolerance / TY_USUAL_TOLERANCE);
    for (; wanted != 0; wanted &= wanted - 1) {
        int lane = __builtin_ctz(wanted);
        ty_vec3 point = ty_nodes_get(points, lane), offset = ty_sub(point, setting->eye);
        double least = sharpness * ty_view_pixel_size(&stage->view, point);
        spot at = {0};
        if (bulb->lamp->directional)
            at = (spot){.u = ty_dot(offset, bulb->across[0]),
                        .v = ty_dot(offset, bulb->across[1]),
                        .depth = ty_dot(offset, bulb->axis)};
        else
            least *= chart_about_bulb(volume, bulb, point, &at);
        at.u *= per_cell;
        at.v *= per_cell;
        at.finest = (int)ty_clamp(-octave_of(least * per_cell), COARSEST_LEVEL, FINEST_LEVEL);
        if (!((fabs(at.u) + fabs(at.v)) * power_of_two(at.finest) < 0x1p52))
            continue; /* Too far out for a double to tell cells apart. */
        const ty_tile *tile = find_tile(cursor, volume, bulb, &at);
        if (tile->values)
            read_tile(tile, &at, volume->channels, columns, lane);
        cursor->counts.lookups++;
    }
}
