#include "base/shelf.h"

#include "base/heap.h"

ty_shelved *ty_shelf_find(ty_shelf *shelf, ty_digest key, ty_trap *trap)
{
    ty_shelved *item = shelf->first;
    while (item && !ty_digest_equal(item->key, key))
        item = item->next;
    if (!item) {
        item = ty_heap_zeroed(trap, sizeof *item);
        *item = (ty_shelved){.key = key, .next = shelf->first};
        shelf->first = item;
    }
    if (!item->value)
        ty_arena_free(&item->arena);
    item->arena.trap = trap;
    item->wanted = true;
    return item;
}

void ty_shelf_tidy(ty_shelf *shelf)
{
    for (ty_shelved **link = &shelf->first, *item; (item = *link) != NULL;) {
        if (item->wanted) {
            item->wanted = false;
            link = &item->next;
        } else {
            *link = item->next;
            ty_arena_free(&item->arena);
            ty_heap_free(item);
        }
    }
}

void ty_shelf_free(ty_shelf *shelf)
{
    while (shelf->first)
        ty_shelf_tidy(shelf);
}
