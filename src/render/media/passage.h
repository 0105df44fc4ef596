/* A ray's way through one volume, and how long a panel may be at each place on it. */
#ifndef TY_RENDER_MEDIA_PASSAGE_H
#define TY_RENDER_MEDIA_PASSAGE_H

#include "render/media/state.h"

typedef struct ty_passage {
    ty_octet density[3]; /* At the nodes of the panel in hand. */
    unsigned filled;     /* A bit for each of those at which it is not 0, */
    unsigned scattering; /* and at which it scatters. */
    const ty_volume *volume;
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
} ty_passage;

typedef TY_LIST(ty_passage *) ty_passages;

/* Those of a segment up to `reach`, in the order in which they start, in the scratch arena. */
ty_passages ty_passages_find(ty_media_cursor *cursor, const ty_segment *segment, double reach);

/* Moves on until `until` is beyond t, which must be before the passage's end. */
void ty_passage_advance(ty_passage *passage, ty_media_cursor *cursor, const ty_segment *segment,
                        double t, double tolerance);

#endif
