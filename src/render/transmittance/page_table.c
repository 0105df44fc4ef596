#include "render/transmittance/page_table.h"

#include "base/random.h"
#include "render/transmittance/aggregate.h"

enum { SHARED_BUCKETS = 1 << 15, OWN_BUDGET = 24 << 20 };

struct ty_page_table {
    _Atomic(const ty_shadow_page *) buckets[SHARED_BUCKETS];
    atomic_size_t bytes;
    size_t budget;
};

ty_page_table *ty_page_table_create(ty_arena *arena, size_t budget)
{
    ty_page_table *table = TY_NEW(arena, ty_page_table);
    table->budget = budget;
    return table;
}

ty_page_table_thread *ty_page_table_thread_create(ty_worker *worker)
{
    ty_page_table_thread *pages = TY_NEW(&worker->persistent, ty_page_table_thread);
    pages->arena = ty_arena_nest(&worker->persistent);
    return pages;
}

static bool same_key(const ty_shadow_page_key *a, const ty_shadow_page_key *b)
{
    return a->u == b->u && a->v == b->v && a->level == b->level && a->medium == b->medium &&
           a->light_point == b->light_point && a->face == b->face && a->octave == b->octave;
}

static uint64_t hash_key(const ty_shadow_page_key *key)
{
    uint64_t mapping = (uint64_t)key->medium << 40 ^ (uint64_t)key->light_point << 24 ^
                       (uint64_t)(key->level * 4096 + key->octave * 8 + key->face);
    return ty_mix(mapping * 0x9e3779b97f4a7c15u + ((uint64_t)key->u << 32) + (uint64_t)key->v);
}

static const ty_shadow_page *search(const ty_shadow_page *page, const ty_shadow_page_key *key)
{
    while (page && !same_key(&page->key, key))
        page = page->next;
    return page;
}

static void forget_own_pages(ty_page_table_thread *own)
{
    ty_arena_rewind(own->arena, (ty_arena_mark){0});
    *own = (ty_page_table_thread){.arena = own->arena};
}

/* Two threads may build the same tile at once; the results are equal, and either will do. */
static const ty_shadow_page *add_page(ty_media_cursor *cursor, const ty_medium *medium,
                                      const ty_light_point *light_point,
                                      const ty_shadow_page_key *key)
{
    ty_page_table *table = cursor->media->pages;
    ty_page_table_thread *own = cursor->pages;
    bool shared = table->bytes < table->budget;
    if (!shared && own->bytes > OWN_BUDGET)
        forget_own_pages(own);

    double start = ty_stats_clock();
    ty_shadow_page *page = (medium->is_aggregate ? ty_aggregate_page_build : ty_shadow_page_build)(
        shared ? &cursor->worker->persistent : own->arena, cursor, medium, light_point, key);
    cursor->counts.page_seconds += ty_stats_clock() - start;
    cursor->counts.pages++;

    uint64_t hash = hash_key(key);
    if (shared) {
        cursor->counts.page_bytes += page->bytes;
        table->bytes += page->bytes;
        while (!atomic_compare_exchange_weak(&table->buckets[hash % SHARED_BUCKETS], &page->next,
                                             page))
            continue;
    } else {
        own->bytes += page->bytes;
        page->next = own->buckets[hash % TY_OWN_BUCKETS];
        own->buckets[hash % TY_OWN_BUCKETS] = page;
    }
    return page;
}

const ty_shadow_page *ty_shadow_page_find(const ty_media_cursor *cursor,
                                          const ty_shadow_page_key *key)
{
    uint64_t hash = hash_key(key);
    const ty_shadow_page *page = search(cursor->media->pages->buckets[hash % SHARED_BUCKETS], key);
    return page ? page : search(cursor->pages->buckets[hash % TY_OWN_BUCKETS], key);
}

const ty_shadow_page *ty_shadow_page_at(ty_media_cursor *cursor, const ty_medium *medium,
                                        const ty_light_point *light_point,
                                        const ty_shadow_page_key *key)
{
    const ty_shadow_page *page = ty_shadow_page_find(cursor, key);
    return page ? page : add_page(cursor, medium, light_point, key);
}
