/* Floats, vectors and colours. Comparisons stand only in parentheses and after a colour's prefix,
 * so elsewhere a `<` after an operand starts a vector. */

%code {
#include <stdlib.h>

#include "parser/builtins.h"
#include "parser/content_digest.h"
#include "parser/queries.h"

static ty_number compare_texts(ty_parser *p, const ty_text *a, ty_operator op, const ty_text *b)
{
    ty_number order = ty_float(ty_text_strcmp(a, b)), zero = ty_float(0);
    ty_operate(p, &order, op, &zero, TY_NOWHERE);
    return order;
}
}

%type <ty_number> sum full terms item color_number shade marked_hue
%type <double> float
%type <int> integer component channel
%type <bool> boolean switch
%type <ty_vec3> vector
%type <ty_color> color
%type <size_t> items
%type <ty_operator> relation
%type <ty_word> axis prefix

%%

item:    sum %prec ITEM             { $$ = *ty_content_number(p, &$1); } ;
float:   sum %prec ITEM             { $$ = ty_to_float(p, ty_content_number(p, &$1), @1); } ;
vector:  sum %prec ITEM             { $$ = ty_to_vector(p, ty_content_number(p, &$1), @1); } ;
integer: float                      { $$ = ty_to_integer(p, $1, @1); } ;
boolean: float                      { $$ = ty_is_true($1); } ;

switch
    : %empty %prec ITEM             { $$ = true; }
    | boolean
    ;

sum
    : NUMBER
    | axis                          { $$ = ty_axis($1); }
    | '(' full ')'                  { $$ = $2; $$.scaled = false; }
    | '<' terms '>'                 { $$ = $2; }
    | sum '+' sum                   { $$ = $1; ty_operate(p, &$$, TY_PLUS, &$3, @2); }
    | sum '-' sum                   { $$ = $1; ty_operate(p, &$$, TY_MINUS, &$3, @2); }
    | sum '*' sum                   { $$ = $1; ty_operate(p, &$$, TY_TIMES, &$3, @2); }
    | sum '/' sum                   { $$ = $1; ty_operate(p, &$$, TY_OVER, &$3, @2); }
    | '+' sum %prec SIGN            { $$ = $2; }
    | '-' sum %prec SIGN            { $$ = $2; ty_number_negate(&$$); }
    | '!' sum %prec SIGN            { $$ = $2; ty_number_not(&$$); }
    | sum '.' component             { $$ = ty_float(ty_component(p, &$1, $3, @3)); }
    | UNARY '(' full ')'
        { $$ = ty_float(ty_call_unary(p, $1, ty_to_float(p, &$3, @3), @1)); }
    | BUILTIN '(' items ')'         { $$ = ty_call_builtin(p, $1, ty_pop_numbers(p, $3), $3, @1); }
    | FUNCTION_ID '(' items ')'     { $$ = ty_call_function(p, $1, $3, @1); }
    | SPLINE_ID '(' float ')'       { $$ = ty_call_spline($1, $1->kind, $3); }
    | SPLINE_ID '(' float comma spline_kind ')'
        { $$ = ty_call_spline($1, $5, $3); }
    | "asc" '(' text ')'            { $$ = ty_float(ty_text_asc($3)); }
    | "val" '(' text ')'            { $$ = ty_float(strtod($3->bytes, NULL)); }
    | "strlen" '(' text ')'         { $$ = ty_float((double)$3->length); }
    | "strcmp" '(' text comma text ')'
        { $$ = ty_float(ty_text_strcmp($3, $5)); }
    | "file_exists" '(' file_name ')'
        { $$ = ty_float(ty_file_exists(p, $3)); }
    ;

full
    : sum %prec ITEM
    | text relation text            { $$ = compare_texts(p, $1, $2, $3); }
    | full relation full %prec '<'  { $$ = $1; ty_operate(p, &$$, $2, &$3, @2); }
    | full '&' full                 { $$ = $1; ty_operate(p, &$$, TY_AND, &$3, @2); }
    | full '|' full                 { $$ = $1; ty_operate(p, &$$, TY_OR, &$3, @2); }
    | full '?' full ':' full %prec '?'
        { $$ = ty_is_true(ty_to_float(p, &$1, @1)) ? $3 : $5; }
    ;

relation
    : '<'                           { $$ = TY_BELOW; }
    | "<="                          { $$ = TY_AT_MOST; }
    | '='                           { $$ = TY_EQUAL; }
    | "!="                          { $$ = TY_UNEQUAL; }
    | ">="                          { $$ = TY_AT_LEAST; }
    | '>'                           { $$ = TY_ABOVE; }
    ;

/* The commas are spelt out: meshes are made of these, and `comma` would cost a reduction. */
terms
    : sum ','                       { $$ = ty_float(ty_to_float(p, &$1, @1)); }
    | sum %prec ITEM                { $$ = ty_float(ty_to_float(p, &$1, @1)); }
    | terms sum ','                 { $$ = $1; ty_number_append(p, &$$, &$2, @2); }
    | terms sum %prec ITEM          { $$ = $1; ty_number_append(p, &$$, &$2, @2); }
    ;

items
    : sum %prec ITEM                { $$ = 1; ty_push_number(p, &$1); }
    | items comma sum %prec ITEM    { $$ = $1 + 1; ty_push_number(p, &$3); }
    ;

axis
    : "x"                           { $$ = TY_WORD_x; }
    | "y"                           { $$ = TY_WORD_y; }
    | "z"                           { $$ = TY_WORD_z; }
    | "t"                           { $$ = TY_WORD_t; }
    | "u"                           { $$ = TY_WORD_u; }
    | "v"                           { $$ = TY_WORD_v; }
    ;

component
    : "x"                           { $$ = 0; }
    | "y"                           { $$ = 1; }
    | "z"                           { $$ = 2; }
    | "t"                           { $$ = 3; }
    | "u"                           { $$ = 0; }
    | "v"                           { $$ = 1; }
    | "gray"                        { $$ = TY_COMPONENT_GREY; }
    | "grey"                        { $$ = TY_COMPONENT_GREY; }
    | channel
    ;

color:        shade %prec ITEM      { $$ = ty_to_color(ty_content_number(p, &$1)); } ;
color_number: shade %prec ITEM      { $$ = *ty_content_number(p, &$1); } ;

shade
    : sum %prec ITEM
    | marked_hue
    | shade channel float           { $$ = $1; ty_color_set(&$$, $2, $3); }
    ;

marked_hue
    : prefix full %prec ITEM        { $$ = $2; ty_color_prefix(&$$, $1); }
    | channel float                 { $$ = ty_float(0); ty_color_set(&$$, $1, $2); }
    | "color" full %prec ITEM       { $$ = $2; ty_color_prefix(&$$, TY_WORD_color); }
    | "color" marked_hue            { $$ = $2; }
    ;

prefix
    : "rgb"                         { $$ = TY_WORD_rgb; }
    | "rgbf"                        { $$ = TY_WORD_rgbf; }
    | "rgbt"                        { $$ = TY_WORD_rgbt; }
    | "rgbft"                       { $$ = TY_WORD_rgbft; }
    | "srgb"                        { $$ = TY_WORD_srgb; }
    | "srgbf"                       { $$ = TY_WORD_srgbf; }
    | "srgbt"                       { $$ = TY_WORD_srgbt; }
    | "srgbft"                      { $$ = TY_WORD_srgbft; }
    ;

channel
    : "red"                         { $$ = 0; }
    | "green"                       { $$ = 1; }
    | "blue"                        { $$ = 2; }
    | "filter"                      { $$ = 3; }
    | "alpha"                       { $$ = 3; }
    | "transmit"                    { $$ = 4; }
    ;
