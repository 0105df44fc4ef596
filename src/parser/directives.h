/* The directives. Each function is called with its directive just consumed. */
#ifndef TY_PARSER_DIRECTIVES_H
#define TY_PARSER_DIRECTIVES_H

#include "parser/interpreter.h"

/* From this version on, the declaration of a number needs its `;`. */
#define TY_SEMICOLON_VERSION 3.5
#define TY_LATEST_VERSION 3.7

/* Consumes the next token, a directive, and runs it. */
void ty_run_directive(ty_parser *p);

/* Reads a name with its subscripts as #declare does, or as #local does. */
ty_reference ty_read_target(ty_parser *p, bool local);

/* Reads `(name)`, where the name may have subscripts. */
bool ty_read_defined(ty_parser *p);

/* control.c: conditions and loops. */
void ty_run_control(ty_parser *p, const ty_token *directive);

/* macro.c. A call starts at the next token, the macro's name. */
void ty_define_macro(ty_parser *p, const ty_token *directive);
void ty_call_macro(ty_parser *p);

/* file_io.c: the files that a scene opens. */
void ty_run_fopen(ty_parser *p);
void ty_run_fclose(ty_parser *p);
void ty_run_read(ty_parser *p);
void ty_run_write(ty_parser *p);

#endif
