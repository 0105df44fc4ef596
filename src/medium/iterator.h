/* Cuts a ray's way through one medium into segments, each of which is empty or has a suggested
 * step. Every marched ray takes its steps from here. */
#ifndef TY_MEDIUM_ITERATOR_H
#define TY_MEDIUM_ITERATOR_H

#include "medium/empty_space.h"

typedef struct ty_medium_segment {
    double end;
    bool empty;
    double panel;        /* The suggested length of eight steps; INFINITY if any will do. */
    bool high_frequency; /* They are to be steps of the midpoint rule. */
    double edge_step;    /* If so, the finer step that the edge of the density needs. */
    bool ends_panel;     /* The density changes its nature at `end`, so no panel may cross that. */
} ty_medium_segment;

typedef struct ty_medium_iterator {
    const ty_medium *medium;
    ty_range along;            /* Within the container. */
    ty_medium_segment segment; /* The current one. */

    /* The caller sets this when its samples have run out into empty space. */
    bool in_empty_space;
    bool at_boundary; /* The density begins where the current segment ends. */
    union {
        struct {
            ty_local_ray in_grid;
            double varies_until; /* The end of the last cell that was found not to be uniform. */
        };
        struct {
            size_t layer; /* The next one of the profile. */

            /* If it is planar, the coordinate is start + rate t. If radial, its square is
             * miss + (start + rate t)^2. */
            double start, rate, miss;
        };
    };
} ty_medium_iterator;

void ty_medium_iterator_start(ty_medium_iterator *iterator, const ty_medium_ray *ray,
                              ty_medium_interval interval);

/* Moves on to the segment that holds t, which is within the interval and never falls. */
void ty_medium_next(ty_medium_iterator *iterator, const ty_medium_ray *ray, double t);

#endif
