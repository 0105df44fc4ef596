#include "render/transmittance/page_table.h"

#include <pthread.h>

#include "base/random.h"
#include "render/transmittance/aggregate_page.h"
#include "render/transmittance/shadow_page.h"

enum { BUCKETS = 1 << 15, NOT_READING = 0, FIRST_EPOCH = 1 };

/* The pages of one epoch. */
typedef struct page_set {
    _Atomic(const ty_shadow_page *) buckets[BUCKETS];
    atomic_size_t bytes;
} page_set;

/* What the table keeps for one worker. Each has a cache line to itself. */
typedef struct reader {
    _Alignas(64) atomic_uint epoch; /* Of the pages that it is reading, or NOT_READING. */
    ty_arena *stores[2];            /* Of the pages that it has built, for each set. */
} reader;

struct ty_page_table {
    atomic_uint epoch;
    size_t budget;
    ty_arena *arena;
    TY_LIST(reader *) readers;
    pthread_mutex_t lock; /* Held to begin an epoch, or to free one. */
    page_set sets[2];     /* For even and odd epochs. */
};

ty_page_table *ty_page_table_create(ty_arena *arena, size_t budget)
{
    ty_page_table *table = TY_NEW(arena, ty_page_table);
    table->epoch = FIRST_EPOCH;
    table->budget = budget;
    table->arena = arena;
    pthread_mutex_init(&table->lock, NULL);
    return table;
}

/* A picture that failed may have left a reader behind. */
void ty_page_table_open(ty_page_table *table, size_t worker_count)
{
    while (table->readers.count < worker_count) {
        reader *own = TY_NEW(table->arena, reader);
        own->stores[0] = ty_arena_nest(table->arena);
        own->stores[1] = ty_arena_nest(table->arena);
        TY_PUSH(table->arena, table->readers) = own;
    }
    for (size_t i = 0; i < table->readers.count; i++)
        table->readers.items[i]->epoch = NOT_READING;
}

static reader *reader_of(const ty_transmittance_thread *thread)
{
    return thread->shared->pages->readers.items[thread->media_thread->worker->index];
}

static page_set *set_of(const ty_transmittance_thread *thread)
{
    return &thread->shared->pages->sets[thread->pages->epoch % 2];
}

/* Frees the pages of the epoch before this one. Returns false if a thread still reads them. */
static bool free_last_epoch(ty_page_table *table)
{
    unsigned last = table->epoch - 1;
    page_set *set = &table->sets[last % 2];
    if (set->bytes == 0)
        return true;
    for (size_t i = 0; i < table->readers.count; i++)
        if (table->readers.items[i]->epoch == last)
            return false;
    for (size_t i = 0; i < table->readers.count; i++)
        ty_arena_free(table->readers.items[i]->stores[last % 2]);
    for (size_t i = 0; i < BUCKETS; i++)
        atomic_store_explicit(&set->buckets[i], NULL, memory_order_relaxed);
    set->bytes = 0;
    return true;
}

/* Begins a new epoch if one is due, and brings the thread into the newest. */
static void catch_up(ty_page_table *table, ty_page_table_thread *own)
{
    pthread_mutex_lock(&table->lock);
    if (free_last_epoch(table) && table->sets[table->epoch % 2].bytes > table->budget) {
        table->epoch++;
        free_last_epoch(table);
    }
    unsigned epoch = table->epoch;
    pthread_mutex_unlock(&table->lock);
    own->found_full = false;
    if (own->epoch != epoch)
        *own = (ty_page_table_thread){.epoch = epoch};
}

/* The epoch is checked after the reader is marked. So either the thread that would free its pages
 * sees the mark, or the reader sees the new epoch. */
void ty_page_table_enter(const ty_transmittance_thread *thread)
{
    ty_page_table *table = thread->shared->pages;
    ty_page_table_thread *own = thread->pages;
    for (;;) {
        reader_of(thread)->epoch = own->epoch;
        if (table->epoch == own->epoch && !own->found_full)
            return;
        ty_page_table_leave(thread);
        catch_up(table, own);
    }
}

void ty_page_table_leave(const ty_transmittance_thread *thread)
{
    atomic_store_explicit(&reader_of(thread)->epoch, NOT_READING, memory_order_release);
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

/* Two threads may build the same page at once. The results are equal, so either will do. */
static const ty_shadow_page *add_page(ty_transmittance_thread *thread, const ty_medium *medium,
                                      const ty_light_point *light_point,
                                      const ty_shadow_page_key *key)
{
    ty_arena *store = reader_of(thread)->stores[thread->pages->epoch % 2];
    store->errors = &thread->media_thread->worker->errors;
    double start = ty_stats_clock();
    ty_page_builder *build = medium == thread->shared->aggregate
                                 ? ty_aggregate_page_build
                                 : thread->shared->page_kernels->build;
    ty_shadow_page *page = build(store, thread, medium, light_point, key);
    thread->counts.page_seconds += ty_stats_clock() - start;
    thread->counts.pages++;
    thread->counts.page_bytes += page->bytes;

    page_set *set = set_of(thread);
    set->bytes += page->bytes;
    thread->pages->found_full = set->bytes > thread->shared->pages->budget;
    while (!atomic_compare_exchange_weak(&set->buckets[hash_key(key) % BUCKETS], &page->next, page))
        continue;
    return page;
}

const ty_shadow_page *ty_shadow_page_find(const ty_transmittance_thread *thread,
                                          const ty_shadow_page_key *key)
{
    const ty_shadow_page *page = set_of(thread)->buckets[hash_key(key) % BUCKETS];
    while (page && !same_key(&page->key, key))
        page = page->next;
    return page;
}

const ty_shadow_page *ty_shadow_page_at(ty_transmittance_thread *thread, const ty_medium *medium,
                                        const ty_light_point *light_point,
                                        const ty_shadow_page_key *key)
{
    const ty_shadow_page *page = ty_shadow_page_find(thread, key);
    return page ? page : add_page(thread, medium, light_point, key);
}
