/* The operators on floats, vectors and colours. Each leaves its result in its first operand. */
#ifndef TY_PARSER_NUMBER_H
#define TY_PARSER_NUMBER_H

#include "lexer/keywords.h"
#include "parser/state.h"

/* The language's own tolerance, for equality and truth. It is absolute, as in POV-Ray. */
#define TY_LANGUAGE_EPSILON 1e-10

typedef enum ty_operator {
    TY_PLUS,
    TY_MINUS,
    TY_TIMES,
    TY_OVER,
    TY_AND,
    TY_OR,
    TY_BELOW,
    TY_AT_MOST,
    TY_EQUAL,
    TY_UNEQUAL,
    TY_AT_LEAST,
    TY_ABOVE
} ty_operator;

static inline ty_number ty_float(double value)
{
    return (ty_number){.at = {value}, .width = 1};
}

static inline ty_number ty_point(ty_vec3 point)
{
    return (ty_number){.at = {point.x, point.y, point.z}, .width = 3};
}

static inline bool ty_is_true(double value)
{
    return fabs(value) > TY_LANGUAGE_EPSILON;
}

int ty_to_integer(ty_parser *p, double value, ty_place place);

void ty_operate_widely(ty_parser *p, ty_number *a, ty_operator op, const ty_number *b,
                       ty_place place);

static inline void ty_operate(ty_parser *p, ty_number *a, ty_operator op, const ty_number *b,
                              ty_place place)
{
    bool floats = a->width == 1 && b->width == 1;
    if (floats && op == TY_PLUS)
        a->at[0] += b->at[0];
    else if (floats && op == TY_MINUS)
        a->at[0] -= b->at[0];
    else if (floats && op == TY_TIMES)
        a->at[0] *= b->at[0];
    else
        ty_operate_widely(p, a, op, b, place);
}

void ty_number_negate(ty_number *a);
void ty_number_not(ty_number *a);

/* Adds a component to a vector that is being written. */
void ty_number_append(ty_parser *p, ty_number *a, const ty_number *component, ty_place place);

static inline bool ty_is_axis(ty_word word)
{
    return word == TY_WORD_x || word == TY_WORD_y || word == TY_WORD_z || word == TY_WORD_t ||
           word == TY_WORD_u || word == TY_WORD_v;
}

/* The vector that x, y, z, t, u or v stands for. */
ty_number ty_axis(ty_word word);

/* `index` may be TY_COMPONENT_GREY. */
double ty_component(ty_parser *p, const ty_number *a, int index, ty_place place);

/* Applies `color`, `rgb` or one of its kin. */
void ty_color_prefix(ty_number *a, ty_word prefix);

/* Makes `a` a colour, and replaces one channel. */
void ty_color_set(ty_number *a, int channel, double value);

/* Makes it what an identifier keeps: a colour has single precision. */
static inline void ty_number_store(ty_number *a)
{
    a->fills_z = a->scaled = false;
    for (int i = 0; a->width == TY_COLOR_WIDTH && i < TY_COLOR_WIDTH; i++) {
        volatile float rounded = (float)a->at[i]; /* GCC 12 can vectorise the rounding away. */
        a->at[i] = rounded;
    }
}

#endif
