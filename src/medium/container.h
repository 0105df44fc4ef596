/* The region of space that some media fill. */
#ifndef TY_MEDIUM_CONTAINER_H
#define TY_MEDIUM_CONTAINER_H

#include "medium/convex_bound.h"

typedef struct ty_container {
    const ty_solid *solid;         /* NULL for the scene's global media. */
    const ty_convex_bound *convex; /* The same shape, if it is simple enough; else NULL. */
    ty_box bounds;                 /* Of the inside. */
    ty_matrix ellipsoid;  /* Holds the container if that is finite; see ty_convex_ellipsoid(). */
    unsigned flags;       /* Of ty_object_flag. */
    unsigned light_group; /* 0 if it is in none. */
    struct ty_medium *media;
    size_t medium_count;

    /* All the media of its interior as the scene states them, with those that could not show. */
    const struct ty_medium_description *stated;
    size_t stated_count;
    bool physical; /* Its media are. An object that holds both kinds becomes two containers. */
    bool
        aggregated; /* It is one of many small ones, which are sampled together; see aggregate.h. */

    /* A summary of its shadow. */
    const struct ty_atmosphere *atmosphere; /* Unless NULL, its table serves some of the media. */
    bool attenuates;
    bool high_frequency;  /* Some medium that attenuates is; see ty_step_size. */
    bool has_closed_form; /* Some medium that attenuates is constant, or has a profile. */
    bool is_tinted;       /* Some medium attenuates the channels unequally. */
    float opacity;        /* About the most light that it stops, from 0 to 1. */
} ty_container;

/* The parts of `along` that are inside, valid until the probe's next query. */
const ty_spans *ty_container_spans(const ty_container *container, ty_probe *probe,
                                   const ty_ray *ray, ty_range along);

/* The second largest side of a finite container's own box: a rod is as easy to miss as a ball. */
double ty_container_width(const ty_container *container);

#endif
