/* Places in the user's text, warnings, and the one way to fail. */
#ifndef TY_BASE_DIAGNOSTICS_H
#define TY_BASE_DIAGNOSTICS_H

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define TY_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

/* A file's text. It lives as long as the scene, so that rendering can still quote it. */
typedef struct ty_source {
    const char *path;
    const char *text;
    size_t size;
} ty_source;

typedef struct ty_place {
    const ty_source *source; /* NULL for no place. */
    uint32_t offset;         /* Bytes from the start of the text. */
} ty_place;

#define TY_NOWHERE ((ty_place){0})

/* Both count from 1; a column is a character of UTF-8. */
typedef struct ty_position {
    unsigned line, column;
} ty_position;

ty_position ty_place_position(ty_place place);

/* Prints "file:line:column: severity: text", then the source line and a caret under the place. */
void ty_place_print(FILE *out, ty_place place, const char *severity, const char *text);

typedef enum ty_severity { TY_DEBUG, TY_WARNING } ty_severity;

/* Where messages go. The text is ready to show: #debug text verbatim, the rest in whole lines. */
typedef struct ty_log {
    void (*write)(void *context, ty_severity severity, const char *text); /* May be NULL. */
    void *context;
} ty_log;

void ty_warn(const ty_log *log, ty_place place, const char *format, ...) TY_PRINTF(3, 4);

enum { TY_REASON_SIZE = 1024 };

/* Catches a failure on one thread. Arenas own the memory, so nothing is freed on the way out. */
typedef struct ty_error_context {
    jmp_buf *jump;
    struct ty_monitor *monitor; /* May be NULL. */
    ty_place doing;             /* What is being worked on, for a failure that knows no place. */
    ty_place undefined;         /* The first such thing that gave no number. */
    ty_place place;
    char reason[TY_REASON_SIZE];
} ty_error_context;

/* Calls `body`. Returns false if it failed; the error context then says where and why. Calls may
 * nest. */
bool ty_protect(ty_error_context *errors, void (*body)(void *context), void *context);

static inline void ty_note_undefined(ty_error_context *errors, ty_place place)
{
    if (errors && !errors->undefined.source)
        errors->undefined = place;
}

/* That of the thread's innermost ty_protect(), or NULL. */
ty_error_context *ty_innermost_error_context(void);

/* Leaves the innermost ty_protect(). A layer that knows no place passes TY_NOWHERE. */
_Noreturn void ty_fail(ty_error_context *errors, ty_place place, const char *format, ...)
    TY_PRINTF(3, 4);

/* Passes the failure that ty_protect() has just caught on to the next one out. */
_Noreturn void ty_fail_again(ty_error_context *errors);

#endif
