/* Constructors of the primitives. Each refuses bad parameters through the arena's error context,
 * unless POV-Ray takes them; then the shape has a flaw. Only a box and a prism reach to infinity.
 */
#ifndef TY_GEOMETRY_PRIMITIVES_H
#define TY_GEOMETRY_PRIMITIVES_H

#include "base/pool.h"
#include "geometry/shape.h"

struct ty_field;
struct ty_function;
struct ty_potential;

typedef struct ty_uv {
    double u, v;
} ty_uv;

/* The inside is where square . (xx, yy, zz) + mixed . (xy, xz, yz) + linear . p + constant < 0. */
typedef struct ty_quadric {
    ty_vec3 square, mixed, linear;
    double constant;
} ty_quadric;

/* A cylinder is a cone with equal radii. Radii of opposite signs make a double cone. */
typedef struct ty_cone {
    ty_vec3 base, cap;
    double base_radius, cap_radius;
    bool open;
} ty_cone;

typedef struct ty_disc {
    ty_vec3 centre, normal;
    double radius, hole_radius;
} ty_disc;

ty_shape ty_shape_sphere(ty_arena *arena, ty_vec3 centre, double radius);
ty_shape ty_shape_box(ty_arena *arena, ty_vec3 corner, ty_vec3 opposite);
ty_shape ty_shape_plane(ty_arena *arena, ty_vec3 normal, double distance);
ty_shape ty_shape_cone(ty_arena *arena, const ty_cone *given);
ty_shape ty_shape_torus(ty_arena *arena, double major_radius, double minor_radius);
ty_shape ty_shape_disc(ty_arena *arena, const ty_disc *given);
ty_shape ty_shape_quadric(ty_arena *arena, const ty_quadric *quadric);

/* NULL unless the shape is a disc. */
const ty_disc *ty_disc_of(const ty_shape *shape);

/* `ends` are joined by an arc of the inner radius, or by the tightest that can join them. */
ty_shape ty_shape_lemon(ty_arena *arena, const ty_cone *ends, double inner_radius);

/* A tube that is thicker than its ring passes through itself, in a spindle. `mode` joins the two
 * sides of the tube there; ty_shape_torus() takes their union. */
ty_shape ty_shape_spindle_torus(ty_arena *arena, double major_radius, double minor_radius,
                                ty_shape_kind mode);

/* Returns false unless the primitive is a torus whose inside is all of its tube. */
bool ty_torus_radii(const ty_primitive *primitive, double *major_radius, double *minor_radius);

/* `normals` is NULL for a flat triangle. A triangle without area is never hit. */
ty_shape ty_shape_triangle(ty_arena *arena, const ty_vec3 corners[3], const ty_vec3 *normals);

/* A point that repeats the first of its loop closes that loop. The points are copied. */
ty_shape ty_shape_polygon(ty_arena *arena, const ty_vec3 *points, size_t count);

/* Stands for the indices of a face that has no normals, no uv or no texture of its own. */
#define TY_NO_INDEX UINT32_MAX

typedef struct ty_face {
    uint32_t at[3];
} ty_face;

/* The arrays are kept, not copied. Those that end in `faces` run in parallel, and all but the first
 * may be NULL. The constructor checks every index but those of textures. */
typedef struct ty_mesh {
    const ty_vec3 *vertices, *normals;
    const ty_uv *uvs;
    size_t vertex_count, normal_count, uv_count;
    const ty_face *faces, *normal_faces, *uv_faces, *texture_faces;
    size_t face_count;
    ty_vec3 inside_vector; /* Zero for none. */
} ty_mesh;

ty_shape ty_shape_mesh(ty_arena *arena, const ty_mesh *given);

/* NULL unless the shape is a mesh. */
const ty_mesh *ty_mesh_of(const ty_shape *shape);

/* A copy of a mesh's node with another inside_vector; the triangles stay shared. */
ty_shape ty_shape_mesh_with_inside(ty_arena *arena, const ty_shape *original,
                                   ty_vec3 inside_vector);

/* Heights over the unit square, in rows of rising z; 65535 is a height of 1. They are kept. */
typedef struct ty_height_field {
    const uint16_t *heights;
    size_t columns, rows;
    double water_level;
    bool smooth;
} ty_height_field;

/* `pool` may be NULL. */
ty_shape ty_shape_height_field(ty_arena *arena, ty_pool *pool, const ty_height_field *given);

/* The inside is where the field is below the threshold, within the container. */
typedef struct ty_isosurface {
    const struct ty_function *function; /* Of x, y and z. */
    const struct ty_field *field;       /* The same, compiled. */
    ty_shape container;                 /* From ty_shape_box() or ty_shape_sphere(), unmoved. */
    double threshold, accuracy;
    bool open;
    bool inside_above; /* The inside is above the threshold instead. */
} ty_isosurface;

#define TY_DEFAULT_ACCURACY 0.001

ty_shape ty_shape_isosurface(ty_arena *arena, const ty_isosurface *given);

/* NULL unless the shape is an isosurface. */
const ty_isosurface *ty_isosurface_of(const ty_shape *shape);

/* `terms` are in POV-Ray's order: by falling powers of x, then of y, then of z. */
ty_shape ty_shape_poly(ty_arena *arena, int degree, const double *terms);

static inline size_t ty_poly_term_count(int degree)
{
    return (size_t)((degree + 1) * (degree + 2) * (degree + 3) / 6);
}

ty_shape ty_shape_superellipsoid(ty_arena *arena, double east_west, double north_south);

/* Balls about the origin and `distance` up y, joined by an arc of the inner radius. */
typedef struct ty_ovus {
    double bottom_radius, top_radius, distance, inner_radius;
} ty_ovus;

ty_shape ty_shape_ovus(ty_arena *arena, const ty_ovus *given);

/* A ball if its ends are the same, and else a capsule. */
typedef struct ty_blob_component {
    ty_vec3 from, to;
    double radius, strength;
    const ty_transform *transform; /* May be NULL. */
    uint32_t texture;              /* May be TY_NO_INDEX. */
} ty_blob_component;

/* The components are kept, not copied. */
ty_shape ty_shape_blob(ty_arena *arena, const ty_blob_component *components, size_t count,
                       double threshold);

/* Sets the field and the threshold of a potential. Returns false unless the shape is a blob. */
bool ty_blob_potential(const ty_shape *shape, struct ty_potential *potential);

typedef enum ty_curve_kind {
    TY_CURVE_LINEAR,
    TY_CURVE_QUADRATIC,
    TY_CURVE_CUBIC,
    TY_CURVE_BEZIER,
    TY_CURVE_B_SPLINE
} ty_curve_kind;

/* Only the x and y of the points count. */
ty_shape ty_shape_lathe(ty_arena *arena, ty_curve_kind kind, const ty_vec3 *points, size_t count);
ty_shape ty_shape_sor(ty_arena *arena, const ty_vec3 *points, size_t count, bool open);

typedef struct ty_prism {
    ty_curve_kind kind;
    ty_range heights;
    bool conic, open;
} ty_prism;

ty_shape ty_shape_prism(ty_arena *arena, const ty_prism *given, const ty_vec3 *points,
                        size_t count);

typedef struct ty_ball {
    ty_vec3 centre;
    double radius;
} ty_ball;

ty_shape ty_shape_sphere_sweep(ty_arena *arena, ty_curve_kind kind, const ty_ball *balls,
                               size_t count);

typedef struct ty_bicubic_patch {
    ty_vec3 points[4][4];
    ty_uv corners[4];
    int u_steps, v_steps;
} ty_bicubic_patch;

/* Both are meshes. */
ty_shape ty_shape_bicubic_patch(ty_arena *arena, const ty_bicubic_patch *patch);
ty_shape ty_shape_parametric(ty_arena *arena, const struct ty_field *const coordinates[3],
                             ty_uv from, ty_uv to);

typedef struct ty_julia {
    double parameter[4], slice[4], slice_distance;
    bool hypercomplex;
    const char *function; /* Its keyword. */
    double power[2];      /* Of "pwr". */
    int iterations;
    double precision;
} ty_julia;

ty_shape ty_shape_julia(ty_arena *arena, const ty_julia *given);

#endif
