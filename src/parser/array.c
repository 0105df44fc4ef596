#include "parser/array.h"

#include <string.h>

#include "parser/number.h"
#include "parser/operand.h"

static void drop_array(ty_memory *memory, ty_counted *piece)
{
    const ty_array *array = (ty_array *)piece;
    for (uint32_t i = 0; i < array->count; i++)
        ty_value_release(memory, &array->elements[i]);
}

static ty_array *create(ty_parser *p, const ty_array *shape)
{
    size_t size = sizeof *shape + shape->count * sizeof *shape->elements;
    ty_array *array = ty_counted_create(p->in->memory, size, drop_array);
    array->dimensions = shape->dimensions;
    array->count = shape->count;
    memcpy(array->sizes, shape->sizes, sizeof array->sizes);
    return array;
}

ty_array *ty_array_unshare(ty_parser *p, ty_array *array)
{
    if (array->counted.uses == 1)
        return array;
    ty_array *copy = create(p, array);
    for (uint32_t i = 0; i < array->count; i++)
        copy->elements[i] = ty_value_share(&array->elements[i]);
    ty_release(p->in->memory, &array->counted);
    return copy;
}

/* Reads `[number]`, and forgives the rounding of a sum that should be whole. */
static double read_bracketed(ty_parser *p)
{
    ty_expect_symbol(p, '[');
    double number = trunc(ty_read_float(p, TY_STOP_AT_IDENTIFIERS) + TY_LANGUAGE_EPSILON);
    ty_expect_symbol(p, ']');
    return number;
}

static void read_size(ty_parser *p, ty_array *shape, ty_place place)
{
    double size = read_bracketed(p);
    if (shape->dimensions == TY_MOST_DIMENSIONS)
        ty_fail(p->errors, place, "an array has at most %d dimensions", TY_MOST_DIMENSIONS);
    if (!(size >= 1))
        ty_fail(p->errors, place, "an array's size must be at least 1, not %g", size);
    if (size * shape->count > TY_MOST_ARRAY_ELEMENTS)
        ty_fail(p->errors, place, "this array is too large: the limit is %d elements",
                TY_MOST_ARRAY_ELEMENTS);
    shape->sizes[shape->dimensions++] = (uint32_t)size;
    shape->count *= (uint32_t)size;
}

/* Reads one pair of braces into the elements from `next` on, and returns the one after them. */
static ty_value *read_initialiser(ty_parser *p, ty_array *array, int dimension, ty_value *next)
{
    uint32_t size = array->sizes[dimension];
    ty_expect_symbol(p, '{');
    for (uint32_t i = 0; i < size; i++) {
        if (ty_accept_symbol(p, '}'))
            ty_fail(p->errors, TY_NOWHERE, "the array needs %u values here, but has %u", size, i);
        if (dimension + 1 < array->dimensions)
            next = read_initialiser(p, array, dimension + 1, next);
        else
            ty_read_value(p, TY_STOP_AT_IDENTIFIERS, next++);
        ty_accept_symbol(p, ',');
    }
    if (!ty_accept_symbol(p, '}'))
        ty_fail(p->errors, ty_token_place(p, p->in->next),
                "expected '}': the array has room for only %u values here", size);
    return next;
}

ty_value ty_read_array(ty_parser *p)
{
    ty_place place = ty_token_place(p, ty_take(p));
    ty_array shape = {.count = 1};
    do
        read_size(p, &shape, place);
    while (ty_token_is(ty_peek(p), '['));

    ty_array *array = create(p, &shape);
    if (ty_token_is(ty_peek(p), '{'))
        read_initialiser(p, array, 0, array->elements);
    return (ty_value){TY_VALUE_ARRAY, .piece = &array->counted};
}

const ty_value *ty_read_subscripts(ty_parser *p, ty_reference *reference)
{
    const ty_value *value = ty_reference_read(p, reference);
    if (value->type != TY_VALUE_ARRAY)
        ty_fail(p->errors, TY_NOWHERE, "expected an array before '[', found %s",
                ty_value_description(value));
    if (reference->depth == TY_MOST_ARRAY_NESTING)
        ty_fail(p->errors, TY_NOWHERE, "arrays are nested too deeply: the limit is %d",
                TY_MOST_ARRAY_NESTING);

    /* A copy, since a macro in a subscript may free the array. */
    ty_array shape = *(const ty_array *)value->piece;
    uint32_t index = 0;
    for (int i = 0; i < shape.dimensions; i++) {
        ty_place place = ty_token_place(p, p->in->next);
        double subscript = read_bracketed(p);
        if (!(subscript >= 0 && subscript < shape.sizes[i]))
            ty_fail(p->errors, place, "the subscript %g is out of the array's range, 0 to %u",
                    subscript, shape.sizes[i] - 1);
        index = index * shape.sizes[i] + (uint32_t)subscript;
    }
    reference->path[reference->depth++] = index;
    return ty_reference_read(p, reference);
}
