/* What a walk brings back. */
#ifndef TY_RENDER_WALK_WALK_SCORE_H
#define TY_RENDER_WALK_WALK_SCORE_H

#include "base/box.h"
#include "base/rgba.h"

/* The light that a walk finds, by where it found it. The first three are found only by a walk that
 * starts in voxels, and are what their own medium scatters of the lights, or emits. */
typedef struct ty_walk_score {
    ty_rgba forward; /* Light that forward peaks alone have turned on its way. */
    ty_rgba diffuse; /* The rest of that, until the walk has nearly forgotten its direction. */
    ty_rgba deep;    /* The rest, from then on. */
    ty_rgba sunlit;  /* Any other that came from the suns of the clear sky. */
    ty_rgba other;
    ty_rgba straight; /* The part of `other` that was emitted along the first ray from a surface. */

    /* The collision at which it forgot its direction, and its weight there; black if it did not. */
    ty_vec3 deep_point;
    ty_rgba deep_weight;
} ty_walk_score;

#endif
