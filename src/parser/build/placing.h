/* Adding an object to the scene, which takes the lights out of it and numbers its groups. */
#ifndef TY_PARSER_BUILD_PLACING_H
#define TY_PARSER_BUILD_PLACING_H

#include "parser/build/objects.h"

void ty_scene_add_object(ty_parser *p, const ty_object *object);

#endif
