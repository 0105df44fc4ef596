/* What has been made from each description, found by the description's address. */
#ifndef TY_RENDER_MEMO_H
#define TY_RENDER_MEMO_H

#include "base/arena.h"

/* `(ty_memo){.arena = arena}` is empty. */
typedef struct ty_memo {
    ty_arena *arena;
    struct ty_memo_slot {
        const void *key, *value;
    } * slots;
    size_t count, capacity;
} ty_memo;

/* Returns NULL if the key was not stored. */
const void *ty_memo_find(const ty_memo *memo, const void *key);

/* The key must be new. Returns the value. */
const void *ty_memo_store(ty_memo *memo, const void *key, const void *value);

#endif
