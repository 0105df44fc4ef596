/* The grammar is the files of this folder, joined in the order that local.mk gives. Each has
 * declarations, a line `%%`, and rules. Directives and macros never reach it: the expander runs
 * them, and calls the parser again, from another entry point, for each of their operands. */

%require "3.6"
%expect 0
%define api.pure full
%define api.prefix {ty_grammar_}
%define api.token.prefix {TOKEN_}
%define api.value.type union
%define api.location.type {ty_place}
%define parse.error custom
%locations
%param {ty_parser *p}

%code requires {
#include "parser/state.h"
}

%code {
#define YYINITDEPTH 32
#define YYLLOC_DEFAULT(place, parts, count) ((place) = YYRHSLOC(parts, (count) ? 1 : 0))
}

%token <const void *>
    OBJECT_ID "an object identifier"
    TEXTURE_ID "a texture identifier"
    PIGMENT_ID "a pigment identifier"
    NORMAL_ID "a normal identifier"
    FINISH_ID "a finish identifier"
    INTERIOR_ID "an interior identifier"
    MEDIA_ID "a media identifier"
    DENSITY_ID "a density identifier"
    MATERIAL_ID "a material identifier"
    COLOR_MAP_ID "a color_map identifier"
    PIGMENT_MAP_ID "a pigment_map identifier"
    NORMAL_MAP_ID "a normal_map identifier"
    SLOPE_MAP_ID "a slope_map identifier"
    TEXTURE_MAP_ID "a texture_map identifier"
    DENSITY_MAP_ID "a density_map identifier"
    TRANSFORM_ID "a transform identifier"
    CAMERA_ID "a camera identifier"
    FOG_ID "a fog identifier"
    RAINBOW_ID "a rainbow identifier"
    SKY_SPHERE_ID "a sky_sphere identifier"

/* Commas are optional and expressions are greedy. A rule marked `%prec ITEM` gives way to any
 * token that can start or continue an expression or a colour. */
%precedence ITEM

%%
