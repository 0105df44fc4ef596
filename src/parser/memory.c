#include "parser/memory.h"

#include "base/arena_scan.h"
#include "base/heap.h"

void *ty_counted_create(ty_memory *memory, size_t size, ty_destructor *drop)
{
    ty_counted *piece = ty_heap_zeroed(&memory->errors, size);
    *piece = (ty_counted){.older = memory->newest, .drop = drop, .uses = 1};
    if (memory->newest)
        memory->newest->newer = piece;
    memory->newest = piece;
    return piece;
}

/* Pieces that die while another is dropped wait their turn, so a long chain needs no recursion. */
void ty_counted_destroy(ty_memory *memory, ty_counted *piece)
{
    *(piece->newer ? &piece->newer->older : &memory->newest) = piece->older;
    if (piece->older)
        piece->older->newer = piece->newer;
    piece->older = memory->dying;
    memory->dying = piece;
    if (memory->dropping)
        return;

    memory->dropping = true;
    while ((piece = memory->dying)) {
        memory->dying = piece->older;
        if (piece->drop)
            piece->drop(memory, piece);
        ty_heap_free(piece);
    }
    memory->dropping = false;
}

void ty_hold(ty_memory *memory, ty_counted *piece)
{
    size_t at = piece->held_at;
    if (at >= memory->first_held && at < memory->held.count && memory->held.items[at] == piece)
        return;
    piece->held_at = memory->held.count;
    TY_PUSH(&memory->working, memory->held) = piece;
    piece->uses++;
}

void ty_release_held(ty_memory *memory)
{
    while (memory->held.count > memory->first_held)
        ty_release(memory, memory->held.items[--memory->held.count]);
}

void ty_memory_free(ty_memory *memory)
{
    /* With a use to spare, no piece dies while the others are dropped. */
    for (ty_counted *piece = memory->newest; piece; piece = piece->older)
        piece->uses++;
    for (ty_counted *piece = memory->newest; piece; piece = piece->older)
        if (piece->drop)
            piece->drop(memory, piece);
    while (memory->newest) {
        ty_counted *piece = memory->newest;
        memory->newest = piece->older;
        ty_heap_free(piece);
    }
    ty_frame_cache_free(&memory->frame_cache);
    ty_arena_free(&memory->scratch);
    ty_arena_free(&memory->working);
    ty_arena_free(&memory->persistent);
}

static void drop_store(ty_memory *memory, ty_counted *piece)
{
    ty_store *store = (ty_store *)piece;
    for (size_t i = 0; i < store->needs.count; i++)
        ty_release(memory, &store->needs.items[i]->counted);
    ty_arena_free(&store->arena);
}

ty_store *ty_store_create(ty_memory *memory)
{
    ty_store *store = ty_counted_create(memory, sizeof *store, drop_store);
    store->arena.errors = &memory->errors;
    return store;
}

typedef struct adoption {
    ty_store *store;
    const void *value;
    int tests_left;
} adoption;

static bool needs_already(const ty_store *store, const ty_store *other)
{
    for (size_t i = 0; i < store->needs.count; i++)
        if (store->needs.items[i] == other)
            return true;
    return false;
}

/* A store that is not pointed into is passed over for those that it needs. So a value that a loop
 * makes from its own last value does not keep all the earlier ones. */
static void adopt(adoption *self, ty_store *other)
{
    ty_store *store = self->store;
    bool tested = other->needs.count < (size_t)self->tests_left;
    self->tests_left -= tested;
    if (other->permanent || (tested && needs_already(store, other)))
        return;
    if (tested && !ty_arena_may_hold(&other->arena, self->value) &&
        !ty_arena_may_point_into(&store->arena, &other->arena)) {
        for (size_t i = 0; i < other->needs.count; i++)
            adopt(self, other->needs.items[i]);
        return;
    }
    TY_PUSH(&store->arena, store->needs) = other;
    other->counted.uses++;
}

static ty_store *held_store(const ty_memory *memory, size_t index)
{
    ty_counted *piece = memory->held.items[index];
    return piece->drop == drop_store ? (ty_store *)piece : NULL;
}

void ty_store_adopt_held(ty_memory *memory, ty_store *store, const void *value)
{
    adoption self = {store, value, .tests_left = 32};
    for (size_t i = memory->first_held; i < memory->held.count; i++)
        if (held_store(memory, i))
            adopt(&self, held_store(memory, i));
}

void ty_scene_adopt_held(ty_memory *memory)
{
    for (size_t i = memory->first_held; i < memory->held.count; i++) {
        ty_store *held = held_store(memory, i);
        if (held && !held->permanent) {
            held->permanent = true;
            held->counted.uses++;
        }
    }
}
