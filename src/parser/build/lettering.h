/* The shape `text`: a union of prisms, one for each letter. */
#ifndef TY_PARSER_BUILD_LETTERING_H
#define TY_PARSER_BUILD_LETTERING_H

#include "parser/build/objects.h"
#include "parser/text.h"

/* The file of `internal number`. */
const char *ty_lettering_internal_font(int number);

ty_shape ty_lettering_make(ty_parser *p, const char *name, const ty_text *text, double thickness,
                           ty_vec3 offset, ty_place place);

#endif
