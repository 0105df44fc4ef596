#include <ctype.h>
#include <limits.h>
#include <string.h>

#include "field/patterns/internal.h"

enum { MOST_ARGUMENTS = 4 };

typedef struct reader {
    ty_arena *arena;
    const char *at;
    const ty_expression *named[UCHAR_MAX + 1];
} reader;

static const ty_expression *read_sum(reader *r);

static bool take(reader *r, char symbol)
{
    r->at += strspn(r->at, " ");
    bool found = *r->at == symbol;
    r->at += found;
    return found;
}

/* Digits with perhaps a point among them, whatever the locale. */
static const ty_expression *read_number(reader *r)
{
    double digits = 0, scale = 1;
    for (bool fractional = false; isdigit((unsigned char)*r->at) || *r->at == '.'; r->at++) {
        scale *= fractional ? 10 : 1;
        fractional |= *r->at == '.';
        digits = *r->at == '.' ? digits : 10 * digits + (*r->at - '0');
    }
    return ty_expression_constant(r->arena, digits / scale);
}

static const ty_expression *read_name(reader *r)
{
    char name[8] = {0};
    for (size_t i = 0; i + 1 < sizeof name && (isalnum((unsigned char)*r->at) || *r->at == '_');
         i++)
        name[i] = *r->at++;
    if (name[1] == '\0') {
        const ty_expression *named = r->named[(unsigned char)*name];
        return named
                   ? named
                   : ty_expression_variable(r->arena, *name >= 'x' ? *name - 'x' : 3 + *name - 'A');
    }
    if (strcmp(name, "pi") == 0)
        return ty_expression_constant(r->arena, TY_PI);
    const ty_expression *arguments[MOST_ARGUMENTS] = {0};
    size_t count = 0;
    while (count < MOST_ARGUMENTS && take(r, count == 0 ? '(' : ','))
        arguments[count++] = read_sum(r);
    take(r, ')');
    return ty_expression_builtin(r->arena, name, arguments, count);
}

static const ty_expression *read_primary(reader *r)
{
    if (!take(r, '('))
        return isdigit((unsigned char)*r->at) ? read_number(r) : read_name(r);
    const ty_expression *inner = read_sum(r);
    take(r, ')');
    return inner;
}

static const ty_expression *read_factor(reader *r)
{
    if (take(r, '-'))
        return ty_expression_unary(r->arena, TY_OP_NEGATE, read_factor(r));
    const ty_expression *base = read_primary(r);
    return take(r, '^') ? ty_expression_binary(r->arena, TY_OP_POW, base, read_factor(r)) : base;
}

static const ty_expression *read_product(reader *r)
{
    const ty_expression *product = read_factor(r);
    while (take(r, '*') || take(r, '/')) {
        ty_op op = r->at[-1] == '*' ? TY_OP_MULTIPLY : TY_OP_DIVIDE;
        product = ty_expression_binary(r->arena, op, product, read_factor(r));
    }
    return product;
}

static const ty_expression *read_sum(reader *r)
{
    const ty_expression *sum = read_product(r);
    while (take(r, '+') || take(r, '-')) {
        ty_op op = r->at[-1] == '+' ? TY_OP_ADD : TY_OP_SUBTRACT;
        sum = ty_expression_binary(r->arena, op, sum, read_product(r));
    }
    return sum;
}

const ty_expression *ty_notation_read(ty_arena *arena, const char *formula)
{
    reader r = {.arena = arena, .at = formula};
    do {
        r.at += strspn(r.at, " ");
        unsigned char name = r.at[1] == '=' ? (unsigned char)r.at[0] : '_';
        r.at += name == '_' ? 0 : 2;
        const ty_expression *value = read_sum(&r);
        r.named[name] = r.named['_'] = value;
    } while (take(&r, ';'));
    return r.named['_'];
}
