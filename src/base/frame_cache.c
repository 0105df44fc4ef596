#include "base/frame_cache.h"

#include "base/heap.h"

ty_frame_cache_entry *ty_frame_cache_find(ty_frame_cache *frame_cache, ty_digest key,
                                          ty_error_context *errors)
{
    ty_frame_cache_entry *item = frame_cache->first;
    while (item && !ty_digest_equal(item->key, key))
        item = item->next;
    if (!item) {
        item = ty_heap_zeroed(errors, sizeof *item);
        *item = (ty_frame_cache_entry){.key = key, .next = frame_cache->first};
        frame_cache->first = item;
    }
    if (!item->value)
        ty_arena_free(&item->arena);
    item->arena.errors = errors;
    item->wanted = true;
    return item;
}

void ty_frame_cache_tidy(ty_frame_cache *frame_cache)
{
    for (ty_frame_cache_entry **link = &frame_cache->first, *item; (item = *link) != NULL;) {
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

void ty_frame_cache_free(ty_frame_cache *frame_cache)
{
    while (frame_cache->first)
        ty_frame_cache_tidy(frame_cache);
}
