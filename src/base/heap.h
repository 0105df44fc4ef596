/* The C heap, counted against the limit of the error context's monitor. Memory is aligned to 16
 * bytes. */
#ifndef TY_BASE_HEAP_H
#define TY_BASE_HEAP_H

#include "base/diagnostics.h"

/* These fail through the error context, and then leave `memory`, which may be NULL, as it was. */
void *ty_heap_zeroed(ty_error_context *errors, size_t size);
void *ty_heap_uncleared(ty_error_context *errors, size_t size);
void *ty_heap_resize(ty_error_context *errors, void *memory, size_t size);

/* Zeroes memory, and is faster than memset() where that is new to the process. */
void ty_heap_clear(void *memory, size_t size);

/* The monitor must still be there, though the error context need not. */
void ty_heap_free(void *memory);

/* Most of the machine's memory, or of `allowed` if that is less; in bytes. */
size_t ty_heap_usual_limit(double allowed);

#endif
