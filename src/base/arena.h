/* Memory that is freed all at once. An arena belongs to one thread at a time.
 * Allocation never returns NULL: it fails through the arena's error context. */
#ifndef TY_BASE_ARENA_H
#define TY_BASE_ARENA_H

#include "base/diagnostics.h"

typedef struct ty_arena_block ty_arena_block;

/* A state to go back to. */
typedef struct ty_arena_mark {
    ty_arena_block *shared; /* Blocks that small allocations share, newest first. */
    size_t used;            /* Bytes taken from the first of them. */
    size_t large_count;
} ty_arena_mark;

/* `(ty_arena){.errors = errors}` is an empty arena; it costs nothing until used. */
typedef struct ty_arena {
    ty_error_context *errors;
    ty_arena_mark top;
    ty_arena_block *large;             /* Blocks of one allocation each, newest first. */
    ty_arena_block *spare;             /* Shared blocks given back by ty_arena_rewind(). */
    struct ty_arena *nested, *sibling; /* See ty_arena_nest(). */
} ty_arena;

/* Zeroed memory for `count` items, aligned to the largest power of two, up to 64, in `size`. */
void *ty_arena_alloc(ty_arena *arena, size_t count, size_t size);

/* The same, but not zeroed. */
void *ty_arena_reserve(ty_arena *arena, size_t count, size_t size);

void *ty_arena_copy(ty_arena *arena, const void *items, size_t count, size_t size);
char *ty_arena_format(ty_arena *arena, const char *format, ...) TY_PRINTF(2, 3);

/* Makes room in a full array of `*capacity` items (NULL and 0 at first) and returns its new
 * address. The added items are not zeroed. Items may need an alignment of 16 at most. */
void *ty_arena_grow(ty_arena *arena, void *items, size_t *capacity, size_t size);

/* Frees all that was allocated since `arena->top` was `mark`. */
void ty_arena_rewind(ty_arena *arena, ty_arena_mark mark);

/* A new arena that is freed with this one, which must not be rewound past it. */
ty_arena *ty_arena_nest(ty_arena *arena);

/* Frees everything, and leaves an empty arena. */
void ty_arena_free(ty_arena *arena);

#define TY_NEW(arena, type) ((type *)ty_arena_alloc(arena, 1, sizeof(type)))
#define TY_NEW_ARRAY(arena, type, count) ((type *)ty_arena_alloc(arena, count, sizeof(type)))
#define TY_CLONE(arena, pointer) ty_arena_copy(arena, pointer, 1, sizeof *(pointer))

/* A growing array; all zero is empty. */
#define TY_LIST(type)           \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

/* Just past a list's last item. An empty one may have NULL, to which C lets nothing be added. */
#define TY_END(list) ((list).count > 0 ? (list).items + (list).count : (list).items)

/* Adds a slot to a list, and names it: `TY_PUSH(arena, list) = item`. */
#define TY_PUSH(arena, list)                                                            \
    (*((list).count == (list).capacity                                                  \
           ? (void)((list).items = ty_arena_grow(arena, (list).items, &(list).capacity, \
                                                 sizeof *(list).items))                 \
           : (void)0,                                                                   \
       &(list).items[(list).count++]))

#define TY_COUNT(array) (sizeof(array) / sizeof *(array))

static inline size_t ty_fewer(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* How many parts of up to `part` items it takes to hold `count`. */
static inline size_t ty_parts_for(size_t count, size_t part)
{
    return (count + part - 1) / part;
}

#endif
