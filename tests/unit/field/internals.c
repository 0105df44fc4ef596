/* The functions of functions.inc. */
#include "support.h"

static const double arguments[] = {0.31, -0.42, 0.56, 1.25, 1.3, 2.7, 0.4,
                                   1.1,  2.2,   30,   3,    0.5, 0.7};

/* What POV-Ray 3.7.0.10 prints for each function, given as many of the arguments as it takes. */
static const struct {
    int number;
    double value;
} printed[] = {{0, 0.1577553964},
               {1, -0.5372192417},
               {2, -0.2440308312},
               {3, -0.06214867537},
               {4, -6.752452962},
               {5, -0.7090117625},
               {6, -0.03295626797},
               {7, -1.313008787},
               {8, -10},
               {9, -0.106646496},
               {10, -0.7534521012},
               {11, 0.5626712},
               {12, 0.57015125},
               {13, -0.0046041125},
               {14, -0.1828014125},
               {15, -1.330134321},
               {16, -10},
               {17, 1.653607042},
               {18, 0.00610537682},
               {19, -2.931334082},
               {20, 0.582275},
               {21, -1.413693018},
               {22, -0.6049386718},
               {23, 0.08095390989},
               {24, -1.409921880},
               {25, -1.65992188},
               {26, -1.560215639},
               {27, 0.5187306696},
               {28, 0.05846787517},
               {29, 0.6054958073},
               {30, 10},
               {31, -10},
               {32, -0.6747324781},
               {33, -2.008296161},
               {34, -6.176715656},
               {35, -5.127075098},
               {36, -0.5627363625},
               {37, -0.1849550475},
               {38, -0.5039190125},
               {39, 2.437033865},
               {40, 0.9139465733},
               {41, -0.16916605},
               {42, -1.89091},
               {43, -0.0046041125},
               {44, 2.982907487},
               {45, -1.037125},
               {46, -10},
               {47, 2.151496695},
               {48, -0.5592535875},
               {49, 0.5868052625},
               {50, -1.106160473},
               {51, -0.5447953358},
               {52, 0.4575133286},
               {53, 1.198133478},
               {54, -0.6594752125},
               {55, -0.4136128125},
               {56, 10},
               {57, 0.7655716818},
               {58, 0.2787598132},
               {59, 0.1431292379},
               {60, 0.1837702509},
               {61, -0.4844283182},
               {62, 0.9820234129},
               {63, -0.4773552276},
               {64, -0.6094205384},
               {65, -0.03687005},
               {66, -1.4329308},
               {67, -6.238657615},
               {68, 0.1159710648},
               {69, 0.5055810549},
               {70, -0.5594564838},
               {71, -10},
               {72, -8.8448173},
               {73, -0.284765},
               {74, 2.5225925},
               {75, 4.406401811},
               {76, 0.5147242329},
               {78, 0.4983468009}};

static void internal_functions_have_the_values_of_povray(void **state)
{
    (void)state;
    for (size_t i = 0; i < TY_COUNT(printed); i++) {
        double value = 0;
        ty_function_call(ty_function_of_internal(&arena, printed[i].number), arguments, 2, &value);
        assert_near(value, printed[i].value, 1e-8 * fabs(printed[i].value));
    }
}

static void every_evaluator_agrees_on_every_internal_function(void **state)
{
    (void)state;
    for (size_t i = 0; i < TY_COUNT(printed); i++) {
        const ty_function *function = ty_function_of_internal(&arena, printed[i].number);
        term terms[TY_COUNT(arguments)] = {X, Y, Z};
        for (size_t j = 3; j < TY_COUNT(arguments); j++)
            terms[j] = constant(arguments[j]);
        term call =
            ty_expression_call(&arena, function, terms, (size_t)function->parameter_count, 0);
        const ty_field *field = ty_field_of_function(new_compiler(), function_of(call), NULL);
        assert_near(ty_field_value(field, ty_vec(arguments[0], arguments[1], arguments[2])),
                    printed[i].value, 1e-8 * fabs(printed[i].value));
        check_field(ty_arena_format(&arena, "internal(%d)", printed[i].number), field,
                    cube_at(ty_vec(0, 0, 0), 1), 1e-4);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIELD_TEST(internal_functions_have_the_values_of_povray),
        FIELD_TEST(every_evaluator_agrees_on_every_internal_function),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
