#include "samples.h"

enum {
    TERRAIN_COLUMNS = 12,
    TERRAIN_ROWS = 7,
    SIMPLE_KINDS = 7,
    ALL_KINDS = 16,
    BUILDING_PARTS = 9
};

static int pick(sampler *s, int count)
{
    return (int)(ty_rng_unit(&s->rng) * count);
}

static double between(sampler *s, double low, double high)
{
    return ty_rng_between(&s->rng, low, high);
}

ty_vec3 sample_point(sampler *s, double reach)
{
    return ty_scale(ty_rng_point(&s->rng, (ty_box){ty_vec(-1, -1, -1), ty_vec(1, 1, 1)}), reach);
}

const ty_shape *keep_shape(ty_arena *arena, ty_shape shape)
{
    return TY_CLONE(arena, &shape);
}

const ty_shape *move_shape(ty_arena *arena, const ty_shape *shape, ty_transform transform)
{
    ty_shape *moved = TY_CLONE(arena, shape);
    ty_shape_transform(arena, moved, TY_CLONE(arena, &transform));
    return moved;
}

const ty_shape *pair_shapes(ty_arena *arena, ty_shape_kind kind, ty_shape first, ty_shape second)
{
    const ty_shape **children = TY_NEW_ARRAY(arena, const ty_shape *, 2);
    children[0] = keep_shape(arena, first);
    children[1] = keep_shape(arena, second);
    return keep_shape(arena, ty_shape_combine(arena, kind, children, 2));
}

const ty_shape *make_octahedron(ty_arena *arena, ty_vec3 inside_vector)
{
    static const ty_vec3 vertices[] = {{.x = 1},  {.x = -1}, {.y = 1},
                                       {.y = -1}, {.z = 1},  {.z = -1}};
    ty_face *faces = TY_NEW_ARRAY(arena, ty_face, 8);
    for (uint32_t i = 0; i < 8; i++) {
        uint32_t y = 2 + (i >> 1 & 1), z = 4 + (i >> 2);
        faces[i] = __builtin_parity(i) ? (ty_face){{i & 1, y, z}} : (ty_face){{i & 1, z, y}};
    }
    ty_mesh mesh = {.vertices = vertices,
                    .vertex_count = TY_COUNT(vertices),
                    .faces = faces,
                    .face_count = 8,
                    .inside_vector = inside_vector};
    return keep_shape(arena, ty_shape_mesh(arena, &mesh));
}

const ty_shape *sample_terrain(sampler *s, double water_level)
{
    size_t count = (size_t)TERRAIN_COLUMNS * TERRAIN_ROWS;
    uint16_t *heights = TY_NEW_ARRAY(s->arena, uint16_t, count);
    for (size_t i = 0; i < count; i++)
        heights[i] = (uint16_t)pick(s, UINT16_MAX / 2);
    ty_height_field field = {heights, TERRAIN_COLUMNS, TERRAIN_ROWS, water_level, false};
    return keep_shape(s->arena, ty_shape_height_field(s->arena, NULL, &field));
}

static ty_shape sample_primitive(sampler *s)
{
    ty_arena *arena = s->arena;
    ty_vec3 points[] = {sample_point(s, 1), sample_point(s, 1), sample_point(s, 1)};
    ty_vec3 a = points[0], b = points[1];
    double radius = between(s, 0.2, 1);
    switch (pick(s, s->simple ? SIMPLE_KINDS : ALL_KINDS)) {
    case 0: return ty_shape_sphere(arena, ty_scale(a, 0.5), radius);
    case 1: return ty_shape_box(arena, a, b);
    case 2: return ty_shape_plane(arena, pick(s, 2) ? a : ty_vec(0, 1, 0), radius);
    case 3: return ty_shape_cone(arena, &(ty_cone){a, b, radius, radius, pick(s, 3) == 0});
    case 4:
        return ty_shape_cone(arena, &(ty_cone){a, b, radius, pick(s, 2) * 0.3, pick(s, 3) == 0});
    case 5: return ty_shape_quadric(arena, &(ty_quadric){a, b, points[2], -radius});
    case 6: return ty_shape_quadric(arena, &(ty_quadric){.square = ty_mul(a, a), .constant = -0.1});
    case 7: return ty_shape_torus(arena, radius, between(s, 0.05, 0.4));
    case 8: return ty_shape_disc(arena, &(ty_disc){a, b, radius, radius / 2});
    case 9: return ty_shape_triangle(arena, points, NULL);
    case 10: return ty_shape_polygon(arena, points, 3);
    case 11: return *make_octahedron(arena, a);
    case 12:
        return ty_shape_lemon(
            arena, &(ty_cone){a, b, radius / 2, pick(s, 2) * 0.3, pick(s, 3) == 0}, 3 * radius);
    case 13: return ty_shape_ovus(arena, &(ty_ovus){radius / 2, 0.3, 0.6, 1 + fabs(a.x)});
    case 14: /* Not a difference, whose spindle faces inwards. */
        return ty_shape_spindle_torus(arena, radius / 2, 0.6,
                                      (ty_shape_kind)(TY_SHAPE_UNION + pick(s, 3)));
    default: return *sample_terrain(s, pick(s, 2) * 0.2);
    }
}

static ty_shape sample_operation(sampler *s, int depth)
{
    size_t count = 2 + (size_t)pick(s, 4);
    const ty_shape **children = TY_NEW_ARRAY(s->arena, const ty_shape *, count);
    for (size_t i = 0; i < count; i++)
        children[i] = sample_shape(s, pick(s, depth));
    return ty_shape_combine(s->arena, (ty_shape_kind)(TY_SHAPE_UNION + pick(s, 4)), children,
                            count);
}

const ty_shape *sample_shape(sampler *s, int depth)
{
    ty_shape shape = depth > 0 ? sample_operation(s, depth) : sample_primitive(s);
    shape.inverse = pick(s, 8) == 0;
    if (pick(s, 10) == 0)
        ty_shape_clip(s->arena, &shape, sample_shape(s, 0));
    const ty_shape *moved = &shape;
    if (pick(s, 3) == 0)
        moved = move_shape(s->arena, moved,
                           ty_transform_scale(ty_add(ty_vec(-1, 1, 1), sample_point(s, 0.5))));
    if (pick(s, 2) == 0)
        moved = move_shape(s->arena, moved, ty_transform_rotate(sample_point(s, 180)));
    return move_shape(s->arena, moved, ty_transform_translate(sample_point(s, 0.3)));
}

static ty_vec3 sample_lattice_point(sampler *s)
{
    ty_vec3 p = sample_point(s, 4.4);
    return ty_scale(ty_vec(round(p.x), round(p.y), round(p.z)), 0.25);
}

static ty_shape sample_hole(sampler *s)
{
    ty_vec3 a = sample_lattice_point(s), b = sample_lattice_point(s);
    double radius = between(s, 0.1, 0.5);
    switch (pick(s, 4)) {
    case 0: return ty_shape_sphere(s->arena, a, radius);
    case 1:
        return ty_shape_cone(
            s->arena, &(ty_cone){ty_vec(a.x, -1, a.z), ty_vec(a.x, 1, a.z), radius, 0.3, false});
    case 2: return ty_shape_box(s->arena, ty_vec(-1, a.y, a.z), ty_vec(1, a.y + 0.5, a.z + 0.5));
    default: return ty_shape_box(s->arena, a, ty_add(b, ty_vec(0.125, 0.125, 0.125)));
    }
}

const ty_shape *sample_building(sampler *s)
{
    ty_arena *arena = s->arena;
    const ty_shape **parts = TY_NEW_ARRAY(arena, const ty_shape *, BUILDING_PARTS);
    double room = between(s, 0.5, 0.95);
    parts[0] = keep_shape(arena, ty_shape_box(arena, ty_vec(-1, -1, -1), ty_vec(1, 1, 1)));
    parts[1] =
        keep_shape(arena, ty_shape_box(arena, ty_vec(-room, -1, -room), ty_vec(room, room, room)));
    ty_shape pair[] = {sample_hole(s), sample_hole(s)};
    parts[2] = pair_shapes(arena, TY_SHAPE_UNION, pair[0], pair[1]);
    for (size_t i = 3; i < BUILDING_PARTS; i++)
        parts[i] = keep_shape(arena, sample_hole(s));
    ty_shape whole = ty_shape_combine(arena, TY_SHAPE_DIFFERENCE, parts, BUILDING_PARTS);
    return move_shape(arena, &whole, ty_transform_rotate(sample_point(s, 180 * pick(s, 2))));
}

static ty_label opaque_label(void *context, const ty_shape *shape, const ty_transform *outer,
                             ty_label inherited)
{
    (void)context, (void)outer, (void)inherited;
    return (ty_label){.tag = shape, .opaque = true};
}

const ty_solid *compile_opaque(ty_arena *arena, const ty_shape *const *shapes, size_t count)
{
    return ty_solid_compile(arena, shapes, count, &(ty_labeller){opaque_label, NULL});
}
