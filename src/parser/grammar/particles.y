/* The particles of a medium. */

%code requires {
#include "parser/build/particles.h"
}

%type <ty_particles_builder *> particles_items

%%

media_items: media_items particles_items '}' { ty_medium_set_particles(p, $$ = $1, $2); };

particles_items
    : "particles" '{'                       { $$ = ty_particles_begin(p, @1); }
    | particles_items string                { ty_particles_set_preset(p, $$ = $1, $2, @2); }
    | particles_items "radius" real         { ty_particles_set_radius(p, $$ = $1, $3, @3); }
    | particles_items "spread" real         { ty_particles_set_spread(p, $$ = $1, $3, @3); }
    | particles_items "ior" real comma      { ty_particles_set_index(p, $$ = $1, $3, 0, @3); }
    | particles_items "ior" real comma real { ty_particles_set_index(p, $$ = $1, $3, $5, @3); }
    | particles_items "concentration" real  { ty_particles_set_concentration(p, $$ = $1, $3, @3); }
    | particles_items "visibility" real     { ty_particles_set_visibility(p, $$ = $1, $3, @3); }
    ;
