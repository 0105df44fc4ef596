/* What the tests of fields share. */
#ifndef TESTS_UNIT_FIELD_SUPPORT_H
#define TESTS_UNIT_FIELD_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "base/random.h"
#include "field/tape/kernels.h"

static ty_error_context errors;
static ty_arena arena = {.errors = &errors};

static inline int free_arena(void **state)
{
    (void)state;
    ty_arena_free(&arena);
    return 0;
}

#define FIELD_TEST(name) cmocka_unit_test_teardown(name, free_arena)

static inline ty_compiler *new_compiler(void)
{
    return ty_compiler_create(&arena, (ty_field_settings){2, 10, ty_simd_best()});
}

static inline const ty_field *field_of_densities(const ty_pigment *const *factors, size_t count)
{
    return ty_field_of_medium(new_compiler(), &(ty_density){.factors = factors, .count = count});
}

static inline void assert_near(double actual, double expected, double tolerance)
{
    if (!(fabs(actual - expected) <= tolerance))
        fail_msg("%.12g is not within %g of %.12g", actual, tolerance, expected);
}

typedef const ty_expression *term;

static inline term constant(double value)
{
    return ty_expression_constant(&arena, value);
}

static inline term variable(int index)
{
    return ty_expression_variable(&arena, index);
}

#define X variable(0)
#define Y variable(1)
#define Z variable(2)
#define OF(op, a) ty_expression_unary(&arena, TY_OP_##op, a)
#define OP(a, op, b) ty_expression_binary(&arena, TY_OP_##op, a, b)
#define TERMS(...) (term[]){__VA_ARGS__}, TY_COUNT(((term[]){__VA_ARGS__}))
#define INTERNAL(number, ...) \
    ty_expression_call(&arena, ty_function_of_internal(&arena, number), TERMS(__VA_ARGS__), 0)

static inline const ty_function *function_of(term body)
{
    return ty_function_of_expression(&arena, body, 3);
}

static inline ty_pigment *pigment_of(ty_pattern_kind kind)
{
    ty_pigment pigment = ty_pigment_plain((ty_color){0});
    ty_pattern_choose(&pigment.pattern, kind);
    return TY_CLONE(&arena, &pigment);
}

static inline ty_pigment *function_pigment(term body)
{
    ty_pigment *pigment = pigment_of(TY_PATTERN_FUNCTION);
    pigment->pattern.function = function_of(body);
    return pigment;
}

static inline ty_pigment *transformed(ty_pigment *pigment, ty_transform by)
{
    pigment->pattern.warps = ty_warps_transform(&arena, pigment->pattern.warps, &by);
    return pigment;
}

static inline const ty_map *map_of(ty_map_kind kind, const ty_map_entry *entries, size_t count)
{
    ty_map map = {kind, count, .entries = ty_arena_copy(&arena, entries, count, sizeof *entries)};
    return TY_CLONE(&arena, &map);
}

static inline ty_box cube_at(ty_vec3 centre, double radius)
{
    ty_vec3 half = ty_vec(radius, radius, radius);
    return (ty_box){ty_sub(centre, half), ty_add(centre, half)};
}

enum { MOST_SAMPLES = 72 };

/* A batch, and its results. */
typedef struct samples {
    size_t count;
    double at[3][MOST_SAMPLES];
    float values[TY_MOST_CHANNELS][MOST_SAMPLES];
} samples;

static inline void set_sample(samples *batch, size_t i, ty_vec3 point)
{
    for (int axis = 0; axis < 3; axis++)
        batch->at[axis][i] = point.at[axis];
}

static inline ty_eval_point sample_eval_point(const samples *batch, size_t i)
{
    return (ty_eval_point){.point = ty_vec(batch->at[0][i], batch->at[1][i], batch->at[2][i])};
}

static inline void run_batch(const ty_field *field, samples *batch)
{
    float *channels[TY_MOST_CHANNELS];
    for (int i = 0; i < TY_MOST_CHANNELS; i++)
        channels[i] = batch->values[i];
    ty_field_batch(field,
                   &(ty_points){batch->at[0], batch->at[1], batch->at[2], .count = batch->count},
                   channels);
}

static inline bool is_same(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

/* NaN passes, as bounds leave it out. */
static inline void assert_bounded(const char *name, ty_range range, double exact, float batched)
{
    if (exact < range.low || exact > range.high || batched < (float)range.low ||
        batched > (float)range.high)
        fail_msg("%s: %.17g or %.9g is outside [%.17g, %.17g]", name, exact, batched, range.low,
                 range.high);
}

/* The batch holds the field's own results. */
static inline void assert_same_bits(const char *name, const ty_field *field, const samples *batch)
{
    ty_field twin = *field;
    samples again = *batch;
    for (ty_simd simd = 0; simd < TY_SIMD_COUNT; simd++) {
        if (!ty_simd_available(simd))
            continue;
        twin.kernels = TY_PICK_KERNELS(ty_field_kernels, simd);
        run_batch(&twin, &again);
        for (size_t i = 0; i < batch->count; i++) {
            double own[TY_MOST_CHANNELS], other[TY_MOST_CHANNELS];
            ty_eval_point at = sample_eval_point(batch, i);
            ty_field_sample(field, &at, own);
            ty_field_sample(&twin, &at, other);
            for (int j = 0; j < field->channels; j++)
                if (!is_same(batch->values[j][i], again.values[j][i]) || !is_same(own[j], other[j]))
                    fail_msg("%s: %s gives other bits", name, ty_simd_name(simd));
        }
    }
}

/* Returns how many of the batch's points have a fast value that is far from the exact one. */
static inline int check_samples(const char *name, const ty_field *field, samples *batch,
                                const ty_range *ranges, double tolerance)
{
    int misses = 0;
    run_batch(field, batch);
    assert_same_bits(name, field, batch);
    for (size_t i = 0; i < batch->count; i++) {
        double exact[TY_MOST_CHANNELS], fast[TY_MOST_CHANNELS], worst = 0;
        ty_eval_point at = sample_eval_point(batch, i);
        ty_field_exact(field, &at, exact);
        ty_field_sample(field, &at, fast);
        for (int j = 0; j < ty_field_channels(field); j++) {
            assert_bounded(name, ranges[j], exact[j], batch->values[j][i]);
            assert_bounded(name, ranges[j], fast[j], batch->values[j][i]);
            assert_int_equal(isnan(exact[j]) != 0, isnan(batch->values[j][i]) != 0);
            double error = fabs(fast[j] - exact[j]) + fabs(batch->values[j][i] - exact[j]);
            worst = ty_max(error / (1 + fabs(exact[j])), worst);
        }
        misses += worst > tolerance;
    }
    return misses;
}

/* Holds every evaluator against the exact one, in boxes and on rays of all sizes about `region`.
 * One point in 500 may differ, since rounding can put it on the other side of a jump. */
static inline void check_field(const char *name, const ty_field *field, ty_box region,
                               double tolerance)
{
    ty_rng rng = ty_rng_seed(7);
    size_t misses = 0, total = 0;
    for (size_t trial = 0; trial < 48; trial++) {
        double size = exp2(ty_rng_between(&rng, -9, 1));
        ty_ray ray = {ty_rng_point(&rng, region), ty_rng_direction(&rng)};
        ty_box box = trial == 0 ? region : cube_at(ray.origin, size);
        samples batch = {.count = trial % 16 == 0 ? MOST_SAMPLES : 8 + trial % 3 * 8};
        for (size_t i = 0; i < batch.count; i++)
            set_sample(&batch, i,
                       trial % 2 ? ty_ray_at(&ray, size * ty_rng_unit(&rng))
                                 : ty_rng_point(&rng, box));
        ty_range ranges[TY_MOST_CHANNELS];
        if (trial % 2)
            ty_field_bound_ray(field, &ray, (ty_range){0, size}, ranges);
        else
            ty_field_bound(field, trial == 0 ? ty_box_everything() : box, ranges);
        misses += (size_t)check_samples(name, field, &batch, ranges, tolerance);
        total += batch.count;
    }
    if (misses * 500 > total)
        fail_msg("%s: %zu of %zu fast values are wrong", name, misses, total);
}

#endif
