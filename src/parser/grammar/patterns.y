/* The inside of a pigment, density, normal, texture or pattern; see build/pattern_builder.h. */

%code requires {
#include "parser/build/files.h"
#include "parser/build/old_textures.h"
#include "parser/build/patterns.h"
}

%code {
#define CHOOSE(builder, KIND, place) ty_pattern_builder_choose(p, builder, TY_PATTERN_##KIND, place)
#define EXPECT(builder, KIND, word, place) \
    ty_pattern_expect(p, builder, TY_PATTERN_##KIND, word, place)
#define CYCLE(builder, place) ty_pattern_builder_cycle(p, builder, place)
#define PATTERN(builder, place) ty_pattern_builder_pattern(p, builder, place)
}

%type <ty_pattern_builder *> pattern_items pattern_structure pattern_choice
%type <ty_pattern_builder *> pattern_parameter pattern_modifier
%type <ty_pattern_part> part_identifier
%type <ty_pattern_role> role
%type <ty_pattern_kind> simple_pattern picture_pattern
%type <ty_word> old_finish_word
%type <ty_channel_functions *> channel_functions
%type <ty_wave> wave
%type <ty_fractal_head> fractal
%type <ty_slope *> slope
%type <ty_range> slope_range

%%

/* These act on the builder just before them on the parser's stack. */
pattern_items
    : %empty { $$ = $<ty_pattern_builder *>0; }
    | pattern_structure
    | pattern_choice
    | pattern_parameter
    | pattern_modifier
    ;

pattern_structure
    : pattern_items part_identifier { ty_pattern_builder_use(p, $$ = $1, $2, @2); }
    | pattern_items FINISH_ID       { ty_pattern_builder_set_finish(p, $$ = $1, $2, @2); }
    | pattern_items color_number    { ty_pattern_builder_number(p, $$ = $1, &$2, @2); }
    | pattern_items map             { ty_pattern_builder_map(p, $$ = $1, $2, @2); }
    | pattern_items "uv_mapping"    { ($$ = $1)->uv_mapping = true; }
    | pattern_items role '{'
      <ty_pattern_builder *>{ $$ = ty_pattern_builder_nest(p, $1, $2, @2); } pattern_items '}'
        { ty_pattern_builder_unnest(p, $$ = $1, $5, @2); }
    | pattern_items "finish" '{'
      <ty_finish_builder *>{ $$ = ty_texture_edit_finish(p, ty_pattern_builder_layer(p, $1, @2), @2); }
      finish_items '}'
        { ty_pattern_builder_set_finish(p, $$ = $1, ty_finish_end($5), @2); }
    | pattern_items "quick_color" color { ty_pattern_builder_quick_color(p, $$ = $1, $3); }
    | pattern_items old_finish_word real { ty_old_texture_finish(p, $$ = $1, $2, $3, @2); }
    | pattern_items "metallic"           { ty_old_texture_finish(p, $$ = $1, TY_WORD_metallic, 1, @2); }
    | pattern_items ','
    ;

old_finish_word
    : "ambient"    { $$ = TY_WORD_ambient; }
    | "brilliance" { $$ = TY_WORD_brilliance; }
    | "crand"      { $$ = TY_WORD_crand; }
    | "diffuse"    { $$ = TY_WORD_diffuse; }
    | "ior"        { $$ = TY_WORD_ior; }
    | "phong"      { $$ = TY_WORD_phong; }
    | "phong_size" { $$ = TY_WORD_phong_size; }
    | "reflection" { $$ = TY_WORD_reflection; }
    | "refraction" { $$ = TY_WORD_refraction; }
    | "roughness"  { $$ = TY_WORD_roughness; }
    | "specular"   { $$ = TY_WORD_specular; }
    ;

part_identifier
    : PIGMENT_ID { $$ = TY_PART(PIGMENT, $1); }
    | DENSITY_ID { $$ = TY_PART(DENSITY, $1); }
    | NORMAL_ID  { $$ = TY_PART(NORMAL, $1); }
    | TEXTURE_ID { $$ = TY_PART(TEXTURE, $1); }
    ;

role
    : "pigment" { $$ = TY_ROLE_PIGMENT; }
    | "density" { $$ = TY_ROLE_DENSITY; }
    | "normal"  { $$ = TY_ROLE_NORMAL; }
    | "texture" { $$ = TY_ROLE_TEXTURE; }
    ;

pattern_choice
    : pattern_items simple_pattern    { ty_pattern_builder_choose(p, $$ = $1, $2, @2); }
    | pattern_items "gradient" point  { CHOOSE($$ = $1, GRADIENT, @2)->gradient = $3; }
    | pattern_items "spiral1" integer { CHOOSE($$ = $1, SPIRAL1, @2)->arms = $3; }
    | pattern_items "spiral2" integer { CHOOSE($$ = $1, SPIRAL2, @2)->arms = $3; }
    | pattern_items "tiling" integer
        { CHOOSE($$ = $1, TILING, @2)->tiling = ty_check_range(p, $3, 1, TY_LAST_TILING, "tiling", @3); }
    | pattern_items function          { ty_pattern_function(p, $$ = $1, $2, @2); }
    | pattern_items "user_defined" '{' channel_functions '}'
        { CHOOSE($$ = $1, USER_DEFINED, @2)->channels = $4->functions; }
    | pattern_items fractal           { ty_pattern_fractal(p, $$ = $1, $2, @2); }
    | pattern_items "magnet" integer fractal       { ty_pattern_magnet(p, $$ = $1, $3, $4, @3); }
    | pattern_items "density_file" grid_file
        { CHOOSE($$ = $1, DENSITY_FILE, @2)->density_file.grid = $3; }
    | pattern_items "slope" '{' slope '}'          { ty_pattern_slope(p, $$ = $1, $4, @2); }
    | pattern_items "slope" point
        { ty_pattern_slope(p, $$ = $1, &(ty_slope){.direction = $3}, @2); }
    | pattern_items "object" '{' object
      <ty_pattern_builder *>{ ty_pattern_object(p, $$ = $1, $4, @4); } pattern_items '}'
    | pattern_items "signed_distance" '{' object ',' real '}'
        { ty_pattern_signed_distance(p, $$ = $1, $4, $6, @4); }
    | pattern_items "pigment_pattern" '{'
      <ty_pattern_builder *>{ $$ = ty_pattern_builder_blank(p, TY_ROLE_PIGMENT); } pattern_items '}'
        { CHOOSE($$ = $1, PIGMENT, @2)->pigment = ty_pattern_builder_end(p, $5, @2); }
    | pattern_items picture_pattern '{' picture '}'
        { ty_pattern_builder_picture(p, $$ = $1, $2, $4, @2); }
    | pattern_items "material_map" '{' picture material_textures '}'
        { ty_pattern_builder_material_map(p, $$ = $1, $4, ty_map_end(p, $5, @2), @2); }
    | pattern_items "tiles" '{' layers "tile2" layers '}'
        { ty_pattern_builder_tiles(p, $$ = $1, $4, $6, @2); }
    ;

simple_pattern
    : "agate"       { $$ = TY_PATTERN_AGATE; }
    | "aoi"         { $$ = TY_PATTERN_AOI; }
    | "average"     { $$ = TY_PATTERN_AVERAGE; }
    | "billows"     { $$ = TY_PATTERN_BILLOWS; }
    | "boxed"       { $$ = TY_PATTERN_BOXED; }
    | "bozo"        { $$ = TY_PATTERN_BOZO; }
    | "brick"       { $$ = TY_PATTERN_BRICK; }
    | "bumps"       { $$ = TY_PATTERN_BUMPS; }
    | "cells"       { $$ = TY_PATTERN_CELLS; }
    | "checker"     { $$ = TY_PATTERN_CHECKER; }
    | "crackle"     { $$ = TY_PATTERN_CRACKLE; }
    | "cubic"       { $$ = TY_PATTERN_CUBIC; }
    | "cylindrical" { $$ = TY_PATTERN_CYLINDRICAL; }
    | "dents"       { $$ = TY_PATTERN_DENTS; }
    | "facets"      { $$ = TY_PATTERN_FACETS; }
    | "granite"     { $$ = TY_PATTERN_GRANITE; }
    | "hexagon"     { $$ = TY_PATTERN_HEXAGON; }
    | "leopard"     { $$ = TY_PATTERN_LEOPARD; }
    | "marble"      { $$ = TY_PATTERN_MARBLE; }
    | "onion"       { $$ = TY_PATTERN_ONION; }
    | "pavement"    { $$ = TY_PATTERN_PAVEMENT; }
    | "planar"      { $$ = TY_PATTERN_PLANAR; }
    | "quilted"     { $$ = TY_PATTERN_QUILTED; }
    | "radial"      { $$ = TY_PATTERN_RADIAL; }
    | "ripples"     { $$ = TY_PATTERN_RIPPLES; }
    | "spherical"   { $$ = TY_PATTERN_SPHERICAL; }
    | "spotted"     { $$ = TY_PATTERN_SPOTTED; }
    | "square"      { $$ = TY_PATTERN_SQUARE; }
    | "triangular"  { $$ = TY_PATTERN_TRIANGULAR; }
    | "view_width"  { $$ = TY_PATTERN_VIEW_WIDTH; }
    | "waves"       { $$ = TY_PATTERN_WAVES; }
    | "wood"        { $$ = TY_PATTERN_WOOD; }
    | "wrinkles"    { $$ = TY_PATTERN_WRINKLES; }
    ;

/* Commas hold the places of those that are left out. */
channel_functions
    : %empty                     { $$ = TY_NEW(p->arena, ty_channel_functions); }
    | channel_functions function { ty_channel_functions_add(p, $$ = $1, $2, @2); }
    | channel_functions ','      { ($$ = $1)->place++; }
    ;

picture_pattern
    : "image_map"     { $$ = TY_PATTERN_IMAGE_MAP; }
    | "image_pattern" { $$ = TY_PATTERN_IMAGE; }
    | "bump_map"      { $$ = TY_PATTERN_BUMP_MAP; }
    ;

fractal
    : "mandel" integer { $$ = (ty_fractal_head){.iterations = $2}; }
    | "julia" point comma integer
        { $$ = (ty_fractal_head){.julia = true, .seed = $2, .iterations = $4}; }
    ;

slope
    : point slope_range            { $$ = ty_slope_begin(p, $1, $2); }
    | "point_at" point slope_range { ($$ = ty_slope_begin(p, $2, $3))->point_at = true; }
    | slope "altitude" point slope_range { ($$ = $1)->altitude = $3; $$->altitude_range = $4; }
    ;

slope_range
    : comma                 { $$ = (ty_range){0}; }
    | comma real comma      { $$ = (ty_range){$2, 0}; }
    | comma real comma real { $$ = (ty_range){$2, $4}; }
    ;

/* Keywords that belong to one pattern, or to a few. */
pattern_parameter
    : pattern_items "agate_turb" real { EXPECT($$ = $1, AGATE, "agate_turb", @2)->agate_turb = $3; }
    | pattern_items "brick_size" point
        { EXPECT($$ = $1, BRICK, "brick_size", @2)->brick.size = $3; }
    | pattern_items "mortar" real { EXPECT($$ = $1, BRICK, "mortar", @2)->brick.mortar = $3; }
    | pattern_items "offset" real { EXPECT($$ = $1, CRACKLE, "offset", @2)->crackle.offset = $3; }
    | pattern_items "solid"       { EXPECT($$ = $1, CRACKLE, "solid", @2)->crackle.solid = true; }
    | pattern_items "repeat" point
        { ty_crackle_repeat(p, &EXPECT($$ = $1, CRACKLE, "repeat", @2)->crackle, $3, @3); }
    | pattern_items "size" real   { EXPECT($$ = $1, FACETS, "size", @2)->facets.size = $3; }
    | pattern_items "coords" real { EXPECT($$ = $1, FACETS, "coords", @2)->facets.coords = $3; }
    | pattern_items "control0" real
        { EXPECT($$ = $1, QUILTED, "control0", @2)->quilted.control0 = $3; }
    | pattern_items "control1" real
        { EXPECT($$ = $1, QUILTED, "control1", @2)->quilted.control1 = $3; }
    | pattern_items "interpolate" integer
        { EXPECT($$ = $1, DENSITY_FILE, "interpolate", @2)->density_file.interpolation = $3; }
    | pattern_items "number_of_sides" integer
        { EXPECT($$ = $1, PAVEMENT, "number_of_sides", @2)->pavement.sides = $3; }
    | pattern_items "number_of_tiles" integer
        { EXPECT($$ = $1, PAVEMENT, "number_of_tiles", @2)->pavement.tiles = $3; }
    | pattern_items "pattern" integer
        { EXPECT($$ = $1, PAVEMENT, "pattern", @2)->pavement.number = $3; }
    | pattern_items "form" point                    { ty_pattern_form(p, $$ = $1, $3, @2); }
    | pattern_items "metric" point                  { ty_pattern_metric(p, $$ = $1, $3.x, @2); }
    | pattern_items "exponent" integer              { ty_pattern_exponent(p, $$ = $1, $3, @2); }
    | pattern_items "exterior" integer %prec ITEM   { ty_pattern_exterior(p, $$ = $1, $3, 1, @2); }
    | pattern_items "exterior" integer further_real { ty_pattern_exterior(p, $$ = $1, $3, $4, @2); }
    | pattern_items "interior" integer %prec ITEM   { ty_pattern_interior(p, $$ = $1, $3, 1, @2); }
    | pattern_items "interior" integer further_real { ty_pattern_interior(p, $$ = $1, $3, $4, @2); }
    ;

pattern_modifier
    : pattern_items transformation          { ty_pattern_builder_transform(p, $$ = $1, $2); }
    | pattern_items "warp" '{' warp '}'     { ty_pattern_warp(p, $$ = $1, $4, @2); }
    | pattern_items "turbulence" point      { PATTERN($$ = $1, @2)->turbulence.amount = $3; }
    | pattern_items "octaves" integer       { PATTERN($$ = $1, @2)->turbulence.octaves = $3; }
    | pattern_items "lambda" real           { PATTERN($$ = $1, @2)->turbulence.lambda = $3; }
    | pattern_items "omega" real            { PATTERN($$ = $1, @2)->turbulence.omega = $3; }
    | pattern_items "frequency" real        { CYCLE($$ = $1, @2)->frequency = $3; }
    | pattern_items "phase" real            { CYCLE($$ = $1, @2)->phase = $3; }
    | pattern_items wave                    { PATTERN($$ = $1, @2)->wave = $2; }
    | pattern_items "poly_wave" real_or_one { ty_pattern_poly_wave(PATTERN($$ = $1, @2), $3); }
    | pattern_items "noise_generator" integer { ty_pattern_generator(p, $$ = $1, $3, @2); }
    | pattern_items "bump_size" real
        { ty_pattern_builder_normal(p, $$ = $1, "bump_size", @2)->amount = $3; }
    | pattern_items "accuracy" real
        { ty_pattern_builder_normal(p, $$ = $1, "accuracy", @2)->accuracy = $3; }
    | pattern_items "no_bump_scale" switch
        { ty_pattern_builder_no_bump_scale(p, $$ = $1, $3, @2); }
    ;

wave
    : "ramp_wave"     { $$ = TY_WAVE_RAMP; }
    | "triangle_wave" { $$ = TY_WAVE_TRIANGLE; }
    | "sine_wave"     { $$ = TY_WAVE_SINE; }
    | "scallop_wave"  { $$ = TY_WAVE_SCALLOP; }
    | "cubic_wave"    { $$ = TY_WAVE_CUBIC; }
    ;
