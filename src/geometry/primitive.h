/* What each kind of primitive provides. Everything here is in the primitive's own space, in which
 * a ray's direction has any length. */
#ifndef TY_GEOMETRY_PRIMITIVE_H
#define TY_GEOMETRY_PRIMITIVE_H

#include "geometry/solid.h"
#include "geometry/tolerance.h"

typedef enum ty_crossing {
    TY_CROSS_BOUNDARY, /* A surface between inside and outside. */
    TY_CROSS_THIN,     /* A surface with the same on both sides. */
    TY_CROSS_INVISIBLE /* The inside begins or ends, with nothing to see. */
} ty_crossing;

typedef enum ty_hit_mode { TY_ANY_HIT, TY_CLOSEST_HIT, TY_ALL_HITS } ty_hit_mode;

/* Collects a primitive's crossings, in any order. It keeps one, or with TY_ALL_HITS appends them
 * all to the probe's hits and tracks the inside: the primitive sets `inside` for where it starts to
 * report, and each crossing before `along` flips it. */
typedef struct ty_hit_list {
    ty_range along; /* Shrinks as surfaces are found, except with TY_ALL_HITS. */
    ty_hit_mode mode;
    bool inside;
    bool found;
    bool by_points; /* Set by a primitive whose crossings say nothing of its inside. */
    ty_hit hit;     /* What was found. */
    ty_probe *probe;
} ty_hit_list;

void ty_hit_list_add(ty_hit_list *list, double distance, uint32_t element, ty_crossing crossing);

/* Sorts the probe's notes by where they start. */
void ty_notes_sort(ty_probe *probe);

/* The triangles under boxes that may meet a region, and that `meets` accepts. `visit` returns false
 * to end the search. */
typedef struct ty_facet_query {
    const ty_bvh_region *region; /* NULL for all space. */
    bool (*meets)(void *context, const ty_box *box);
    bool (*visit)(void *context, const ty_vec3 corners[3]);
    void *context;
} ty_facet_query;

/* Receives points where a primitive meets a plane, whose normal is a unit vector. */
typedef struct ty_landmark_query {
    ty_halfspace plane;
    void (*visit)(void *context, ty_vec3 point);
    void *context;
} ty_landmark_query;

/* The elements of the hits that come from a chord. */
enum { TY_ENTRY, TY_EXIT };

#define TY_NO_CHORD ((ty_range){INFINITY, -INFINITY})

/* The primitives whose data is known outside their own files; see shapes/analytic.h. */
typedef enum ty_analytic {
    TY_NOT_ANALYTIC,
    TY_ANALYTIC_PLANE,
    TY_ANALYTIC_BOX,
    TY_ANALYTIC_SPHERE,
    TY_ANALYTIC_CONE,
    TY_ANALYTIC_TORUS
} ty_analytic;

struct ty_primitive_type {
    const char *name;
    ty_analytic analytic;
    bool closed; /* Its surface is the whole boundary of its inside. `chord` implies it. */
    ty_box (*bounds)(const void *data);

    /* One of these two. A closed convex primitive gives the interval of a whole line inside it. */
    ty_range (*chord)(const void *data, const ty_ray *ray);
    void (*cross)(const void *data, const ty_ray *ray, ty_hit_list *list);

    /* Given `point`, sets `true_normal` (of any length), `normal` if it differs, and `margin` if
     * the point may be off by more than its own rounding. */
    void (*touch)(const void *data, const ty_ray *ray, uint32_t element, ty_contact *contact);

    /* The rest may be NULL. */
    bool (*inside)(const void *data, ty_vec3 point);
    ty_box (*body)(const void *data); /* Holds the inside, where `bounds` does not. */
    ty_uv (*uv)(const void *data, ty_vec3 point, uint32_t element);
    bool (*textures)(const void *data, ty_vec3 point, uint32_t element, ty_part_textures *out);
    void (*outline)(const void *data, ty_outline *outline);
    void (*facets)(const void *data, const ty_facet_query *query);
    size_t (*facet_count)(const void *data); /* Given with `facets`. It may count unseen ones. */

    /* At least one point of each separate piece of a plane section, however small; of a flat
     * primitive, both ends of each. */
    void (*landmarks)(const void *data, const ty_landmark_query *query);

    /* A tight box round the transformed primitive. */
    ty_box (*moved_bounds)(const void *data, const ty_matrix *forward);
    bool has_loose_extent; /* A scene's min_extent() and max_extent() never see that box. */

    /* The transformed primitive's data, or NULL if it would no longer be of this type. */
    const void *(*move)(ty_arena *arena, const void *data, const ty_transform *transform);

    /* The type that POV-Ray 3.8 makes of the same data, if it differs. */
    const ty_primitive_type *in_version_3_8;
};

/* The factor by which a matrix scales all lengths, or 0 if it does not keep angles. */
static inline double ty_matrix_similarity(const ty_matrix *m)
{
    double square = ty_dot(m->row[0], m->row[0]);
    for (int i = 0; i < 3; i++) {
        double stretch = ty_dot(m->row[i], m->row[i]) - square;
        double shear = ty_dot(m->row[i], m->row[(i + 1) % 3]);
        if (!(fabs(stretch) + fabs(shear) <= TY_SIMILAR * square))
            return 0;
    }
    return sqrt(square);
}

/* The box of a transformed circle, whose axis is a unit vector; of a ball, if the axis is zero. */
static inline ty_box ty_round_bounds(const ty_matrix *m, ty_vec3 centre, ty_vec3 axis,
                                     double radius)
{
    ty_vec3 middle = ty_matrix_point(m, centre), reach;
    for (int i = 0; i < 3; i++)
        reach.at[i] = radius * ty_length(ty_step(m->row[i], axis, -ty_dot(m->row[i], axis)));
    return (ty_box){ty_sub(middle, reach), ty_add(middle, reach)};
}

/* Where a circle meets a plane: two points, or else its nearest point twice. */
static inline void ty_circle_meets(ty_vec3 centre, ty_vec3 axis, double radius, ty_halfspace plane,
                                   ty_vec3 points[2])
{
    ty_vec3 level = ty_unit(ty_cross(axis, plane.normal));
    if (ty_magnitude(level) == 0)
        level = ty_perpendicular(axis);
    ty_vec3 uphill = ty_cross(level, axis);
    double rise = (plane.offset - ty_dot(plane.normal, centre)) / ty_dot(plane.normal, uphill);
    rise = ty_clamp(rise, -radius, radius);
    double half = sqrt(radius * radius - rise * rise);
    points[0] = ty_step(ty_step(centre, uphill, rise), level, -half);
    points[1] = ty_step(ty_step(centre, uphill, rise), level, half);
}

/* Where value + slope t <= 0. */
static inline ty_range ty_linear_chord(double value, double slope)
{
    if (slope == 0)
        return value <= 0 ? (ty_range){-INFINITY, INFINITY} : TY_NO_CHORD;
    double t = -value / slope;
    return slope > 0 ? (ty_range){-INFINITY, t} : (ty_range){t, INFINITY};
}

#endif
