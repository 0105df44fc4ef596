/* User functions and splines. A function's body is the one thing that is kept as a tree, and its
 * operators differ from the scene's: `&` binds tighter than `|`, and comparisons need no brackets. */

%type <const ty_function *> function function_block function_body
%type <size_t> function_scope formulas
%type <const ty_expression *> formula formula_and formula_relation formula_sum
%type <ty_op> series
%type <const ty_spline *> spline
%type <ty_spline_builder> spline_entries
%type <ty_spline_kind> spline_kind

%%

function
    : "function" function_block     { $$ = $2; }
    | "function" function_scope '(' { ty_read_parameters(p); } '{' function_body '}'
        { $$ = $6; ty_function_close(p, $2); }
    ;

function_block
    : '{' function_scope { ty_default_parameters(p); } function_body '}'
        { $$ = $4; ty_function_close(p, $2); }
    ;

function_scope: %empty              { $$ = ty_function_open(p); } ;

function_body
    : formula                       { $$ = ty_function_with_body(p, $1); }
    | "internal" '(' integer ')'    { $$ = ty_function_of_internal(p->arena, $3); }
    | pattern                       { $$ = ty_function_of_pattern(p->arena, $1); }
    | pigment                       { $$ = ty_function_of_pigment(p->arena, $1); }
    | transform                     { $$ = ty_function_of_transform(p->arena, $1); }
    | spline                        { $$ = ty_function_of_spline(p->arena, $1); }
    ;

formula
    : formula_and
    | formula '|' formula_and       { $$ = ty_formula_operate(p, $1, TY_OR, $3); }
    ;

formula_and
    : formula_relation
    | formula_and '&' formula_relation
        { $$ = ty_formula_operate(p, $1, TY_AND, $3); }
    ;

formula_relation
    : formula_sum
    | formula_relation relation formula_sum
        { $$ = ty_formula_operate(p, $1, $2, $3); }
    ;

formula_sum
    : NUMBER
        { $$ = ty_expression_constant(p->arena, ty_to_float(p, ty_content_number(p, &$1), @1)); }
    | NUMBER '.' component
        { $$ = ty_expression_constant(p->arena, ty_component(p, ty_content_number(p, &$1), $3, @3)); }
    | VARIABLE                      { $$ = ty_expression_variable(p->arena, $1); }
    | axis                          { $$ = ty_formula_axis(p, $1, @1); }
    | '(' formula ')'               { $$ = $2; }
    | formula_sum '+' formula_sum   { $$ = ty_formula_operate(p, $1, TY_PLUS, $3); }
    | formula_sum '-' formula_sum   { $$ = ty_formula_operate(p, $1, TY_MINUS, $3); }
    | formula_sum '*' formula_sum   { $$ = ty_formula_operate(p, $1, TY_TIMES, $3); }
    | formula_sum '/' formula_sum   { $$ = ty_formula_operate(p, $1, TY_OVER, $3); }
    | '+' formula_sum %prec SIGN    { $$ = $2; }
    | '-' formula_sum %prec SIGN    { $$ = ty_expression_unary(p->arena, TY_OP_NEGATE, $2); }
    | UNARY '(' formulas ')'        { $$ = ty_formula_builtin(p, $1, $3); }
    | BUILTIN '(' formulas ')'      { $$ = ty_formula_builtin(p, $1, $3); }
    | FUNCTION_ID '(' formulas ')'  { $$ = ty_formula_call(p, $1, $3, NULL, @1); }
    | FUNCTION_ID '(' formulas ')' '.' component
        { $$ = ty_formula_call(p, $1, $3, &$6, @1); }
    | FUNCTION_ID '(' formulas ')' '.' "hf"
        { $$ = ty_formula_height(p, $1, $3, @1); }
    | series '(' <const ty_name *>{ $$ = ty_read_variable(p); }[variable]
      ',' formula[first] ',' formula[last] ',' { ty_add_variable(p, $variable); } formula[term] ')'
        { $$ = ty_formula_series(p, $series, $first, $last, $term, @series); }
    ;

series
    : "sum"                         { $$ = TY_OP_ADD; }
    | "prod"                        { $$ = TY_OP_MULTIPLY; }
    ;

formulas
    : formula                       { $$ = 1; ty_push_formula(p, $1); }
    | formulas ',' formula          { $$ = $1 + 1; ty_push_formula(p, $3); }
    ;

spline: "spline" '{' spline_entries '}' { $$ = ty_spline_finish(p, &$3); } ;

spline_entries
    : %empty %prec ITEM             { $$ = ty_spline_begin(p, NULL); }
    | SPLINE_ID                     { $$ = ty_spline_begin(p, $1); }
    | spline_entries spline_kind    { $$ = $1; $$.kind = $2; }
    | spline_entries real comma color_number comma
        { $$ = $1; ty_spline_add(p, &$$, $2, &$4); }
    ;

spline_kind
    : "linear_spline"               { $$ = TY_SPLINE_LINEAR; }
    | "quadratic_spline"            { $$ = TY_SPLINE_QUADRATIC; }
    | "cubic_spline"                { $$ = TY_SPLINE_CUBIC; }
    | "natural_spline"              { $$ = TY_SPLINE_NATURAL; }
    ;
