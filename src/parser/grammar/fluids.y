/* The pattern `fluid`. */

%code requires {
#include "parser/build/fluids.h"
}

%code {
#define AT_LEAST_0(value, what, place) ty_check_not_negative(p, value, what, place)
#define ABOVE_0(value, what, place) ty_check_positive(p, value, what, place)
}

%type <ty_fluid_builder *> fluid_items
%type <ty_source_builder *> source_items
%type <ty_bubbles *> bubbles_items

%%

pattern_choice: pattern_items fluid_items '}' { ty_pattern_fluid(p, $$ = $1, $2, @2); };

fluid_items
    : "fluid" '{' corners            { $$ = ty_fluid_begin(p, $3); }
    | fluid_items "time" real        { ($$ = $1)->time = $3; }
    | fluid_items "time_step" real   { ($$ = $1)->time_step = ABOVE_0($3, "time_step", @3); }
    | fluid_items "resolution" integer
        { ($$ = $1)->resolution = ty_check_range(p, $3, 2, 4096, "the resolution", @3); }
    | fluid_items "detail" real      { ($$ = $1)->detail = AT_LEAST_0($3, "detail", @3); }
    | fluid_items "fineness" integer
        { ($$ = $1)->fineness = ty_check_range(p, $3, 1, 8, "the fineness", @3); }
    | fluid_items "open" point       { ty_fluid_open(p, $$ = $1, $3, @3); }
    | fluid_items "wind" point       { ($$ = $1)->stated.wind = $3; }
    | fluid_items "buoyancy" real    { ($$ = $1)->stated.buoyancy = $3; }
    | fluid_items "settling" real    { ($$ = $1)->stated.settling = $3; }
    | fluid_items "dissipation" real
        { ($$ = $1)->stated.dissipation = AT_LEAST_0($3, "dissipation", @3); }
    | fluid_items "diffusion" real { ($$ = $1)->stated.diffusion = AT_LEAST_0($3, "diffusion", @3); }
    | fluid_items "viscosity" real { ($$ = $1)->stated.viscosity = AT_LEAST_0($3, "viscosity", @3); }
    | fluid_items "vorticity" real { ($$ = $1)->stated.vorticity = AT_LEAST_0($3, "vorticity", @3); }
    | fluid_items "random_seed" integer     { ($$ = $1)->stated.seed = $3; }
    | fluid_items source_items '}'          { ty_fluid_add_source(p, $$ = $1, $2); }
    | fluid_items "obstacle" '{' object '}' { ty_fluid_add_obstacle(p, $$ = $1, $4); }
    | fluid_items bubbles_items '}'         { ty_fluid_set_bubbles(p, $$ = $1, $2, @2); }
    ;

source_items
    : "source" '{' object          { $$ = ty_source_begin(p, $3, @3); }
    | source_items "rate" real     { ($$ = $1)->stated.rate = AT_LEAST_0($3, "rate", @3); }
    | source_items "until" real    { ($$ = $1)->stated.until = $3; }
    | source_items "velocity" point { ($$ = $1)->stated.velocity = $3; $$->stated.blows = true; }
    ;

bubbles_items
    : "bubbles" '{'                  { $$ = ty_bubbles_begin(p); }
    | bubbles_items "radius" real    { ($$ = $1)->radius = ABOVE_0($3, "the radius", @3); }
    | bubbles_items "velocity" point { ($$ = $1)->velocity = $3; }
    | bubbles_items "count" integer
        { ($$ = $1)->count = ty_check_range(p, $3, 0, 10000, "the count", @3); }
    ;
