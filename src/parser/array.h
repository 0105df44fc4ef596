/* Arrays. Copies share their elements until one of them is written. */
#ifndef TY_PARSER_ARRAY_H
#define TY_PARSER_ARRAY_H

#include "parser/symbols.h"

typedef struct ty_array {
    ty_counted counted;
    int dimensions;
    uint32_t sizes[TY_MOST_DIMENSIONS], count;
    ty_value elements[]; /* The last subscript varies fastest. */
} ty_array;

/* Trades one use of an array for an equal array that nothing else uses. */
ty_array *ty_array_unshare(ty_parser *p, ty_array *array);

/* Reads from the word `array` to the end of its sizes or its initialiser. */
ty_value ty_read_array(ty_parser *p);

/* Reads one subscript for each dimension of the array that `reference` refers to, and makes it
 * refer to that element, which it returns. */
const ty_value *ty_read_subscripts(ty_parser *p, ty_reference *reference);

#endif
