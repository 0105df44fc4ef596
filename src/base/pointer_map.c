#include "base/pointer_map.h"

#include "base/random.h"

enum { FIRST_CAPACITY = 16 };

/* The slot that holds the key, or the empty one in which it belongs. */
static struct ty_pointer_map_slot *slot_of(const ty_pointer_map *memo, const void *key)
{
    for (size_t i = ty_mix((uintptr_t)key);; i++) {
        struct ty_pointer_map_slot *slot = &memo->slots[i & (memo->capacity - 1)];
        if (!slot->key || slot->key == key)
            return slot;
    }
}

const void *ty_pointer_map_find(const ty_pointer_map *memo, const void *key)
{
    return memo->count > 0 ? slot_of(memo, key)->value : NULL;
}

static void grow(ty_pointer_map *memo)
{
    ty_pointer_map old = *memo;
    memo->capacity = old.capacity > 0 ? 2 * old.capacity : FIRST_CAPACITY;
    memo->slots = TY_NEW_ARRAY(memo->arena, struct ty_pointer_map_slot, memo->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].key)
            *slot_of(memo, old.slots[i].key) = old.slots[i];
}

const void *ty_pointer_map_store(ty_pointer_map *memo, const void *key, const void *value)
{
    if (4 * memo->count >= 3 * memo->capacity)
        grow(memo);
    *slot_of(memo, key) = (struct ty_pointer_map_slot){key, value};
    memo->count++;
    return value;
}
