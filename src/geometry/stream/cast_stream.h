/* Casts many rays at a world together. They descend its BVH as one stream, which is filtered at
 * each node (Barringer and Akenine-Moller 2014). So each part gets all its rays at once, and an
 * analytic one meets them in vectors. What a ray finds does not depend on the others. */
#ifndef TY_GEOMETRY_STREAM_CAST_STREAM_H
#define TY_GEOMETRY_STREAM_CAST_STREAM_H

#include "geometry/solid.h"

/* What stands in the way of a shadow ray. */
typedef struct ty_occlusion {
    bool are_opaque;

    /* Otherwise, the solid for which ty_solid_crossings() would give the rest of the answer: NULL
     * if there is nothing, one part if that is all, or else the world. */
    const ty_solid *solid;
} ty_occlusion;

/* Built for each instruction set. A world is a result of ty_solid_compile(). */
typedef struct ty_cast_kernels {
    /* ty_solid_nearest() for each cast. A miss is a hit with no leaf. */
    void (*nearest)(const ty_solid *world, ty_probe *probe, const ty_cast *casts, size_t count,
                    ty_hit *hits);
    void (*obstacles)(const ty_solid *world, ty_probe *probe, const ty_cast *casts, size_t count,
                      ty_occlusion *found);
} ty_cast_kernels;

TY_DECLARE_KERNELS(ty_cast_kernels, ty_cast_kernels);

#endif
