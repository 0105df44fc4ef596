/* A primitive that is an intersection of half-spaces and at most one quadric, and its tests against
 * the edges of an epipolar slice. */
#ifndef TY_RENDER_VISIBILITY_QUADRIC_SOLID_H
#define TY_RENDER_VISIBILITY_QUADRIC_SOLID_H

#include "render/visibility/polygon.h"

typedef struct ty_quadric_solid {
    ty_outline outline;        /* With its sides in world space. */
    const ty_matrix *to_local; /* To the quadric's space; may be NULL. */
} ty_quadric_solid;

/* Returns false if the leaf is not of this form. */
bool ty_quadric_solid_of(const ty_solid *leaf, ty_quadric_solid *solid);

/* Makes the solid for a box that is given in the space to which `to_local` leads. */
void ty_quadric_solid_of_box(const ty_box *box, const ty_matrix *to_local, ty_quadric_solid *solid);

static inline ty_vec3 ty_quadric_solid_point(const ty_quadric_solid *solid, ty_vec3 point)
{
    return ty_sub(solid->to_local ? ty_matrix_point(solid->to_local, point) : point,
                  solid->outline.centre);
}

static inline ty_vec3 ty_quadric_solid_direction(const ty_quadric_solid *solid, ty_vec3 direction)
{
    return solid->to_local ? ty_matrix_direction(solid->to_local, direction) : direction;
}

/* The quadric's value and gradient at a vertex. */
typedef struct ty_quadric_sample {
    const ty_slice_vertex *vertex;
    ty_vec3 point, slope; /* The point relative to the centre, and half the gradient. */
    double value;
    double terms; /* The magnitude of the value's terms, which scales its rounding error. */
} ty_quadric_sample;

void ty_quadric_solid_sample(const ty_quadric_solid *solid, const ty_slice_vertex *vertex,
                             ty_quadric_sample *sample);

/* The test allows for rounding, so that a corner on the quadric counts even if its edges just fail
 * to cross there. */
static inline bool ty_quadric_sample_is_within(const ty_quadric_sample *sample)
{
    return sample->value <= TY_ROUNDING * sample->terms;
}

/* Finds, in order, where the segment between two vertices crosses the quadric. Returns the
 * count. */
int ty_quadric_solid_cross(const ty_quadric_solid *solid, const ty_quadric_sample *from,
                           const ty_quadric_sample *to, ty_slice_vertex found[2]);

/* Both clip a segment to a convex solid, and return false if nothing is left. The first clips to
 * the quadric only, and takes samples of it at the two ends. */
bool ty_quadric_solid_trim(const ty_quadric_solid *solid, const ty_quadric_sample *from,
                           const ty_quadric_sample *to, ty_slice_vertex ends[2]);
bool ty_quadric_solid_clip(const ty_quadric_solid *solid, ty_slice_vertex ends[2]);

/* The polar plane, which holds the quadric's silhouette as seen from the point `pole`, or along the
 * direction `pole` if `weight` is 0. */
ty_halfspace ty_quadric_solid_polar(const ty_quadric_solid *solid, ty_vec3 pole, double weight);

/* Whether a point is clearly inside or, if `inside` is false, clearly outside. A point on the
 * boundary is neither. Its rounding error is relative to `size`. */
bool ty_quadric_solid_classifies(const ty_quadric_solid *solid, ty_vec3 point, double size,
                                 bool inside);

#endif
