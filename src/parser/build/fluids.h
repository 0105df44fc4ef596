/* The `fluid` pattern, in the scene's units. Its items may come in any order. */
#ifndef TY_PARSER_BUILD_FLUIDS_H
#define TY_PARSER_BUILD_FLUIDS_H

#include "fluid/plan.h"
#include "parser/build/pattern_builder.h"

typedef struct ty_source_builder {
    const ty_object *object;
    ty_place place;
    ty_fluid_source stated; /* Without its cells. */
} ty_source_builder;

typedef struct ty_fluid_builder {
    ty_box box;
    int resolution, fineness;
    double time, time_step, detail;
    ty_fluid_plan stated; /* Without its cells, obstacles and sources. */
    TY_LIST(ty_source_builder) sources;
    TY_LIST(const ty_object *) obstacles;
} ty_fluid_builder;

ty_fluid_builder *ty_fluid_begin(ty_parser *p, ty_box box);
ty_source_builder *ty_source_begin(ty_parser *p, const ty_object *object, ty_place place);
ty_bubbles *ty_bubbles_begin(ty_parser *p);

/* Opens the side that each component of the direction points to. */
void ty_fluid_open(ty_parser *p, ty_fluid_builder *fluid, ty_vec3 direction, ty_place place);

void ty_fluid_add_source(ty_parser *p, ty_fluid_builder *fluid, const ty_source_builder *source);
void ty_fluid_add_obstacle(ty_parser *p, ty_fluid_builder *fluid, const ty_object *object);
void ty_fluid_set_bubbles(ty_parser *p, ty_fluid_builder *fluid, const ty_bubbles *bubbles,
                          ty_place place);

/* Simulates the fluid, and makes it the builder's pattern. */
void ty_pattern_fluid(ty_parser *p, ty_pattern_builder *builder, const ty_fluid_builder *fluid,
                      ty_place place);

#endif
