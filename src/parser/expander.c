#include "parser/expander.h"

#include <ctype.h>

#include "parser/builtins.h"
#include "parser/containers.h"
#include "parser/content_digest.h"
#include "parser/directives.h"
#include "parser/fast_expression.h"
#include "parser/functions.h"
#include "parser/grammar.h"
#include "parser/identifiers.h"
#include "parser/macro.h"
#include "parser/messages.h"
#include "parser/queries.h"
#include "parser/text.h"

/* A function's parameter hides a macro of its name. */
static bool names_macro(const ty_parser *p, const ty_token *token)
{
    const ty_binding *binding = ty_lookup(token->name);
    return binding && binding->reference.cell->value.type == TY_VALUE_MACRO &&
           (p->in->operand->first_variable == SIZE_MAX || ty_variable_index(p, token->name) < 0);
}

/* Whether an operand that could end here does so before any token that cannot continue it. */
static bool may_stop(const ty_operand *operand)
{
    return operand->complete && operand->stop != TY_STOP_NEVER &&
           operand->brackets + operand->angles == 0;
}

/* A number must go on to its `;`, so the end of the branch that it stands in does not end it. */
static bool number_passes(const ty_parser *p, const ty_token *directive)
{
    if (p->version < TY_SEMICOLON_VERSION || p->in->operand->last_token == '}' ||
        directive->links.opener == 0)
        return false;
    ty_word opener = directive[directive->links.opener].code;
    return opener != TY_WORD_while && opener != TY_WORD_for;
}

/* A `#` before anything but a directive is ignored, unless that looks like a misspelt one. */
static void skip_hash(ty_parser *p)
{
    const ty_token *hash = p->in->next++, *next = p->in->next;
    if (next->kind == TY_TOKEN_NAME && !ty_lookup(next->name))
        ty_fail_directive(p, next->name, ty_token_place(p, hash));
}

/* With `stopping`, it returns a directive or a macro's name that ends the operand. */
static inline const ty_token *expand(ty_parser *p, bool stopping)
{
    for (;;) {
        const ty_token *token = ty_peek(p);
        if (token->kind == TY_TOKEN_DIRECTIVE && (!stopping || number_passes(p, token)))
            ty_run_directive(p);
        else if (token->kind == TY_TOKEN_NAME && !stopping && names_macro(p, token))
            ty_call_macro(p);
        else if (ty_token_is(token, ';') && p->in->operand->drops_semicolon)
            ty_take(p);
        else if (ty_token_is(token, '#'))
            skip_hash(p);
        else
            return token;
    }
}

const ty_token *ty_expand_any(ty_parser *p)
{
    return expand(p, false);
}

void ty_expect_symbol(ty_parser *p, int symbol)
{
    if (!ty_accept_symbol(p, symbol))
        ty_fail_expecting(p, (char[]){'\'', (char)symbol, '\'', '\0'});
}

static int send_value(ty_parser *p, const ty_value *value, TY_GRAMMAR_STYPE *out)
{
    p->in->operand->complete = value->type != TY_VALUE_FUNCTION && value->type != TY_VALUE_SPLINE;
    if (value->type == TY_VALUE_NUMBER) {
        out->TOKEN_NUMBER = value->number;
        return TOKEN_NUMBER;
    }
    ty_hold(p->in->memory, value->piece);
    if (value->type >= TY_VALUE_OBJECT)
        ty_content_add(p, &((const ty_store *)value->piece)->content, sizeof(ty_digest));
    switch (value->type) {
    case TY_VALUE_STRING:
        out->TOKEN_STRING_ID = (const ty_text *)value->piece;
        return TOKEN_STRING_ID;
#define SEND_BLOCK(type, name) \
    case TY_VALUE_##type: out->TOKEN_##type##_ID = value->data; return TOKEN_##type##_ID;
        TY_SCENE_TYPES(SEND_BLOCK)

    default: return TOKEN_MISFIT;
    }
}

static int send_number(ty_parser *p, ty_number number, TY_GRAMMAR_STYPE *out)
{
    p->in->operand->complete = true;
    out->TOKEN_NUMBER = number;
    return TOKEN_NUMBER;
}

static int send_word(ty_parser *p, ty_word word, TY_GRAMMAR_STYPE *out)
{
#define TOKEN_OF(word) [TY_WORD_##word] = TOKEN_WORD_##word,
    static const short tokens[TY_WORD_COUNT] = {TY_GRAMMAR_WORDS(TOKEN_OF) TY_ADDED_WORDS(TOKEN_OF)
                                                    TY_WORDS_OF_3_8(TOKEN_OF)};
    ty_operand *operand = p->in->operand;
    operand->complete = operand->last_token == '.' || ty_is_axis(word);
    if (word == TY_WORD_tau)
        return send_number(p, ty_float(2 * TY_PI), out);
    if (tokens[word])
        return tokens[word];
    switch (ty_word_group_of(word)) {
    case TY_UNARY_WORD: out->TOKEN_UNARY = word; return TOKEN_UNARY;
    case TY_BUILTIN_WORD: out->TOKEN_BUILTIN = word; return TOKEN_BUILTIN;
    case TY_CONSTANT_WORD: return send_number(p, ty_float(ty_constant(p, word)), out);
    case TY_QUERY_WORD: return send_number(p, ty_query(p, word), out);
    case TY_ADDED_WORD:
    case TY_DIRECTIVE_WORD:
    case TY_GRAMMAR_WORD: break;
    }
    return word == TY_WORD_version ? send_number(p, ty_float(p->version), out) : TOKEN_MISFIT;
}

static int send_identifier(ty_parser *p, TY_GRAMMAR_STYPE *out)
{
    ty_reference reference = ty_read_identifier(p);
    int token = send_value(p, ty_reference_read(p, &reference), out);
    ty_reference_release(p, &reference);
    return token;
}

/* After a dot, an added word is a keyword even if it is declared too. */
static int send_name(ty_parser *p, const ty_name *name, TY_GRAMMAR_STYPE *out)
{
    ty_interpreter *in = p->in;
    if (in->operand->first_variable != SIZE_MAX) {
        out->TOKEN_VARIABLE = ty_variable_index(p, name);
        if (out->TOKEN_VARIABLE >= 0 && ty_take(p))
            return TOKEN_VARIABLE;
    }
    const ty_binding *binding =
        name->added && in->operand->last_token == '.' ? NULL : ty_lookup(name);
    if (!binding && !ty_names_scope(in->next) && ty_take(p))
        return name->added ? send_word(p, name->added, out) : TOKEN_MISFIT;
    if (!binding || ty_is_container(&binding->reference.cell->value) ||
        binding->reference.depth > 0 || binding->reference.cell->deprecation)
        return send_identifier(p, out);
    ty_take(p);
    return send_value(p, &binding->reference.cell->value, out);
}

/* Whether a `(` after this token holds one expression, and not a list of arguments. */
static bool opens_sum(int token)
{
    return token != TOKEN_BUILTIN && token != TOKEN_FUNCTION_ID && token != TOKEN_WORD_vstr;
}

/* `<` and `>` are brackets only outside other brackets, and only where they cannot compare. */
static int send_symbol(ty_parser *p, int symbol, ty_place place)
{
    ty_interpreter *in = p->in;
    ty_operand *operand = in->operand;
    bool closes = false;
    switch (symbol) {
    case '{': TY_PUSH(&in->memory->working, in->braces) = place; /* Falls through. */
    case '[': operand->brackets++; break;
    case '(':
        operand->brackets++;
        operand->sums = operand->sums << 1 | (operand->sums & 1) | opens_sum(operand->last_token);
        break;
    case '}': in->braces.count -= in->braces.count > 0; /* Falls through. */
    case ')':
    case ']':
        closes = true;
        operand->sums >>= symbol == ')';
        operand->brackets -= operand->brackets > 0;
        break;
    case '<': operand->angles += operand->brackets == 0 && !operand->complete; break;
    case '>':
        closes = operand->brackets == 0 && operand->angles > 0;
        operand->angles -= closes;
        break;
    case TY_LESS_EQUAL: symbol = TOKEN_LESS_EQUAL; break;
    case TY_GREATER_EQUAL: symbol = TOKEN_GREATER_EQUAL; break;
    case TY_NOT_EQUAL: symbol = TOKEN_NOT_EQUAL; break;
    default: break;
    }
    operand->complete = closes;
    return symbol;
}

/* Whether a token is left unread after a complete operand. The grammar may look ahead at the rest,
 * since reading them has no effect that ty_unread() cannot undo. */
static bool stops_operand(const ty_token *token)
{
    if (token->kind == TY_TOKEN_SYMBOL)
        return token->code == ',' || token->code == ';' || token->code == ')' ||
               token->code == ']' || token->code == '}';
    return token->kind != TY_TOKEN_WORD || ty_word_group_of(token->code) != TY_GRAMMAR_WORD;
}

/* After an operand a `<` may compare, and a function's body has no vectors. */
static bool starts_vector(const ty_operand *operand, const ty_token *token)
{
    return ty_token_is(token, '<') && !operand->complete && operand->first_variable == SIZE_MAX;
}

/* Version 1 has sums only in parentheses, and needs no commas: `<1 -1 0>` has three components. */
static bool sign_starts_number(const ty_parser *p, const ty_token *token)
{
    const ty_operand *operand = p->in->operand;
    return p->version < TY_EXPRESSION_VERSION &&
           (operand->last_token == TOKEN_NUMBER || operand->last_token == '>') &&
           !(operand->sums & 1) && operand->first_variable == SIZE_MAX &&
           (ty_token_is(token, '-') || ty_token_is(token, '+')) &&
           token[1].offset == token->offset + 1 &&
           isspace((unsigned char)p->in->source->text[token->offset - (token->offset > 0)]);
}

static int send_token(ty_parser *p, TY_GRAMMAR_STYPE *out, ty_place *place)
{
    ty_operand *operand = p->in->operand;
    bool stopping = may_stop(operand);
    const ty_token *token = expand(p, stopping && operand->stop == TY_STOP_AT_DIRECTIVES);
    *place = ty_token_place(p, token);
    if (stopping && stops_operand(token))
        return TOKEN_STOP;
    if (sign_starts_number(p, token) && !stopping)
        return send_symbol(p, ',', *place);
    operand->token_count++;
    if (starts_vector(operand, token) && ty_fast_bracketed(p, &out->TOKEN_NUMBER)) {
        operand->complete = true;
        return TOKEN_NUMBER;
    }
    switch ((ty_token_kind)token->kind) {
    case TY_TOKEN_NUMBER: return send_number(p, ty_float(ty_take(p)->number), out);
    case TY_TOKEN_SYMBOL: return send_symbol(p, ty_take(p)->code, *place);
    case TY_TOKEN_WORD:
        return ty_names_scope(token) ? send_identifier(p, out)
                                     : send_word(p, ty_take(p)->code, out);
    case TY_TOKEN_NAME: return send_name(p, token->name, out);
    case TY_TOKEN_STRING:
        operand->complete = true;
        out->TOKEN_LITERAL = ty_take(p)->size;
        return TOKEN_LITERAL;
    case TY_TOKEN_STRAY: ty_take(p); return TOKEN_MISFIT;
    case TY_TOKEN_DIRECTIVE:
    case TY_TOKEN_MORE:
    case TY_TOKEN_END: break;
    }
    return TOKEN_END;
}

static void digest_token(ty_parser *p, int token, const TY_GRAMMAR_STYPE *value, ty_place place)
{
    ty_content_add(p, &token, sizeof token);
    switch (token) {
    case TOKEN_STRING_ID:
        ty_content_add(p, value->TOKEN_STRING_ID->bytes, value->TOKEN_STRING_ID->size);
        break;
    case TOKEN_LITERAL:
        ty_content_add(p, place.source->text + place.offset + 1, value->TOKEN_LITERAL);
        break;
    case TOKEN_UNARY: ty_content_add(p, &value->TOKEN_UNARY, sizeof value->TOKEN_UNARY); break;
    case TOKEN_BUILTIN:
        ty_content_add(p, &value->TOKEN_BUILTIN, sizeof value->TOKEN_BUILTIN);
        break;
    case TOKEN_VARIABLE:
        ty_content_add(p, &value->TOKEN_VARIABLE, sizeof value->TOKEN_VARIABLE);
        break;
    case '{': ty_content_add(p, &p->version, sizeof p->version); break;
    default: break;
    }
}

int ty_grammar_lex(TY_GRAMMAR_STYPE *out, ty_place *place, ty_parser *p)
{
    ty_operand *operand = p->in->operand;
    int token = operand->entry;
    if (token) {
        *place = operand->start;
        operand->entry = 0;
    } else if (operand->first) {
        *place = operand->start;
        token = send_value(p, operand->first, out);
        operand->first = NULL;
    } else {
        token = send_token(p, out, place);
    }
    if (ty_digests_content(p))
        digest_token(p, token, out, *place);
    return operand->last_token = token;
}

void ty_unread(ty_parser *p, int token)
{
    if (token == TOKEN_TY_GRAMMAR_EMPTY || token == TOKEN_STOP || token == TOKEN_END)
        return;
    p->in->next--;
    p->in->operand->token_count--;
    p->in->braces.count -= token == '{';
}
