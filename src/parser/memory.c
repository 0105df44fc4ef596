#include "parser/memory.h"

#include <stdlib.h>

void *ty_counted_create(ty_memory *memory, size_t size, ty_dropper *drop)
{
    ty_counted *piece = calloc(1, size);
    if (!piece)
        ty_fail(&memory->trap, TY_NOWHERE, "out of memory");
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
        free(piece);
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
        free(piece);
    }
    ty_arena_free(&memory->scratch);
    ty_arena_free(&memory->working);
    ty_arena_free(&memory->lasting);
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
    store->arena.trap = &memory->trap;
    return store;
}

void ty_store_adopt_held(ty_memory *memory, ty_store *store)
{
    for (size_t i = memory->first_held; i < memory->held.count; i++) {
        ty_store *held = (ty_store *)memory->held.items[i];
        if (held->counted.drop != drop_store || held->permanent)
            continue;
        if (store)
            TY_PUSH(&store->arena, store->needs) = held;
        else
            held->permanent = true;
        held->counted.uses++;
    }
}
