#include "parser/operand.h"

#include "parser/array.h"
#include "parser/grammar.h"
#include "parser/messages.h"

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
            ty_store_adopt_held(p->in->memory, store);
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
    p->arena = store ? &store->arena : p->lasting;
    memory->first_held = memory->held.count;

    ty_grammar_parse(p);
    keep_result(p, &operand->result, store);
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

void ty_read_scene(ty_parser *p)
{
    parse_from(p, TOKEN_GO_SCENE, TY_STOP_NEVER);
}

void ty_read_default(ty_parser *p)
{
    parse_from(p, TOKEN_GO_DEFAULT, TY_STOP_NEVER);
}

double ty_read_condition(ty_parser *p)
{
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

static bool is_separator(const ty_token *token)
{
    return token->kind == TY_TOKEN_SYMBOL &&
           (token->code == ',' || token->code == ';' || token->code == ')' || token->code == ']');
}

/* Whether an expression may go on after an identifier with this value. */
static bool may_continue(ty_parser *p, ty_value_type type)
{
    if (type == TY_VALUE_FUNCTION || type == TY_VALUE_SPLINE)
        return ty_token_is(ty_peek(p), '(');
    return type == TY_VALUE_NUMBER && !is_separator(ty_peek(p));
}

/* Reads a value that starts with an identifier. If that is all of it, `lone` refers to it. */
static ty_value read_from_identifier(ty_parser *p, ty_stop stop, ty_reference *lone)
{
    ty_place start = ty_token_place(p, p->in->next);
    *lone = ty_read_identifier(p);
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
    /* Every block starts with a reserved word. */
    const ty_token *token = p->in->next;
    ty_store *store =
        token->kind == TY_TOKEN_WORD && ty_word_group_of(token->code) == TY_GRAMMAR_WORD
            ? ty_store_create(p->in->memory)
            : NULL;
    ty_operand operand = {.entry = TOKEN_GO_VALUE, .stop = stop, .start = ty_token_place(p, token)};
    parse(p, &operand, store);
    if (store)
        ty_release(p->in->memory, &store->counted);
    return operand.result;
}

/* The cell of `lone` is NULL unless the value is one identifier and nothing more. */
static ty_value read_any(ty_parser *p, ty_stop stop, ty_reference *lone, ty_place *start)
{
    ty_nest(p);
    const ty_token *token = ty_expand(p);
    ty_value value;
    *start = ty_token_place(p, token);
    lone->cell = NULL;
    if (token->kind == TY_TOKEN_NAME && ty_lookup(token->name))
        value = read_from_identifier(p, stop, lone);
    else if (token->kind == TY_TOKEN_NUMBER && is_separator(token + 1))
        value = (ty_value){TY_VALUE_NUMBER, .number = ty_float(ty_take(p)->number)};
    else if (token->kind == TY_TOKEN_WORD && token->code == TY_WORD_array)
        value = ty_read_array(p);
    else
        value = read_by_grammar(p, stop);
    ty_unnest(p);
    return value;
}

static ty_value read_copy(ty_parser *p, ty_stop stop, ty_place *start)
{
    ty_reference lone;
    ty_value value = read_any(p, stop, &lone, start);
    if (lone.cell)
        ty_reference_release(p, &lone);
    return value;
}

ty_value ty_read_value(ty_parser *p, ty_stop stop)
{
    ty_place start;
    return read_copy(p, stop, &start);
}

double ty_read_float(ty_parser *p, ty_stop stop)
{
    ty_place start;
    ty_value value = read_copy(p, stop, &start);
    if (value.type != TY_VALUE_NUMBER || value.number.width != 1)
        ty_fail(p->trap, start, "expected a float, found %s", ty_value_description(&value));
    return value.number.at[0];
}

static ty_reference read_argument(ty_parser *p)
{
    ty_reference reference;
    ty_place start;
    ty_value value = read_any(p, TY_STOP_AT_IDENTIFIERS, &reference, &start);
    if (reference.cell && value.type != TY_VALUE_FUNCTION) {
        ty_value_release(p->in->memory, &value);
        return reference;
    }
    if (reference.cell)
        ty_reference_release(p, &reference);
    reference = ty_reference_create(p);
    reference.cell->value = value;
    return reference;
}

size_t ty_read_arguments(ty_parser *p)
{
    size_t count = 0;
    ty_nest(p);
    ty_expect_symbol(p, '(');
    for (; !ty_accept_symbol(p, ')'); count++) {
        ty_reference argument = read_argument(p);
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
