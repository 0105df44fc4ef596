/* Counted memory for what a loop can make again and again: strings, arrays, macros, tokens, files
 * and declared scene values. Every piece is also on one list, so a failure leaks nothing. */
#ifndef TY_PARSER_MEMORY_H
#define TY_PARSER_MEMORY_H

#include "base/frame_cache.h"

typedef struct ty_memory ty_memory;
typedef struct ty_counted ty_counted;

/* Releases or frees what a piece owns. */
typedef void ty_destructor(ty_memory *memory, ty_counted *piece);

/* The first member of every piece. */
struct ty_counted {
    ty_counted *newer, *older;
    ty_destructor *drop; /* May be NULL. */
    size_t uses;
    size_t held_at; /* Where it was last put among the held pieces. */
};

struct ty_memory {
    ty_error_context errors;
    ty_arena persistent;        /* The scene, and the sources. */
    ty_arena working;           /* What only parsing needs. */
    ty_arena scratch;           /* Emptied by whoever uses it. */
    ty_frame_cache frame_cache; /* Serves if the caller has none. */
    ty_counted *newest, *dying;
    bool dropping;

    /* The pieces that values on Bison's stacks point into. Those from `first_held` on belong to the
     * innermost operand. */
    TY_LIST(ty_counted *) held;
    size_t first_held;
};

/* A zeroed piece with one use. */
void *ty_counted_create(ty_memory *memory, size_t size, ty_destructor *drop);

void ty_counted_destroy(ty_memory *memory, ty_counted *piece);

static inline void ty_release(ty_memory *memory, ty_counted *piece)
{
    if (--piece->uses == 0)
        ty_counted_destroy(memory, piece);
}

/* Keeps a piece alive until the innermost operand or statement has been read. */
void ty_hold(ty_memory *memory, ty_counted *piece);

/* Releases what the innermost operand holds. */
void ty_release_held(ty_memory *memory);

/* Frees every piece and the arenas. */
void ty_memory_free(ty_memory *memory);

/* An arena that is a counted piece. Each declared scene value is built in its own. */
typedef struct ty_store {
    ty_counted counted;
    ty_arena arena;
    TY_LIST(struct ty_store *) needs; /* The stores that this one points into. */
    ty_digest content;                /* Of its value; see content_digest.h. */
    bool permanent;                   /* The scene points into it. */
    const struct ty_solid *solid;     /* An object, compiled for its first query. */
} ty_store;

ty_store *ty_store_create(ty_memory *memory);

/* Makes what `value`, just built in `store`, uses of the stores that the innermost operand holds
 * live as long as `store`. */
void ty_store_adopt_held(ty_memory *memory, ty_store *store, const void *value);

/* Makes the stores that the innermost operand holds live as long as the scene. */
void ty_scene_adopt_held(ty_memory *memory);

#endif
