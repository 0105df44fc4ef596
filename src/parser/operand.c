#include "parser/operand.h"

#include "parser/fast_expression.h"
#include "parser/grammar.h"
#include "parser/identifiers.h"
#include "parser/initialisers.h"

/* Gives the operand's result a use of its own: a block's is that of the store that it is in. */
static void keep_result(ty_parser *p, ty_value *result, ty_store *store)
{
    if (result->type == TY_VALUE_STRING) {
        result->piece->uses++;
    } else if (result->type > TY_VALUE_NUMBER) {
        result->piece = &store->counted;
        store->counted.uses++;
        if (result->type == TY_VALUE_TRANSFORM)
            result->data = TY_CLONE(&store->arena, (const ty_transform *)result->data);
        /* Transforms and splines copy the numbers of what they are made from. */
        if (result->type != TY_VALUE_TRANSFORM && result->type != TY_VALUE_SPLINE)
            ty_store_adopt_held(p->in->memory, store, result->data);
    }
}

/* Blocks are built in `store`; if that is NULL they are part of the scene. */
static void parse(ty_parser *p, ty_operand *operand, ty_store *store)
{
    ty_interpreter *in = p->in;
    ty_memory *memory = in->memory;
    ty_operand *outer = in->operand;
    ty_arena *arena = p->arena;
    size_t first_held = memory->first_held;
    operand->first_variable = SIZE_MAX;
    outer->drops_semicolon = false;
    in->operand = operand;
    p->arena = store ? &store->arena : p->persistent;
    memory->first_held = memory->held.count;

    ty_grammar_parse(p);
    keep_result(p, &operand->result, store);
    if (store)
        store->content = operand->content;
    ty_release_held(memory);

    memory->first_held = first_held;
    p->arena = arena;
    in->operand = outer;
}

static ty_value parse_from(ty_parser *p, int entry, ty_stop stop)
{
    ty_operand operand = {.entry = entry, .stop = stop, .start = p->in->place};
    parse(p, &operand, NULL);
    return operand.result;
}

static void read_content(ty_parser *p, int entry)
{
    ty_operand operand = {.entry = entry, .stop = TY_STOP_NEVER, .start = p->in->place};
    parse(p, &operand, NULL);
    ty_digest_bytes(&p->in->content, &operand.content, sizeof operand.content);
}

void ty_read_scene(ty_parser *p)
{
    read_content(p, TOKEN_GO_SCENE);
}

void ty_read_default(ty_parser *p)
{
    read_content(p, TOKEN_GO_DEFAULT);
}

double ty_read_condition(ty_parser *p)
{
    ty_number quick;
    const ty_token *start = p->in->next;
    if (ty_token_is(start, '(') && ty_fast_bracketed(p, &quick))
        return ty_to_float(p, &quick, ty_token_place(p, start + 1));
    return parse_from(p, TOKEN_GO_CONDITION, TY_STOP_NEVER).number.at[0];
}

ty_text *ty_read_text(ty_parser *p)
{
    return (ty_text *)parse_from(p, TOKEN_GO_TEXT, TY_STOP_NEVER).piece;
}

ty_text *ty_read_file_name(ty_parser *p)
{
    return (ty_text *)parse_from(p, TOKEN_GO_FILE_NAME, TY_STOP_NEVER).piece;
}

/* Whether an expression may go on after an identifier with this value. */
static bool may_continue(ty_parser *p, ty_value_type type)
{
    if (type == TY_VALUE_FUNCTION || type == TY_VALUE_SPLINE)
        return ty_token_is(ty_peek(p), '(');
    return type == TY_VALUE_NUMBER && !ty_is_separator(ty_peek(p));
}

/* Reads the rest of a value that starts with the identifier `lone`. If there is more, that loses
 * its cell. */
static ty_value read_after_identifier(ty_parser *p, ty_stop stop, ty_place start,
                                      ty_reference *lone)
{
    ty_value value = ty_value_share(ty_reference_read(p, lone));
    if (!may_continue(p, value.type))
        return value;

    ty_operand operand = {.entry = TOKEN_GO_VALUE, .first = &value, .stop = stop, .start = start};
    parse(p, &operand, NULL);
    ty_value_release(p->in->memory, &value);
    if (operand.token_count > 0) {
        ty_reference_release(p, lone);
        lone->cell = NULL;
    }
    return operand.result;
}

static ty_value read_by_grammar(ty_parser *p, ty_stop stop)
{
    /* Every block starts with a keyword. */
    const ty_token *token = p->in->next;
    bool may_be_block = token->kind == TY_TOKEN_WORD
                            ? ty_word_group_of(token->code) == TY_GRAMMAR_WORD
                            : token->kind == TY_TOKEN_NAME;
    ty_store *store = may_be_block ? ty_store_create(p->in->memory) : NULL;
    ty_operand operand = {.entry = TOKEN_GO_VALUE, .stop = stop, .start = ty_token_place(p, token)};
    parse(p, &operand, store);
    if (store)
        ty_release(p->in->memory, &store->counted);
    return operand.result;
}

/* Reads from an expanded token on. The cell of `lone` is NULL unless the value is one identifier
 * and nothing more. */
static ty_value read_any(ty_parser *p, ty_stop stop, ty_reference *lone)
{
    const ty_token *token = p->in->next;
    lone->cell = NULL;
    if (ty_starts_identifier(token)) {
        ty_place start = ty_token_place(p, token);
        *lone = ty_read_identifier(p);
        return read_after_identifier(p, stop, start, lone);
    }
    if (ty_is_word(token, TY_WORD_array))
        return ty_read_array(p);
    return ty_is_word(token, TY_WORD_dictionary) ? ty_read_dictionary(p) : read_by_grammar(p, stop);
}

/* Returns where the value starts. */
static ty_place read_copy(ty_parser *p, ty_stop stop, ty_value *value)
{
    ty_nest(p);
    ty_place start = ty_token_place(p, ty_expand(p));
    value->type = TY_VALUE_NUMBER;
    if (!ty_fast_operand(p, &value->number)) {
        ty_reference lone;
        *value = read_any(p, stop, &lone);
        if (lone.cell)
            ty_reference_release(p, &lone);
    }
    if (value->type == TY_VALUE_NUMBER)
        ty_number_store(&value->number);
    ty_unnest(p);
    return start;
}

void ty_read_value(ty_parser *p, ty_stop stop, ty_value *value)
{
    read_copy(p, stop, value);
}

double ty_read_float(ty_parser *p, ty_stop stop)
{
    ty_value value;
    ty_place start = read_copy(p, stop, &value);
    if (value.type != TY_VALUE_NUMBER || value.number.width != 1)
        ty_fail(p->errors, start, "expected a float, found %s", ty_value_description(&value));
    return value.number.at[0];
}

static bool may_be_lone(const ty_token *token)
{
    return token->kind == TY_TOKEN_NAME &&
           (token[1].kind != TY_TOKEN_SYMBOL || ty_is_separator(token + 1) || token[1].code == '[');
}

/* `copy` holds the value of an argument, and `lone` is as read_any() leaves it. */
static ty_reference choose_argument(ty_parser *p, ty_reference copy, ty_reference lone)
{
    ty_value *value = &copy.cell->value;
    if (value->type == TY_VALUE_NUMBER)
        ty_number_store(&value->number);
    if (!lone.cell)
        return copy;
    bool copied = value->type == TY_VALUE_FUNCTION;
    ty_reference_release(p, copied ? &lone : &copy);
    return copied ? copy : lone;
}

ty_reference ty_read_argument(ty_parser *p)
{
    ty_reference lone = {0}, copy = ty_reference_create(p);
    ty_value *value = &copy.cell->value;
    value->type = TY_VALUE_NUMBER;
    if (may_be_lone(p->in->next) || !ty_fast_operand(p, &value->number))
        *value = read_any(p, TY_STOP_AT_IDENTIFIERS, &lone);
    return choose_argument(p, copy, lone);
}

static bool ends_value(const ty_token *token)
{
    return ty_is_separator(token) || ty_token_is(token, '}');
}

ty_reference ty_read_optional_argument(ty_parser *p)
{
    const ty_token *token = ty_expand(p);
    if (!ty_starts_identifier(token)) {
        bool is_undeclared =
            token->kind == TY_TOKEN_NAME && !token->name->added && ends_value(token + 1);
        return ends_value(token) || (is_undeclared && ty_take(p)) ? (ty_reference){0}
                                                                  : ty_read_argument(p);
    }
    ty_place start = ty_token_place(p, token);
    ty_reference lone = ty_read_optional_identifier(p);
    if (!lone.cell)
        return lone;
    ty_reference copy = ty_reference_create(p);
    copy.cell->value = read_after_identifier(p, TY_STOP_AT_IDENTIFIERS, start, &lone);
    return choose_argument(p, copy, lone);
}

void ty_read_optional_value(ty_parser *p, ty_value *value)
{
    ty_nest(p);
    ty_reference argument = ty_read_optional_argument(p);
    ty_unnest(p);
    *value = (ty_value){.type = TY_VALUE_UNSET};
    if (argument.cell) {
        *value = ty_value_share(ty_reference_read(p, &argument));
        ty_reference_release(p, &argument);
    }
}

size_t ty_read_arguments(ty_parser *p)
{
    size_t count = 0;
    ty_nest(p);
    ty_expect_symbol(p, '(');
    for (; !ty_accept_symbol(p, ')'); count++) {
        ty_reference argument = ty_read_argument(p);
        TY_PUSH(&p->in->memory->working, p->in->arguments) = argument;
        ty_accept_symbol(p, ',');
    }
    ty_unnest(p);
    return count;
}

void ty_drop_arguments(ty_parser *p, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ty_reference_release(p, &p->in->arguments.items[--p->in->arguments.count]);
}
