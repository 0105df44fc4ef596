/* Data that Blosc compressed. Each function fails through the reader if the data is damaged, or if
 * this build has no Blosc. */
#ifndef TY_GRID_BLOSC_DATA_H
#define TY_GRID_BLOSC_DATA_H

#include "image/reader.h"

typedef struct ty_blosc_data {
    const void *bytes;
    size_t stored_size;
    size_t size; /* Once expanded. */
} ty_blosc_data;

/* The library's functions, for one reader. They live in its scratch arena. */
typedef struct ty_blosc ty_blosc;

const ty_blosc *ty_blosc_load(ty_reader *reader);

void ty_blosc_expand(const ty_blosc *blosc, ty_blosc_data data, void *out);

/* Expands only `count` bytes, from `start` on. Both are multiples of the size of a float. */
void ty_blosc_expand_part(const ty_blosc *blosc, ty_blosc_data data, size_t start, size_t count,
                          void *out);

#endif
