/* What one frame leaves for the next: decoded files, solved tables and running simulations. */
#ifndef TY_BASE_SHELF_H
#define TY_BASE_SHELF_H

#include "base/arena.h"
#include "base/digest.h"

typedef struct ty_shelved {
    void *value; /* NULL until its maker has finished it, in `arena`. */
    ty_arena arena;
    ty_digest key;
    ty_digest content; /* Of the file that it was made from, if there is one. */
    bool wanted;
    struct ty_shelved *next;
} ty_shelved;

/* All zero is empty. */
typedef struct ty_shelf {
    ty_shelved *first;
} ty_shelf;

/* The item with a key, which is added if it is new. Its arena now fails through `trap`. */
ty_shelved *ty_shelf_find(ty_shelf *shelf, ty_digest key, ty_trap *trap);

/* Frees the items that nothing has sought since the last call. */
void ty_shelf_tidy(ty_shelf *shelf);

void ty_shelf_free(ty_shelf *shelf);

#endif
