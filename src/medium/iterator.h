/* A ray's way through one medium, and how long a panel may be at each place on it. */
#ifndef TY_MEDIUM_ITERATOR_H
#define TY_MEDIUM_ITERATOR_H

#include "render/march/state.h"

typedef struct ty_medium_iterator {
    ty_float8 density[3]; /* At the nodes of the panel in hand. */
    unsigned filled;      /* A bit for each of those at which it is not 0, */
    unsigned scattering;  /* and at which it scatters. */
    const ty_medium *medium;
    ty_range along;
    double seen; /* About the length of it that can be seen, if it is of no special form; else 0. */
    bool soft;   /* The density fades out at both ends, so panels may run past them. */

    /* These hold up to `until`. */
    double until;
    double panel; /* The longest. */
    bool empty;
    bool ends_panel; /* The density changes its nature at `until`. */

    union {
        double stride; /* How far bounds looked last. */
        struct {
            size_t layer; /* The next one. */

            /* Planar: the coordinate is start + rate t. Radial: its square is
             * miss + (start + rate t)^2. */
            double start, rate, miss;
        };
    };
} ty_medium_iterator;

typedef TY_LIST(ty_medium_iterator *) ty_medium_iterators;

/* Those of a segment up to `reach`, in the order in which they start, in the scratch arena. */
ty_medium_iterators ty_medium_iterators_find(ty_media_cursor *cursor, const ty_segment *segment,
                                             double reach);

/* Moves on until `until` is beyond t, which must be before the passage's end. */
void ty_medium_iterator_advance(ty_medium_iterator *iterator, ty_media_cursor *cursor,
                                const ty_segment *segment, double t, double tolerance);

#endif
