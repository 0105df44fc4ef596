#include "base/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <string.h>

#include "base/arena_scan.h"
#include "base/heap.h"

enum {
    MAX_ALIGNMENT = 64,
    FIRST_BLOCK = 512,
    LAST_SCANNED_BLOCK = 1 << 13,
    LAST_BLOCK = 1 << 20,
    LARGE = 1 << 16, /* From this size on, an allocation has a block to itself. */
};

struct ty_arena_block {
    ty_arena_block *next;
    size_t size;
    alignas(16) char bytes[];
};

static _Noreturn void exhausted(const ty_arena *arena)
{
    ty_fail(arena->errors, TY_NOWHERE, "out of memory");
}

static size_t total_size(const ty_arena *arena, size_t count, size_t size)
{
    size_t total = 0;
    if (__builtin_mul_overflow(count, size, &total) || total > PTRDIFF_MAX / 2)
        exhausted(arena);
    return total;
}

static size_t alignment_of(size_t size)
{
    size |= MAX_ALIGNMENT;
    return size & -size;
}

static size_t padding(const char *address, size_t alignment)
{
    return -(uintptr_t)address & (alignment - 1);
}

typedef void *allocator(ty_error_context *errors, size_t size);

static void *alloc_large(ty_arena *arena, size_t total, size_t alignment, allocator *heap)
{
    ty_arena_block *block = heap(arena->errors, sizeof *block + total + alignment);
    *block = (ty_arena_block){.next = arena->large, .size = total};
    arena->large = block;
    arena->top.large_count++;
    return block->bytes + padding(block->bytes, alignment);
}

static void add_shared_block(ty_arena *arena, size_t needed)
{
    ty_arena_block *last = arena->top.shared, *block = arena->spare;
    if (block && block->size >= needed) {
        arena->spare = block->next;
    } else {
        size_t size = !last ? FIRST_BLOCK : last->size < LAST_BLOCK ? 2 * last->size : last->size;
        size = size < needed ? needed : size;
        /* Stale addresses would mislead a scan. */
        block = size <= LAST_SCANNED_BLOCK
                    ? ty_heap_zeroed(arena->errors, sizeof *block + size)
                    : ty_heap_resize(arena->errors, NULL, sizeof *block + size);
        block->size = size;
    }
    block->next = last;
    arena->top.shared = block;
    arena->top.used = 0;
}

static void *take(ty_arena *arena, size_t total, size_t alignment)
{
    if (total >= LARGE)
        return alloc_large(arena, total, alignment, ty_heap_zeroed);
    ty_arena_mark *top = &arena->top;
    if (!top->shared || top->used + total + alignment > top->shared->size)
        add_shared_block(arena, total + alignment);
    char *start = top->shared->bytes + top->used;
    size_t skipped = padding(start, alignment);
    top->used += skipped + total;
    return start + skipped;
}

void *ty_arena_alloc(ty_arena *arena, size_t count, size_t size)
{
    size_t total = total_size(arena, count, size);
    void *memory = take(arena, total, alignment_of(size));
    return total < LARGE ? memset(memory, 0, total) : memory;
}

void *ty_arena_reserve(ty_arena *arena, size_t count, size_t size)
{
    size_t total = total_size(arena, count, size), alignment = alignment_of(size);
    return total >= LARGE ? alloc_large(arena, total, alignment, ty_heap_uncleared)
                          : take(arena, total, alignment);
}

void *ty_arena_copy(ty_arena *arena, const void *items, size_t count, size_t size)
{
    size_t total = total_size(arena, count, size);
    void *memory = take(arena, total, alignment_of(size));
    return total > 0 ? memcpy(memory, items, total) : memory;
}

char *ty_arena_format(ty_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = ty_arena_alloc(arena, size, 1);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

/* Resizes `items` if it is a large block of this arena; returns NULL if it is not. */
static void *resize_large(ty_arena *arena, const void *items, size_t total)
{
    for (ty_arena_block **link = &arena->large; *link; link = &(*link)->next) {
        if ((*link)->bytes != items)
            continue;
        ty_arena_block *block = ty_heap_resize(arena->errors, *link, sizeof *block + total);
        block->size = total;
        *link = block;
        return block->bytes;
    }
    return NULL;
}

void *ty_arena_grow(ty_arena *arena, void *items, size_t *capacity, size_t size)
{
    size_t old_total = *capacity * size, count = *capacity > 0 ? 2 * *capacity : 4;
    size_t total = total_size(arena, count, size);
    void *grown = old_total >= LARGE ? resize_large(arena, items, total) : NULL;
    if (!grown) {
        grown = take(arena, total, alignof(ty_arena_block));
        if (old_total > 0)
            memcpy(grown, items, old_total);
    }
    *capacity = count;
    return grown;
}

void ty_arena_rewind(ty_arena *arena, ty_arena_mark mark)
{
    for (size_t count = arena->top.large_count; count > mark.large_count; count--) {
        ty_arena_block *block = arena->large;
        arena->large = block->next;
        ty_heap_free(block);
    }
    while (arena->top.shared != mark.shared) {
        ty_arena_block *block = arena->top.shared;
        arena->top.shared = block->next;
        block->next = arena->spare;
        arena->spare = block;
    }
    arena->top = mark;
}

ty_arena *ty_arena_nest(ty_arena *arena)
{
    ty_arena *nested = TY_NEW(arena, ty_arena);
    *nested = (ty_arena){.errors = arena->errors, .sibling = arena->nested};
    return arena->nested = nested;
}

void ty_arena_free(ty_arena *arena)
{
    for (; arena->nested; arena->nested = arena->nested->sibling)
        ty_arena_free(arena->nested);
    ty_arena_rewind(arena, (ty_arena_mark){0});
    while (arena->spare) {
        ty_arena_block *block = arena->spare;
        arena->spare = block->next;
        ty_heap_free(block);
    }
}

static bool is_scannable(const ty_arena *arena)
{
    for (const ty_arena_block *block = arena->top.shared; block; block = block->next)
        if (block->size > LAST_SCANNED_BLOCK)
            return false;
    return !arena->large && !arena->nested;
}

static bool shares_block(const ty_arena *arena, uintptr_t address)
{
    for (const ty_arena_block *block = arena->top.shared; block; block = block->next)
        if (address - (uintptr_t)block->bytes <= block->size)
            return true;
    return false;
}

bool ty_arena_may_hold(const ty_arena *arena, const void *address)
{
    return !is_scannable(arena) || shares_block(arena, (uintptr_t)address);
}

bool ty_arena_may_point_into(const ty_arena *arena, const ty_arena *other)
{
    if (!is_scannable(arena) || !is_scannable(other))
        return true;
    for (const ty_arena_block *block = arena->top.shared; block; block = block->next) {
        size_t used = block == arena->top.shared ? arena->top.used : block->size;
        for (size_t at = 0; at + sizeof(uintptr_t) <= used; at += sizeof(uintptr_t)) {
            uintptr_t word = 0;
            memcpy(&word, block->bytes + at, sizeof word);
            if (shares_block(other, word))
                return true;
        }
    }
    return false;
}
