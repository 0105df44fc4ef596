/* A library that is loaded only once a file needs it. Those that bring C++ with them would take
 * longer to load at every start than a small picture takes to render.
 *
 * Its user lists the functions once, and makes a table of them with the two macros below. */
#ifndef TY_BASE_SHARED_LIBRARY_H
#define TY_BASE_SHARED_LIBRARY_H

#include "base/diagnostics.h"

typedef struct ty_shared_library {
    void *handle;
    ty_error_context *errors;
} ty_shared_library;

/* Fails if the library is not installed. It stays loaded until the process ends. */
ty_shared_library ty_shared_library_load(ty_error_context *errors, const char *soname);

/* Fails if it has no such function. */
void *ty_shared_library_find(const ty_shared_library *library, const char *name);

/* A member of the table, and its initialiser from the variable `library`. */
#define TY_LIBRARY_MEMBER(name) __typeof__(name) *(name);
#define TY_LIBRARY_FIND(name) .name = (__typeof__(name) *)ty_shared_library_find(&library, #name),

#endif
