/* Strings. */

%type <const ty_text *> text made_text path
%type <const char *> string file_name
%type <size_t> texts

%%

string:    text                     { $$ = $1->bytes; } ;
file_name: path                     { $$ = $1->bytes; } ;

text
    : LITERAL                       { $$ = ty_text_literal(p, @1, $1); }
    | made_text
    ;

path
    : LITERAL                       { $$ = ty_text_verbatim(p, @1, $1); }
    | made_text
    ;

made_text
    : STRING_ID
    | "concat" '(' texts comma ')'  { $$ = ty_text_concat(p, $3); }
    | "chr" '(' integer ')'         { $$ = ty_text_chr(p, $3); }
    | "strlwr" '(' text ')'         { $$ = ty_text_recase(p, $3, false); }
    | "strupr" '(' text ')'         { $$ = ty_text_recase(p, $3, true); }
    | "datetime" '(' float ')'      { $$ = ty_text_datetime(p, $3, NULL); }
    | "datetime" '(' float comma string ')'
        { $$ = ty_text_datetime(p, $3, $5); }
    | "substr" '(' text comma integer comma integer ')'
        { $$ = ty_text_substr(p, $3, $5, $7); }
    | "str" '(' float comma integer comma integer ')'
        { $$ = ty_text_str(p, $3, $5, $7); }
    | "vstr" '(' integer comma color_number comma text comma integer comma integer ')'
        { $$ = ty_text_vstr(p, $3, &$5, $7, $9, $11); }
    ;

texts
    : text                          { $$ = 1; ty_push_text(p, $1); }
    | texts comma text              { $$ = $1 + 1; ty_push_text(p, $3); }
    ;
