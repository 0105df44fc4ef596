#include "render/transmittance/page_table.h"

#include "base/random.h"
#include "render/transmittance/aggregate_page.h"
#include "render/transmittance/shadow_page.h"

enum { SHARED_BUCKETS = 1 << 15, OWN_BUDGET = 24 << 20 };

struct ty_page_table {
    _Atomic(const ty_shadow_page *) buckets[SHARED_BUCKETS];
    atomic_size_t bytes;
    size_t budget;
    ty_arena *arena;
    TY_LIST(ty_arena *) stores; /* Of the pages, by the worker that built them. */
};

ty_page_table *ty_page_table_create(ty_arena *arena, size_t budget)
{
    ty_page_table *table = TY_NEW(arena, ty_page_table);
    table->budget = budget;
    table->arena = arena;
    return table;
}

void ty_page_table_open(ty_page_table *table, size_t worker_count)
{
    while (table->stores.count < worker_count) {
        ty_arena *store = ty_arena_nest(table->arena);
        TY_PUSH(table->arena, table->stores) = store;
    }
    if (table->bytes <= table->budget / 2)
        return;
    for (size_t i = 0; i < table->stores.count; i++)
        ty_arena_free(table->stores.items[i]);
    for (size_t i = 0; i < SHARED_BUCKETS; i++)
        table->buckets[i] = NULL;
    table->bytes = 0;
}

static ty_arena *store_of(const ty_page_table *table, ty_worker *worker)
{
    ty_arena *store = table->stores.items[worker->index];
    store->errors = &worker->errors;
    return store;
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
    uint64_t fields = (uint64_t)key->medium << 40 ^ (uint64_t)key->light_point << 24 ^
                      (uint64_t)(key->level * 4096 + key->octave * 8 + key->face);
    return ty_mix(fields * 0x9e3779b97f4a7c15u + ((uint64_t)key->u << 32) + (uint64_t)key->v);
}

static const ty_shadow_page *search(const ty_shadow_page *page, const ty_shadow_page_key *key)
{
    while (page && !same_key(&page->key, key))
        page = page->next;
    return page;
}

void ty_page_table_trim(ty_page_table_thread *own)
{
    if (own->bytes <= OWN_BUDGET)
        return;
    ty_arena_rewind(own->arena, (ty_arena_mark){0});
    *own = (ty_page_table_thread){.arena = own->arena};
}

/* Two threads may build the same page at once. The results are equal, so either will do. */
static const ty_shadow_page *add_page(ty_transmittance_thread *thread, const ty_medium *medium,
                                      const ty_light_point *light_point,
                                      const ty_shadow_page_key *key)
{
    ty_page_table *table = thread->shared->pages;
    ty_page_table_thread *own = thread->pages;
    bool shared = table->bytes < table->budget;

    double start = ty_stats_clock();
    ty_page_builder *build = medium == thread->shared->aggregate
                                 ? ty_aggregate_page_build
                                 : thread->shared->page_kernels->build;
    ty_shadow_page *page =
        build(shared ? store_of(table, thread->media_thread->worker) : own->arena, thread, medium,
              light_point, key);
    thread->counts.page_seconds += ty_stats_clock() - start;
    thread->counts.pages++;

    uint64_t hash = hash_key(key);
    if (shared) {
        thread->counts.page_bytes += page->bytes;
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

const ty_shadow_page *ty_shadow_page_find(const ty_transmittance_thread *thread,
                                          const ty_shadow_page_key *key)
{
    uint64_t hash = hash_key(key);
    const ty_shadow_page *page = search(thread->shared->pages->buckets[hash % SHARED_BUCKETS], key);
    return page ? page : search(thread->pages->buckets[hash % TY_OWN_BUCKETS], key);
}

const ty_shadow_page *ty_shadow_page_at(ty_transmittance_thread *thread, const ty_medium *medium,
                                        const ty_light_point *light_point,
                                        const ty_shadow_page_key *key)
{
    const ty_shadow_page *page = ty_shadow_page_find(thread, key);
    return page ? page : add_page(thread, medium, light_point, key);
}
