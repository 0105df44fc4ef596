/* The pages of all deep shadow maps: built on demand, and shared by all threads.
 *
 * A page follows from its key alone, so any may be forgotten. When the pages outgrow their budget,
 * the table begins a new epoch with none, and frees the old ones once no thread reads them
 * (epoch-based reclamation; Fraser 2004). No thread waits for another to finish reading. */
#ifndef TY_RENDER_TRANSMITTANCE_PAGE_TABLE_H
#define TY_RENDER_TRANSMITTANCE_PAGE_TABLE_H

#include "render/transmittance/page_layout.h"

typedef struct ty_page_table ty_page_table;

enum { TY_RECENT_MAPS = 64, TY_PAGE_MEMO_SIZE = 1 << 13 };

typedef struct ty_page_table_thread {
    /* For deep_shadow_map.c: the pages that were last read, and about their level in each map. */
    const ty_shadow_page *memo[TY_PAGE_MEMO_SIZE];
    int recent_levels[TY_RECENT_MAPS];
    unsigned epoch;  /* Of those pages. */
    bool found_full; /* It has built a page beyond the budget. */
} ty_page_table_thread;

/* The budget is in bytes. */
ty_page_table *ty_page_table_create(ty_arena *arena, size_t budget);

/* Call it before each picture, all of which must have the same media and lights. */
void ty_page_table_open(ty_page_table *table, size_t worker_count);

/* Pages may be sought and read only between these two calls. The first forgets the thread's `memo`
 * if the table has forgotten those pages. */
void ty_page_table_enter(const ty_transmittance_thread *thread);
void ty_page_table_leave(const ty_transmittance_thread *thread);

/* Returns the page if it has been built and kept, or else NULL. */
const ty_shadow_page *ty_shadow_page_find(const ty_transmittance_thread *thread,
                                          const ty_shadow_page_key *key);

/* Finds or builds the page. */
const ty_shadow_page *ty_shadow_page_at(ty_transmittance_thread *thread, const ty_medium *medium,
                                        const ty_light_point *light_point,
                                        const ty_shadow_page_key *key);

#endif
