/* The built-in functions that ask about an identifier or a file. */
#ifndef TY_PARSER_QUERIES_H
#define TY_PARSER_QUERIES_H

#include "parser/number.h"

/* Reads the parentheses after one of TY_QUERY_WORDS, and returns the answer. */
ty_number ty_query(ty_parser *p, ty_word word);

bool ty_file_exists(ty_parser *p, const char *name);

#endif
