/* A hash table from pointers to pointers, which remembers what was compiled from each
 * description. */
#ifndef TY_BASE_POINTER_MAP_H
#define TY_BASE_POINTER_MAP_H

#include "base/arena.h"

/* `(ty_pointer_map){.arena = arena}` is empty. */
typedef struct ty_pointer_map {
    ty_arena *arena;
    struct ty_pointer_map_slot {
        const void *key, *value;
    } * slots;
    size_t count, capacity;
} ty_pointer_map;

/* Returns NULL if the key was not stored. */
const void *ty_pointer_map_find(const ty_pointer_map *map, const void *key);

/* The key must be new. Returns the value. */
const void *ty_pointer_map_store(ty_pointer_map *map, const void *key, const void *value);

#endif
