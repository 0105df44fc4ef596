/* The tiles of all light grids: built on demand, and shared by all threads while memory allows. */
#ifndef TY_RENDER_TRANSMITTANCE_PAGE_TABLE_H
#define TY_RENDER_TRANSMITTANCE_PAGE_TABLE_H

#include "render/transmittance/shadow_page.h"

typedef struct ty_page_table ty_page_table;

enum { TY_RECENT_PAGES = 64, TY_OWN_BUCKETS = 1 << 12 };

typedef struct ty_page_table_thread {
    const ty_shadow_page *recent[TY_RECENT_PAGES]; /* The last one read, by medium and bulb. */
    const ty_shadow_page *buckets[TY_OWN_BUCKETS];
    ty_arena *arena; /* Holds the tiles in those buckets. */
    size_t bytes;
} ty_page_table_thread;

/* Once the table holds `budget` bytes, each thread keeps some recent tiles of its own instead. */
ty_page_table *ty_page_table_create(ty_arena *arena, size_t budget);

ty_page_table_thread *ty_page_table_thread_create(ty_worker *worker);

/* The tile if it has been built and kept, or else NULL. */
const ty_shadow_page *ty_shadow_page_find(const ty_media_cursor *cursor,
                                          const ty_shadow_page_key *key);

/* The tile, which is valid until the next call. That may also clear the cursor's `recent`. */
const ty_shadow_page *ty_shadow_page_at(ty_media_cursor *cursor, const ty_medium *medium,
                                        const ty_light_point *light_point,
                                        const ty_shadow_page_key *key);

#endif
