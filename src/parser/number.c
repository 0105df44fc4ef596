#include "parser/number.h"

#include <limits.h>

#include "field/expression.h"
#include "parser/messages.h"

/* A component as a wider operand sees it. */
static double widened(const ty_number *a, int i)
{
    return a->width == 1 ? a->at[0] : i < a->width ? a->at[i] : 0;
}

/* The first `filled` components are widened, and the rest are the number's own or zero. */
static ty_number widen(const ty_number *a, int filled, int width)
{
    ty_number wide = {.width = width};
    for (int i = 0; i < filled || i < a->width; i++)
        wide.at[i] = widened(a, i);
    return wide;
}

static _Noreturn void too_wide(ty_parser *p, const ty_number *number, const char *wanted,
                               ty_place place)
{
    if (number->width == TY_COLOR_WIDTH)
        ty_fail(p->errors, place, "expected %s, found a colour", wanted);
    ty_fail(p->errors, place, "expected %s, found a vector of %d components", wanted,
            number->width);
}

double ty_to_float(ty_parser *p, const ty_number *number, ty_place place)
{
    if (number->width != 1)
        too_wide(p, number, "a float", place);
    return number->at[0];
}

int ty_to_integer(ty_parser *p, double value, ty_place place)
{
    if (!(fabs(value) <= INT_MAX))
        ty_fail(p->errors, place, "expected a whole number of at most %d, found %g", INT_MAX,
                value);
    return (int)value;
}

ty_vec3 ty_to_vector(ty_parser *p, const ty_number *number, ty_place place)
{
    if (number->width > 3)
        too_wide(p, number, "a vector of 3 components", place);
    return ty_vec(widened(number, 0), widened(number, 1),
                  number->fills_z ? number->at[2] : widened(number, 2));
}

ty_number ty_to_width(ty_parser *p, const ty_number *number, int width, ty_place place)
{
    if (number->width > width)
        too_wide(p, number, ty_arena_format(p->persistent, "at most %d components", width), place);
    return widen(number, width, width);
}

ty_color ty_to_color(const ty_number *number)
{
    ty_color color;
    for (int i = 0; i < TY_COLOR_WIDTH; i++)
        color.at[i] = (float)widened(number, i);
    return color;
}

static inline double apply(ty_parser *p, double a, ty_operator op, double b, ty_place place)
{
    switch (op) {
    case TY_PLUS: return a + b;
    case TY_MINUS: return a - b;
    case TY_TIMES: return a * b;
    case TY_OVER:
        if (b != 0)
            return a / b;
        ty_warn_once(p, place, "division by zero");
        return INFINITY;
    case TY_AND: return ty_is_true(a) && ty_is_true(b);
    case TY_OR: return ty_is_true(a) || ty_is_true(b);
    case TY_BELOW: return a < b;
    case TY_AT_MOST: return a <= b || !ty_is_true(a - b);
    case TY_EQUAL: return !ty_is_true(a - b);
    case TY_UNEQUAL: return ty_is_true(a - b);
    case TY_AT_LEAST: return a >= b || !ty_is_true(a - b);
    case TY_ABOVE: return a > b;
    }
    return 0;
}

void ty_operate_widely(ty_parser *p, ty_number *a, ty_operator op, const ty_number *b,
                       ty_place place)
{
    int width = a->width > b->width ? a->width : b->width;
    int reach = b->scaled && a->width > 1 ? a->width + a->fills_z : width;
    a->scaled = (op == TY_TIMES || op == TY_OVER) && (a->scaled || (a->width == 1 && width > 1));
    a->fills_z = width == 2 && (a->width == 1 || a->fills_z) && op != TY_OVER;
    if (a->fills_z)
        a->at[2] = apply(p, a->at[a->width == 1 ? 0 : 2], op, widened(b, 2), place);
    /* Downwards, since a float's one component serves for all. */
    for (int i = width - 1; i >= 0; i--)
        a->at[i] = apply(p, widened(a, i), op, i < reach ? widened(b, i) : 0, place);
    a->width = width;
}

void ty_number_negate(ty_number *a)
{
    for (int i = 0; i < a->width + a->fills_z; i++)
        a->at[i] = -a->at[i];
}

void ty_number_not(ty_number *a)
{
    for (int i = 0; i < a->width + a->fills_z; i++)
        a->at[i] = !ty_is_true(a->at[i]);
}

void ty_number_append(ty_parser *p, ty_number *a, const ty_number *component, ty_place place)
{
    if (a->width == TY_COLOR_WIDTH)
        ty_fail(p->errors, place, "a vector has at most %d components", TY_COLOR_WIDTH);
    a->at[a->width++] = ty_to_float(p, component, place);
}

ty_number ty_axis(ty_word word)
{
    switch (word) {
    case TY_WORD_x: return ty_point(ty_vec(1, 0, 0));
    case TY_WORD_y: return ty_point(ty_vec(0, 1, 0));
    case TY_WORD_z: return ty_point(ty_vec(0, 0, 1));
    case TY_WORD_u: return (ty_number){.at = {1, 0}, .width = 2};
    case TY_WORD_v: return (ty_number){.at = {0, 1}, .width = 2};
    default: return (ty_number){.at = {0, 0, 0, 1}, .width = 4};
    }
}

double ty_component(ty_parser *p, const ty_number *a, int index, ty_place place)
{
    if (index == TY_COMPONENT_GREY)
        return 0.297 * widened(a, 0) + 0.589 * widened(a, 1) + 0.114 * widened(a, 2);
    if (index >= a->width)
        ty_fail(p->errors, place, "component %d is asked of a value that has only %d", index + 1,
                a->width);
    return a->at[index];
}

static double decode_srgb(double value)
{
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

void ty_color_prefix(ty_number *a, ty_word prefix)
{
    bool three = prefix == TY_WORD_rgb || prefix == TY_WORD_srgb;
    bool filter = prefix == TY_WORD_rgbf || prefix == TY_WORD_srgbf;
    bool transmit = prefix == TY_WORD_rgbt || prefix == TY_WORD_srgbt;
    *a = widen(a, three ? 3 : filter || transmit ? 4 : TY_COLOR_WIDTH, TY_COLOR_WIDTH);
    if (transmit) {
        a->at[4] = a->at[3];
        a->at[3] = 0;
    }
    if (ty_word_spelling(prefix)[0] == 's')
        for (int i = 0; i < 3; i++)
            a->at[i] = decode_srgb(a->at[i]);
}

void ty_color_set(ty_number *a, int channel, double value)
{
    ty_color_prefix(a, TY_WORD_color);
    a->at[channel] = value;
}
