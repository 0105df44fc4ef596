/* Transformations. Those that follow one another are read as one. */

%code requires {
#include "parser/build/transforms.h"
}

%precedence "translate" "rotate" "scale" "matrix" "transform"

%type <ty_move> move
%type <ty_transform *> moves
%type <const ty_transform *> transformation transform
%type <ty_transform_builder> transform_items
%type <ty_matrix_builder> matrix_terms

%%

transformation: moves %prec ITEM { $$ = $1; };

moves
    : move       { $$ = ty_moves_begin(p, $1); }
    | moves move { ty_moves_add(p, $$ = $1, $2, @2); }
    ;

move
    : "translate" point             { $$ = TY_MOVE(TRANSLATE, .vector = $2); }
    | "rotate" point                { $$ = TY_MOVE(ROTATE, .vector = $2); }
    | "scale" point                 { $$ = ty_move_scale(p, $2, @2); }
    | "matrix" '<' matrix_terms '>' { $$ = ty_matrix_end(p, $3, @1); }
    | "matrix" NUMBER               { ty_fail(p->errors, @2, "a matrix needs 12 numbers"); }
    | transform                     { $$ = TY_MOVE(TRANSFORM, .transform = $1); }
    ;

matrix_terms
    : %empty                  { $$ = (ty_matrix_builder){.matrix = TY_NEW(p->arena, ty_matrix)}; }
    | matrix_terms real comma { $$ = $1; ty_matrix_add(p, &$$, $2, @2); }
    ;

transform
    : "transform" '{' transform_items '}' { $$ = ty_transform_end($3); }
    | "transform" TRANSFORM_ID            { $$ = $2; }
    ;

transform_items
    : %empty                    { $$ = ty_transform_begin(p); }
    | transform_items "inverse" { $$ = $1; $$.inverse = true; }
    | transform_items move      { ty_moves_add(p, ($$ = $1).moves, $2, @2); }
    | transform_items TRANSFORM_ID
        { ty_moves_add(p, ($$ = $1).moves, TY_MOVE(TRANSFORM, .transform = $2), @2); }
    ;
