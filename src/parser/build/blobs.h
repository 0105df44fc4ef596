/* blob. */
#ifndef TY_PARSER_BUILD_BLOBS_H
#define TY_PARSER_BUILD_BLOBS_H

#include "parser/build/objects.h"
#include "parser/build/shapes.h"

typedef struct ty_blob_builder {
    TY_LIST(ty_blob_component) components;
    TY_LIST(const ty_texture *) textures;
    double threshold;
} ty_blob_builder;

ty_blob_builder *ty_blob_begin(ty_parser *p);

/* `modifiers` is an object without a shape that has taken the component's; it may be NULL. */
void ty_blob_add(ty_parser *p, ty_blob_builder *blob, ty_blob_component component,
                 const ty_object *modifiers);

ty_object *ty_blob_end(ty_parser *p, const ty_blob_builder *blob, ty_place place);

#endif
