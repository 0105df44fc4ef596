/* Reads the noisy pigments at the ends of many segments, in one batch for each pigment. */
#ifndef TY_RENDER_SURFACE_PIGMENT_BATCH_H
#define TY_RENDER_SURFACE_PIGMENT_BATCH_H

#include "render/surface/interaction.h"

enum { TY_MOST_BATCHED_PIGMENTS = 256 };

/* Set `count` to 0 before the first is added. */
typedef struct ty_pigment_batch {
    size_t count;
    const ty_field *fields[TY_MOST_BATCHED_PIGMENTS];
    ty_vec3 points[TY_MOST_BATCHED_PIGMENTS];
    ty_color colors[TY_MOST_BATCHED_PIGMENTS];
} ty_pigment_batch;

/* Sets the end's `pigment`, if it suits a batch. A hit must have its contact. */
void ty_pigment_batch_add(ty_pigment_batch *batch, const ty_render_scene *scene, const ty_ray *ray,
                          ty_segment_end *end);

/* Finds the colours that the ends point to. None depends on the others. */
void ty_pigment_batch_read(ty_pigment_batch *batch);

#endif
