/* Normals. A field gives the numbers that one needs; the rest is done here, in the pattern's space.
 */
#include "field/patterns/emit.h"

enum { MOST_NESTED = 256, MOST_PARTS = 1 << 16 };

#define FINEST_FACETS 1e-6

/* What the channels of the field are. */
typedef enum bump_kind {
    FLAT,     /* There is no field. */
    TILT,     /* What is added to the normal, for an amount of 1. */
    SAMPLES,  /* The pattern at the corners of a tetrahedron. */
    HEIGHTS,  /* Three pixels of a bump_map. */
    SNAPPED,  /* The new normal, for `facets size`. The field is given the old one as its point. */
    FACETS,   /* As TILT, for `facets coords`; only the part along the surface counts. */
    SELECTOR, /* See ty_field_of_selector(). */
} bump_kind;

struct ty_bump {
    const ty_normal *normal;
    bump_kind kind;
    const ty_field *field;
    ty_transform frame;
    const ty_bump **entries; /* Of a normal_map. */
    bool reads_uv;
};

static const ty_vec3 tetrahedron[] = {{{0, 1, 0}},
                                      {{0.942809041, -0.333333333, 0}},
                                      {{-0.471404521, -0.333333333, 0.816496581}},
                                      {{-0.471404521, -0.333333333, -0.816496581}}};

static ty_triple wrinkles(ty_compiler *c, ty_triple p)
{
    ty_triple sum = triple(number(c, 0), number(c, 0), number(c, 0));
    for (int k = 0; k < 10; k++) {
        ty_triple noise = ty_emit_turbulence(c, NULL, scaled(c, p, number(c, ldexp(1, k))));
        for (int i = 0; i < 3; i++)
            sum.at[i] = plus_times(c, sum.at[i], ldexp(1, -k), absolute(c, noise.at[i]));
    }
    return sum;
}

/* Returns false for a pattern that has no formula of its own for normals. */
static bool emit_tilt(ty_compiler *c, const ty_pattern *pattern, ty_triple p, ty_triple *tilt)
{
    switch (pattern->kind) {
    case TY_PATTERN_BUMPS: *tilt = ty_emit_turbulence(c, NULL, p); return true;
    case TY_PATTERN_DENTS:
        *tilt = scaled(
            c, ty_emit_turbulence(c, NULL, p),
            power(c, ty_emit_noise(c, TY_NOISE_PLAIN, NULL, pattern->noise_generator, p), 3));
        return true;
    case TY_PATTERN_WRINKLES: *tilt = wrinkles(c, p); return true;
    case TY_PATTERN_RIPPLES:
    case TY_PATTERN_WAVES: *tilt = ty_emit_wave_slopes(c, pattern, p); return true;
    case TY_PATTERN_QUILTED: *tilt = ty_emit_quilt(c, pattern, p); return true;
    default: return false;
    }
}

static void compile_leaf(ty_compiler *c, ty_bump *bump)
{
    const ty_pattern *pattern = &bump->normal->pattern;
    ty_triple p = ty_emit_warps(c, pattern, ty_emit_start(c, NULL)), three;
    ty_ssa_value samples[TY_COUNT(tetrahedron)];
    bump->kind = pattern->kind == TY_PATTERN_BUMP_MAP ? HEIGHTS
                 : emit_tilt(c, pattern, p, &three)   ? TILT
                                                      : SAMPLES;
    if (bump->kind == HEIGHTS)
        ty_emit_picture(c, pattern, p, three.at);
    for (size_t i = 0; i < TY_COUNT(samples) && bump->kind == SAMPLES; i++)
        samples[i] = ty_emit_pattern(c, pattern,
                                     moved(c, p, ty_scale(tetrahedron[i], bump->normal->accuracy)));
    bump->field = bump->kind == SAMPLES ? ty_builder_link(c, samples, TY_COUNT(samples))
                                        : ty_builder_link(c, three.at, 3);
}

static void compile_facets(ty_compiler *c, ty_bump *bump)
{
    const ty_pattern *pattern = &bump->normal->pattern;
    ty_triple p = ty_emit_start(c, NULL);
    bump->kind = pattern->facets.coords != 0 ? FACETS : SNAPPED;
    p = bump->kind == FACETS ? ty_emit_warps(c, pattern, p) : p;
    p = scaled(c, p, number(c, 1 / ty_max(pattern->facets.size, FINEST_FACETS)));
    p = ty_emit_nearest_point(c, pattern->facets.metric, p);
    p = bump->kind == FACETS ? ty_emit_turbulence(c, NULL, p) : p;
    bump->field = ty_builder_link(c, p.at, 3);
}

static const ty_bump *compile(ty_compiler *c, const ty_normal *normal, int depth, size_t *parts)
{
    if (depth > MOST_NESTED || ++*parts > MOST_PARTS)
        ty_fail(c->arena->errors, TY_NOWHERE, "a normal has too many normals nested in it");
    ty_bump *bump = TY_NEW(c->arena, ty_bump);
    *bump = (ty_bump){.normal = normal, .frame = ty_warps_frame(normal->pattern.warps)};
    if (normal->pattern.kind == TY_PATTERN_PLAIN)
        return bump;
    if (normal->map && normal->map->kind == TY_MAP_NORMAL) {
        bump->kind = SELECTOR;
        bump->field = ty_field_of_selector(c, &normal->pattern, NULL);
        bump->entries = TY_NEW_ARRAY(c->arena, const ty_bump *, normal->map->count);
        for (size_t i = 0; i < normal->map->count; i++) {
            bump->entries[i] = compile(c, normal->map->entries[i].normal, depth + 1, parts);
            bump->reads_uv |= bump->entries[i]->reads_uv;
        }
    } else if (normal->pattern.kind == TY_PATTERN_FACETS) {
        compile_facets(c, bump);
    } else {
        compile_leaf(c, bump);
    }
    bump->reads_uv |= ty_field_reads_uv(bump->field);
    return bump;
}

const ty_bump *ty_bump_compile(ty_compiler *compiler, const ty_normal *normal)
{
    return compile(compiler, normal, 0, &(size_t){0});
}

bool ty_bump_reads_uv(const ty_bump *bump)
{
    return bump->reads_uv;
}

/* Between two entries of a slope_map runs a Hermite curve. */
static double height_at(const ty_map *map, double value)
{
    if (!map || map->kind != TY_MAP_SLOPE)
        return value;
    ty_blend blend = ty_map_find(map, value);
    const ty_map_entry *a = &map->entries[blend.first], *b = &map->entries[blend.second];
    double t = blend.weight;
    return ty_lerp(a->height, b->height, t * t * (3 - 2 * t)) +
           t * (1 - t) * (a->slope * (1 - t) - b->slope * t);
}

static ty_vec3 tilt_by_samples(const ty_normal *normal, const double *samples, ty_vec3 n)
{
    double factor = -0.1 * normal->amount / normal->accuracy;
    for (size_t i = 0; i < TY_COUNT(tetrahedron); i++)
        n = ty_step(n, tetrahedron[i], factor * height_at(normal->map, samples[i]));
    return n;
}

static ty_vec3 tilt_by_heights(double amount, const double *heights, ty_vec3 n)
{
    ty_vec3 tilt = ty_unit(ty_vec(amount * (heights[1] - heights[2]) / 2, 1,
                                  amount * (heights[0] - (heights[1] + heights[2]) / 2)));
    ty_vec3 tangent = ty_cross(n, ty_vec(0, 1, 0));
    bool upright = ty_length(tangent) <= TY_PATTERN_NUDGE * ty_length(n);
    tangent = upright ? ty_vec(1, 0, 0) : ty_unit(tangent);
    return ty_step(ty_step(ty_scale(tangent, tilt.x), n, tilt.y), ty_unit(ty_cross(n, tangent)),
                   tilt.z);
}

static ty_vec3 perturb(const ty_bump *bump, const ty_eval_point *at, ty_vec3 n);

static ty_vec3 blend_entries(const ty_bump *bump, ty_eval_point at, const double *selected,
                             ty_vec3 n)
{
    const ty_map *map = bump->normal->map;
    at.point = ty_vec(selected[1], selected[2], selected[3]);
    if (bump->normal->pattern.kind == TY_PATTERN_AVERAGE) {
        ty_vec3 sum = {0};
        double total = 0;
        for (size_t i = 0; i < map->count; i++) {
            sum = ty_step(sum, perturb(bump->entries[i], &at, n), map->entries[i].position);
            total += map->entries[i].position;
        }
        return ty_scale(sum, 1 / total);
    }
    ty_blend blend = ty_map_find(map, selected[0]);
    ty_vec3 first = perturb(bump->entries[blend.first], &at, n);
    if (blend.first == blend.second)
        return first;
    return ty_step(ty_scale(first, 1 - blend.weight), perturb(bump->entries[blend.second], &at, n),
                   blend.weight);
}

static ty_vec3 settled(const ty_bump *bump, ty_vec3 n)
{
    return bump->normal->no_bump_scale ? n : ty_unit(n);
}

/* `n` is in the space that the normal was written in, and so is the result. */
static ty_vec3 perturb(const ty_bump *bump, const ty_eval_point *at, ty_vec3 n)
{
    if (bump->kind == FLAT)
        return n;
    double channels[TY_MOST_CHANNELS];
    n = settled(bump, ty_matrix_normal(&bump->frame.forward, n));
    ty_field_sample(bump->field, bump->kind == SNAPPED ? &(ty_eval_point){.point = ty_unit(n)} : at,
                    channels);
    ty_vec3 vector = ty_vec(channels[0], channels[1], channels[2]);
    switch (bump->kind) {
    case FLAT: break;
    case TILT: n = ty_step(n, vector, bump->normal->amount); break;
    case SAMPLES: n = tilt_by_samples(bump->normal, channels, n); break;
    case HEIGHTS: n = tilt_by_heights(bump->normal->amount, channels, n); break;
    case SNAPPED: n = vector; break;
    case FACETS:
        n = ty_step(n, ty_step(vector, n, -ty_dot(vector, n)), bump->normal->pattern.facets.coords);
        break;
    case SELECTOR: n = blend_entries(bump, *at, channels, n); break;
    }
    return settled(bump, ty_matrix_normal(&bump->frame.inverse, n));
}

ty_vec3 ty_bump_perturb(const ty_bump *bump, const ty_eval_point *at, const ty_transform *frame)
{
    if (bump->normal->pattern.kind == TY_PATTERN_UV_MAPPING)
        frame = NULL; /* Such a normal is not turned with its texture or object. */
    ty_vec3 n = frame ? ty_matrix_normal(&frame->forward, at->normal) : at->normal;
    n = perturb(bump, at, n);
    n = ty_unit(frame ? ty_matrix_normal(&frame->inverse, n) : n);
    return ty_dot(n, n) > 0 ? n : at->normal;
}
