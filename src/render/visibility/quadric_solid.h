/* A simple primitive as a fan meets it: half-spaces in world space, and at most one quadric. */
#ifndef TY_RENDER_VISIBILITY_QUADRIC_SOLID_H
#define TY_RENDER_VISIBILITY_QUADRIC_SOLID_H

#include "render/visibility/polygon.h"

typedef struct ty_quadric_solid {
    ty_outline outline;        /* With its sides in world space. */
    const ty_matrix *to_local; /* To the quadric's space; may be NULL. */
} ty_quadric_solid;

/* Returns false if the leaf is not simple. */
bool ty_quadric_solid_of(const ty_solid *leaf, ty_quadric_solid *figure);

/* The figure of a box that stands in the space that `to_local` leads to. */
void ty_quadric_solid_of_box(const ty_box *box, const ty_matrix *to_local,
                             ty_quadric_solid *figure);

static inline ty_vec3 ty_quadric_solid_point(const ty_quadric_solid *figure, ty_vec3 point)
{
    return ty_sub(figure->to_local ? ty_matrix_point(figure->to_local, point) : point,
                  figure->outline.centre);
}

static inline ty_vec3 ty_quadric_solid_direction(const ty_quadric_solid *figure, ty_vec3 direction)
{
    return figure->to_local ? ty_matrix_direction(figure->to_local, direction) : direction;
}

/* A mark as the quadric sees it. */
typedef struct ty_quadric_sample {
    const ty_slice_vertex *mark;
    ty_vec3 point, slope; /* From the centre; half the gradient. */
    double value;
    double terms; /* The size of the value's terms, to which its error is relative. */
} ty_quadric_sample;

void ty_quadric_solid_read(const ty_quadric_solid *figure, const ty_slice_vertex *mark,
                           ty_quadric_sample *reading);

/* Generous, so that a corner on the quadric counts even if its edges just fail to cross there. */
static inline bool ty_quadric_sample_is_within(const ty_quadric_sample *reading)
{
    return reading->value <= TY_ROUNDING * reading->terms;
}

/* Finds where the segment between two marks crosses the quadric, in order, and returns how often.
 */
int ty_quadric_solid_cross(const ty_quadric_solid *figure, const ty_quadric_sample *from,
                           const ty_quadric_sample *to, ty_slice_vertex found[2]);

/* Both shorten a segment to its part within a convex figure, and return false if there is none. The
 * first heeds only the quadric, and takes readings of the two ends. */
bool ty_quadric_solid_trim(const ty_quadric_solid *figure, const ty_quadric_sample *from,
                           const ty_quadric_sample *to, ty_slice_vertex ends[2]);
bool ty_quadric_solid_clip(const ty_quadric_solid *figure, ty_slice_vertex ends[2]);

/* The plane in which lines from a point, or along a direction if `weight` is 0, graze the quadric.
 */
ty_halfspace ty_quadric_solid_polar(const ty_quadric_solid *figure, ty_vec3 pole, double weight);

/* Whether a point is clearly inside or, if `inside` is false, clearly outside. A point on the
 * boundary is neither. Its rounding error is relative to `size`. */
bool ty_quadric_solid_puts(const ty_quadric_solid *figure, ty_vec3 point, double size, bool inside);

#endif
