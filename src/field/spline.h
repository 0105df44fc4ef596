/* The splines of the scene language: a vector as a function of one number. */
#ifndef TY_FIELD_SPLINE_H
#define TY_FIELD_SPLINE_H

#include "base/arena.h"
#include "base/vector.h"

enum { TY_SPLINE_WIDTH = 5 };

typedef enum ty_spline_kind {
    TY_SPLINE_LINEAR,
    TY_SPLINE_QUADRATIC,
    TY_SPLINE_CUBIC,
    TY_SPLINE_NATURAL
} ty_spline_kind;

typedef struct ty_spline_entry {
    double key;
    double value[TY_SPLINE_WIDTH];
} ty_spline_entry;

/* Immutable. */
typedef struct ty_spline {
    ty_spline_kind kind;
    int width;
    size_t count;
    const ty_spline_entry *entries; /* By rising key. */
    const ty_spline_entry *bends;   /* The natural spline's second derivative at each entry. */
} ty_spline;

/* Takes the entries in their written order: it sorts a copy, and a repeated key replaces. To extend
 * a spline, pass its entries followed by the new ones. Fails if there are none. */
const ty_spline *ty_spline_create(ty_arena *arena, ty_spline_kind kind, int width,
                                  const ty_spline_entry *entries, size_t count);

/* `kind` is the spline's own, unless the call names another. */
double ty_spline_value(const ty_spline *spline, ty_spline_kind kind, int component, double t);

/* Bounds a component of the spline, of its own kind, over a range of keys. */
ty_range ty_spline_bound(const ty_spline *spline, int component, ty_range t);

#endif
