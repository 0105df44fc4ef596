#include "base/pointer_map.h"

#include "base/random.h"

enum { FIRST_CAPACITY = 16 };

/* Finds by linear probing the slot that holds the key, or the empty one in which it belongs. */
static struct ty_pointer_map_slot *slot_of(const ty_pointer_map *map, const void *key)
{
    for (size_t i = ty_mix((uintptr_t)key);; i++) {
        struct ty_pointer_map_slot *slot = &map->slots[i & (map->capacity - 1)];
        if (!slot->key || slot->key == key)
            return slot;
    }
}

const void *ty_pointer_map_find(const ty_pointer_map *map, const void *key)
{
    return map->count > 0 ? slot_of(map, key)->value : NULL;
}

static void grow(ty_pointer_map *map)
{
    ty_pointer_map old = *map;
    map->capacity = old.capacity > 0 ? 2 * old.capacity : FIRST_CAPACITY;
    map->slots = TY_NEW_ARRAY(map->arena, struct ty_pointer_map_slot, map->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].key)
            *slot_of(map, old.slots[i].key) = old.slots[i];
}

const void *ty_pointer_map_store(ty_pointer_map *map, const void *key, const void *value)
{
    if (4 * map->count >= 3 * map->capacity)
        grow(map);
    *slot_of(map, key) = (struct ty_pointer_map_slot){key, value};
    map->count++;
    return value;
}
