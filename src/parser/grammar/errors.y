/* What the grammar tells the user about a token that it cannot take. This is the epilogue, so
 * it comes last. */

%%
%%

#include <string.h>

/* Whether a token is worth naming among those expected, given that a number is or is not one. */
static bool worth_naming(yysymbol_kind_t symbol, bool number_fits)
{
    static const char operators[] = " '+' '-' '*' '/' '.' '?' '&' '|' <= >= != ";
    static const char starters[] =
        " '(' '<' '!' x y z t u v asc file_exists strcmp strlen val sum prod color rgb rgbf rgbt"
        " rgbft srgb srgbf srgbt srgbft red green blue filter transmit alpha ";
    static const char string_starters[] =
        " concat chr strlwr strupr datetime substr str vstr ";
    if (symbol == YYSYMBOL_LITERAL)
        return !number_fits;
    char key[64];
    snprintf(key, sizeof key, " %s ", yysymbol_name(symbol));
    bool unnamed = key[1] >= 'A' && key[1] <= 'Z';
    return !unnamed && !strstr(operators, key) && !strstr(string_starters, key) &&
           !(number_fits && strstr(starters, key));
}

/* Inlined, its arrays would be on the C stack once for every nested operand. */
__attribute__((noinline)) static int yyreport_syntax_error(const yypcontext_t *context,
                                                           ty_parser *p)
{
    yysymbol_kind_t symbols[YYNTOKENS];
    const char *names[YYNTOKENS];
    int total = yypcontext_expected_tokens(context, symbols, YYNTOKENS);
    bool number_fits = false;
    for (int i = 0; i < total; i++)
        number_fits |= symbols[i] == YYSYMBOL_NUMBER;
    size_t count = 0;
    for (int i = 0; i < total; i++)
        if (worth_naming(symbols[i], number_fits))
            names[count++] = yysymbol_name(symbols[i]);
    ty_fail_syntax(p, *yypcontext_location(context), names, count);
}
