/* Operations, user functions and splines. */
#include "support.h"

#include "field/bounds.h"

static size_t index_at(double fraction, size_t count)
{
    return (size_t)(fraction * (double)count);
}

static double random_number(ty_rng *rng)
{
    static const double special[] = {0,   -0.0,      1,     -1,   2,        -2,       3,
                                     0.5, TY_PI / 2, 1e-30, 1e30, INFINITY, -INFINITY};
    double kind = ty_rng_unit(rng), pick = ty_rng_unit(rng);
    if (kind < 0.3)
        return special[index_at(pick, TY_COUNT(special))];
    return (2 * pick - 1) * (kind < 0.6 ? 1 : kind < 0.9 ? 10 : 2000);
}

static ty_bounds random_bounds(ty_rng *rng)
{
    double a = random_number(rng), kind = ty_rng_unit(rng);
    double b = kind < 0.2 ? a : kind < 0.6 ? a + ty_rng_unit(rng) : random_number(rng);
    return (ty_bounds){ty_min(a, b), ty_max(a, b), ty_rng_unit(rng) < 0.1};
}

static double random_member(ty_rng *rng, ty_bounds bounds)
{
    double kind = ty_rng_unit(rng), inner = ty_rng_between(rng, bounds.low, bounds.high);
    if (bounds.nan && kind < 0.3)
        return NAN;
    return ty_clamp(kind < 0.5 ? random_number(rng) : inner, bounds.low, bounds.high);
}

static void bounds_hold_every_result_of_every_operation(void **state)
{
    (void)state;
    ty_rng rng = ty_rng_seed(1);
    for (ty_op op = 0; op < TY_OP_COUNT; op++)
        for (int trial = 0; trial < 20000; trial++) {
            ty_bounds in[3];
            double at[3];
            for (int i = 0; i < 3; i++) {
                in[i] = random_bounds(&rng);
                at[i] = random_member(&rng, in[i]);
            }
            ty_bounds out = ty_op_bound(op, in[0], in[1], in[2]);
            double value = ty_op_value(op, at[0], at[1], at[2]);
            if (!(out.low <= out.high) ||
                (isnan(value) ? !out.nan : value < out.low || value > out.high))
                fail_msg(
                    "operation %d of %g in [%g, %g] and %g in [%g, %g] is %g, outside [%g, %g]", op,
                    at[0], in[0].low, in[0].high, at[1], in[1].low, in[1].high, value, out.low,
                    out.high);
        }
}

static term operation(ty_op op, term a, term b, term c)
{
    if (op == TY_OP_SELECT)
        return ty_expression_builtin(&arena, "select", TERMS(a, b, c));
    return ty_op_operands(op) == 1 ? ty_expression_unary(&arena, op, a)
                                   : ty_expression_binary(&arena, op, a, b);
}

static void check_function(const char *name, term body, double tolerance)
{
    const ty_function *function = function_of(body);
    ty_rng rng = ty_rng_seed(2);

    const ty_field *field = ty_field_of_function(new_compiler(), function, NULL);
    check_field(name, field, cube_at(ty_vec(0, 0, 0), 3), tolerance);
    for (int trial = 0; trial < 20; trial++) { /* Simplified, against as written. */
        ty_vec3 point = ty_rng_point(&rng, cube_at(ty_vec(0, 0, 0), 3));
        double written = 0;
        ty_function_call(function, point.at, 2, &written);
        if (isfinite(written))
            assert_near(ty_field_value(field, point), written, 1e-9 * (1 + fabs(written)));
    }
}

static void every_evaluator_agrees_on_every_operation(void **state)
{
    (void)state;
    for (ty_op op = 0; op < TY_OP_COUNT; op++) {
        const char *name = ty_arena_format(&arena, "operation %d", op);
        check_function(name, operation(op, X, Y, Z), 1e-7);
        check_function(name, operation(op, OF(FLOOR, X), OF(FLOOR, Y), Z), 1e-7);
        check_function(name, operation(op, OF(SQRT, X), constant(-2.5), X), 1e-7);
        check_function(name, operation(op, constant(0.7), OF(LN, Y), Y), 1e-7);
    }
    for (int halves = -8; halves <= 8; halves++)
        check_function("power", OP(X, POW, constant(halves / 2.0)), 1e-7);
}

static term random_term(ty_rng *rng, int depth)
{
    static const ty_op ops[] = {TY_OP_ADD, TY_OP_ADD, TY_OP_SUBTRACT, TY_OP_MULTIPLY,
                                TY_OP_MIN, TY_OP_MAX, TY_OP_SELECT,   TY_OP_NEGATE,
                                TY_OP_ABS, TY_OP_SIN, TY_OP_ATAN};
    double kind = ty_rng_unit(rng);
    if (depth == 0)
        return kind < 0.75 ? variable((int)(4 * kind)) : constant(ty_rng_between(rng, -2, 2));
    term operands[3];
    for (int i = 0; i < 3; i++)
        operands[i] = random_term(rng, i == 0 ? depth - 1 : (int)(ty_rng_unit(rng) * depth));
    return operation(ops[index_at(kind, TY_COUNT(ops))], operands[0], operands[1], operands[2]);
}

static void random_functions_survive_compiling(void **state)
{
    (void)state;
    ty_rng rng = ty_rng_seed(3);
    for (int trial = 0; trial < 60; trial++)
        check_function("random function", random_term(&rng, 7), 1e-6);
}

static term sum(int counter, term first, term last, term each)
{
    return ty_expression_series(&arena, TY_OP_ADD, counter, first, last, each);
}

static void sums_run_to_limits_that_vary(void **state)
{
    (void)state;
    term i = variable(3), j = variable(4);
    term nested =
        sum(3, constant(1), X, sum(4, constant(1), i, OP(OP(i, MULTIPLY, j), MULTIPLY, Y)));
    double result = 0;
    ty_function_call(function_of(nested), (double[]){3.5, 2, 0}, 2, &result);
    assert_near(result, 50, 0);
    check_function("nested sums", nested, 1e-6);
    check_function("product", ty_expression_series(&arena, TY_OP_MULTIPLY, 3, Y, Z, OP(i, ADD, X)),
                   1e-6);
    ty_function_call(function_of(sum(3, constant(1), constant(1e5), i)), (double[3]){0}, 2,
                     &result);
    assert_near(result, 5000050000, 0);
    ty_function_call(function_of(sum(3, X, Y, constant(1))), (double[3]){0x1p53 - 9, 0x1p53 - 1}, 2,
                     &result);
    assert_near(result, 9, 0);
}

/* A bound of 0 would let the renderer skip the sum, and never find that it is too long. */
static void sums_past_the_limits_are_unbounded(void **state)
{
    (void)state;
    const term sums[] = {sum(3, constant(1), constant(1e13), constant(1)),
                         sum(3, constant(1), OP(X, MULTIPLY, constant(1e13)), Y),
                         sum(3, constant(1e17), constant(1e17), constant(1))};
    for (size_t i = 0; i < TY_COUNT(sums); i++) {
        ty_range range;
        ty_field_bound(ty_field_of_function(new_compiler(), function_of(sums[i]), NULL),
                       (ty_box){ty_vec(1, 1, 1), ty_vec(2, 2, 2)}, &range);
        assert_true(range.high == INFINITY);
    }
}

static void multifractals_take_parameters_that_vary(void **state)
{
    (void)state;
    term octaves = OP(OF(ABS, Z), ADD, constant(1.5)), half = constant(0.5), two = constant(2);
    check_function("f_ridged_mf", INTERNAL(59, X, Y, Z, half, two, octaves, half, two, two), 1e-4);
    check_function("f_hetero_mf",
                   INTERNAL(29, X, Y, Z, half, two, constant(3.5), half, constant(1), X), 1e-4);
    check_function("f_ridge", INTERNAL(58, X, Y, Z, two, octaves, half, half, half, constant(3)),
                   1e-4);
}

static void declare_a_doubling_chain(void *context)
{
    (void)context;
    const ty_function *function = function_of(OF(SIN, X));
    for (int i = 0; i < 64; i++)
        function =
            function_of(OP(ty_expression_call(&arena, function, TERMS(OF(SIN, X), Y, Z), 0), ADD,
                           ty_expression_call(&arena, function, TERMS(OF(COS, X), Y, Z), 0)));
}

static void declare_a_deep_tree(void *depth)
{
    term body = X;
    for (int i = 0; i < *(int *)depth; i++)
        body = OP(body, ADD, Y);
    function_of(body);
}

static void oversized_functions_are_refused(void **state)
{
    (void)state;
    assert_true(ty_protect(&errors, declare_a_deep_tree, &(int){9000}));
    assert_false(ty_protect(&errors, declare_a_deep_tree, &(int){100000}));
    assert_non_null(strstr(errors.reason, "too deeply nested"));
    assert_false(ty_protect(&errors, declare_a_doubling_chain, NULL));
    assert_non_null(strstr(errors.reason, "too large"));
}

static const ty_spline *spline_of(ty_spline_kind kind)
{
    static const ty_spline_entry entries[] = {{2, {9}},  {-2, {4}}, {0, {0}},
                                              {-1, {1}}, {2, {4}},  {3, {9}}};
    return ty_spline_create(&arena, kind, 2, entries, TY_COUNT(entries));
}

static void splines_follow_their_formulas(void **state)
{
    (void)state;
    const ty_spline *parabola = spline_of(TY_SPLINE_LINEAR);
    assert_int_equal(parabola->count, 5);
    assert_near(ty_spline_value(parabola, TY_SPLINE_LINEAR, 0, 0.5), 1, 1e-15);
    assert_near(ty_spline_value(parabola, TY_SPLINE_LINEAR, 0, 7), 9, 0);
    assert_near(ty_spline_value(parabola, TY_SPLINE_QUADRATIC, 0, -1.5), 2.25, 1e-15);
    assert_near(ty_spline_value(parabola, TY_SPLINE_QUADRATIC, 0, 0.5), 0.25, 1e-15);
    assert_near(ty_spline_value(parabola, TY_SPLINE_CUBIC, 0, 1), 2 + (0.5 - 3.5) / 4, 1e-15);
    assert_near(ty_spline_value(parabola, TY_SPLINE_CUBIC, 0, -5), 1, 0);
    const ty_spline *arch = ty_spline_create(&arena, TY_SPLINE_NATURAL, 2,
                                             (ty_spline_entry[]){{0, {0}}, {1, {1}}, {2, {0}}}, 3);
    assert_near(ty_spline_value(arch, TY_SPLINE_NATURAL, 0, 0.5), 0.6875, 1e-15);
    for (ty_spline_kind kind = TY_SPLINE_LINEAR; kind <= TY_SPLINE_NATURAL; kind++)
        check_function(
            "spline",
            ty_expression_call(&arena, ty_function_of_spline(&arena, spline_of(kind)), TERMS(X), 0),
            1e-7);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIELD_TEST(bounds_hold_every_result_of_every_operation),
        FIELD_TEST(every_evaluator_agrees_on_every_operation),
        FIELD_TEST(random_functions_survive_compiling),
        FIELD_TEST(sums_run_to_limits_that_vary),
        FIELD_TEST(sums_past_the_limits_are_unbounded),
        FIELD_TEST(multifractals_take_parameters_that_vary),
        FIELD_TEST(oversized_functions_are_refused),
        FIELD_TEST(splines_follow_their_formulas),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
