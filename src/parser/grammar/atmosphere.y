/* Fog, rainbows and the sky sphere. */

%code requires {
#include "parser/build/atmosphere.h"
}

%type <ty_fog *> fog fog_items
%type <ty_analytic_fog *> analytic_fog analytic_fog_items
%type <ty_rainbow *> rainbow rainbow_items
%type <ty_sky_sphere *> sky_sphere sky_items

%%

fog: fog_items '}';

fog_items
    : "fog" '{'                    { $$ = ty_fog_begin(p); }
    | fog_items FOG_ID             { *($$ = $1) = *(const ty_fog *)$2; }
    | fog_items color_number       { ty_fog_number(p, $$ = $1, &$2, @2); }
    | fog_items "fog_type" integer { ty_fog_set_type(p, $$ = $1, $3, @3); }
    | fog_items "distance" real    { ($$ = $1)->distance = $3; }
    | fog_items "fog_offset" real  { ($$ = $1)->offset = $3; }
    | fog_items "fog_alt" real     { ($$ = $1)->altitude = $3; }
    | fog_items "up" point         { ($$ = $1)->up = $3; }
    | fog_items "turbulence" point { ($$ = $1)->turbulence.amount = $3; }
    | fog_items "octaves" integer  { ($$ = $1)->turbulence.octaves = $3; }
    | fog_items "lambda" real      { ($$ = $1)->turbulence.lambda = $3; }
    | fog_items "omega" real       { ($$ = $1)->turbulence.omega = $3; }
    | fog_items "turb_depth" real  { ($$ = $1)->turbulence_depth = $3; }
    | fog_items transformation     { ty_fog_transform($$ = $1, $2); }
    ;

analytic_fog: analytic_fog_items '}';

analytic_fog_items
    : "fog" '{' "analytic" string  { $$ = ty_analytic_fog_begin(p, $4, @4); }
    | analytic_fog_items color_number
        { ($$ = $1)->color = ty_check_color(p, ty_to_color(&$2), @2).rgb; }
    | analytic_fog_items "extinction" rgb  { ($$ = $1)->extinction = $3; }
    | analytic_fog_items "fog_offset" real { ($$ = $1)->level = $3; }
    | analytic_fog_items "falloff" real    { ($$ = $1)->falloff = $3; }
    | analytic_fog_items "near" real       { ($$ = $1)->near = $3; }
    | analytic_fog_items "far" real        { ($$ = $1)->far = $3; }
    ;

rainbow: rainbow_items '}';

rainbow_items
    : "rainbow" '{'                      { $$ = ty_rainbow_begin(p); }
    | rainbow_items RAINBOW_ID           { *($$ = $1) = *(const ty_rainbow *)$2; }
    | rainbow_items "direction" point    { ($$ = $1)->direction = $3; }
    | rainbow_items "up" point           { ($$ = $1)->up = $3; }
    | rainbow_items "angle" real         { ($$ = $1)->angle = $3; }
    | rainbow_items "width" real         { ($$ = $1)->width = $3; }
    | rainbow_items "distance" real      { ($$ = $1)->distance = $3; }
    | rainbow_items "jitter" real        { ($$ = $1)->jitter = $3; }
    | rainbow_items "arc_angle" real     { ($$ = $1)->arc_angle = $3; }
    | rainbow_items "falloff_angle" real { ($$ = $1)->falloff_angle = $3; }
    | rainbow_items color_map            { ($$ = $1)->colors = $2; }
    ;

sky_sphere: sky_items '}';

sky_items
    : "sky_sphere" '{'           { $$ = ty_sky_begin(p); }
    | sky_items SKY_SPHERE_ID    { *($$ = $1) = *(const ty_sky_sphere *)$2; }
    | sky_items pigment          { ty_sky_add_pigment(p, $$ = $1, $2); }
    | sky_items "emission" rgb { ($$ = $1)->emission = $3; }
    | sky_items transformation   { ty_sky_transform(p, $$ = $1, $2); }
    ;
