/* The `export` statement, which writes a density to a df3 file. */
#ifndef TY_PARSER_BUILD_EXPORT_H
#define TY_PARSER_BUILD_EXPORT_H

#include "parser/build/builder.h"

typedef struct ty_export {
    const char *name;
    ty_box box;
    size_t size[3];
    int bits;
    TY_LIST(const ty_pigment *) densities; /* Their product is written. */
} ty_export;

ty_export *ty_export_begin(ty_parser *p, const char *name, ty_box box);
void ty_export_resolution(ty_parser *p, ty_export *export, ty_vec3 size, ty_place place);
void ty_export_precision(ty_parser *p, ty_export *export, int bits, ty_place place);
void ty_export_write(ty_parser *p, const ty_export *export, ty_place place);

#endif
