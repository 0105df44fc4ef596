/* The inside of `warp`. */

%type <ty_warp *> warp turbulence_warp repeat_warp black_hole_warp mapping_warp

%%

warp
    : turbulence_warp
    | repeat_warp
    | black_hole_warp
    | mapping_warp
    | "cubic"                     { $$ = ty_warp_begin(p, TY_WARP_CUBIC); }
    | "planar"                    { $$ = ty_warp_begin(p, TY_WARP_PLANAR); }
    | "planar" point comma real   { $$ = ty_warp_planar(p, $2, $4, @2); }
    ;

turbulence_warp
    : "turbulence" point { ($$ = ty_warp_begin(p, TY_WARP_TURBULENCE))->turbulence.amount = $2; }
    | turbulence_warp "octaves" integer { ($$ = $1)->turbulence.octaves = $3; }
    | turbulence_warp "lambda" real     { ($$ = $1)->turbulence.lambda = $3; }
    | turbulence_warp "omega" real      { ($$ = $1)->turbulence.omega = $3; }
    ;

repeat_warp
    : "repeat" point             { $$ = ty_warp_repeat(p, $2, @2); }
    | repeat_warp "offset" point { ($$ = $1)->repeat.offset = $3; }
    | repeat_warp "flip" point   { ($$ = $1)->repeat.flip = $3; }
    ;

black_hole_warp
    : "black_hole" point comma real      { $$ = ty_warp_black_hole(p, $2, $4, @4); }
    | black_hole_warp "strength" real    { ($$ = $1)->hole.strength = $3; }
    | black_hole_warp "falloff" real     { ($$ = $1)->hole.falloff = $3; }
    | black_hole_warp "inverse"          { ($$ = $1)->hole.inverse = true; }
    | black_hole_warp "type" integer     { ($$ = $1)->hole.type = $3; }
    | black_hole_warp "repeat" point     { ($$ = $1)->hole.repeat = $3; }
    | black_hole_warp "turbulence" point { ($$ = $1)->hole.turbulence = $3; }
    ;

mapping_warp
    : "cylindrical"                    { $$ = ty_warp_begin(p, TY_WARP_CYLINDRICAL); }
    | "spherical"                      { $$ = ty_warp_begin(p, TY_WARP_SPHERICAL); }
    | "toroidal"                       { $$ = ty_warp_begin(p, TY_WARP_TOROIDAL); }
    | mapping_warp "dist_exp" real     { ($$ = $1)->mapping.dist_exp = $3; }
    | mapping_warp "major_radius" real { ($$ = $1)->mapping.major_radius = $3; }
    | mapping_warp "orientation" point
        { ($$ = $1)->mapping.orientation = ty_check_direction(p, $3, "the orientation", @3); }
    ;
