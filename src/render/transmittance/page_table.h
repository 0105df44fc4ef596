/* The pages of all deep shadow maps: built on demand, and shared by all threads while memory
 * allows. */
#ifndef TY_RENDER_TRANSMITTANCE_PAGE_TABLE_H
#define TY_RENDER_TRANSMITTANCE_PAGE_TABLE_H

#include "render/transmittance/page_layout.h"

typedef struct ty_page_table ty_page_table;

enum { TY_RECENT_MAPS = 64, TY_PAGE_MEMO_SIZE = 1 << 13, TY_OWN_BUCKETS = 1 << 12 };

typedef struct ty_page_table_thread {
    /* For deep_shadow_map.c: the pages that were last read, and about their level in each map. */
    const ty_shadow_page *memo[TY_PAGE_MEMO_SIZE];
    int recent_levels[TY_RECENT_MAPS];
    const ty_shadow_page *buckets[TY_OWN_BUCKETS];
    ty_arena *arena; /* Holds the pages in those buckets. */
    size_t bytes;
} ty_page_table_thread;

/* Once the table holds `budget` bytes, new pages go to a small cache in each thread instead. */
ty_page_table *ty_page_table_create(ty_arena *arena, size_t budget);

/* Call it before each picture, all of which must have the same media and lights. A table that is
 * over half full is emptied, since many of its pages may be out of view by now. */
void ty_page_table_open(ty_page_table *table, size_t worker_count);

ty_page_table_thread *ty_page_table_thread_create(ty_worker *worker);

/* Returns the page if it has been built and kept, or else NULL. */
const ty_shadow_page *ty_shadow_page_find(const ty_transmittance_thread *thread,
                                          const ty_shadow_page_key *key);

/* Forgets the thread's own pages, and its `memo`, if they have outgrown their budget. */
void ty_page_table_trim(ty_page_table_thread *own);

/* Finds or builds the page, which is valid until the thread's next trim. */
const ty_shadow_page *ty_shadow_page_at(ty_transmittance_thread *thread, const ty_medium *medium,
                                        const ty_light_point *light_point,
                                        const ty_shadow_page_key *key);

#endif
