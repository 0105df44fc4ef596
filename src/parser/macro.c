/* A macro is a place in a run of tokens, which it keeps alive. */
#include "parser/builtins.h"
#include "parser/directives.h"
#include "parser/messages.h"
#include "parser/operand.h"

typedef struct macro {
    ty_counted counted;
    ty_store *tokens;
    const ty_source *source;
    const ty_token *parameters, *body; /* The first are names, with commas among them. */
    size_t parameter_count;
} macro;

static void drop_macro(ty_memory *memory, ty_counted *piece)
{
    ty_release(memory, &((macro *)piece)->tokens->counted);
}

/* Fails at a directive, before ty_peek() could take the macro's own #end for that of a call. */
static void stay_in_heading(ty_parser *p, const char *expected)
{
    if (p->in->next->kind == TY_TOKEN_DIRECTIVE)
        ty_fail(p->trap, ty_token_place(p, p->in->next), "expected %s, found %s", expected,
                ty_describe_token(p, p->in->next));
}

static bool take_in_heading(ty_parser *p, int symbol)
{
    stay_in_heading(p, "the macro's parameters in parentheses");
    return ty_take_symbol(p, symbol);
}

void ty_define_macro(ty_parser *p, const ty_token *directive)
{
    ty_interpreter *in = p->in;
    stay_in_heading(p, "the macro's name");
    ty_name *name = ty_read_name(p);
    if (!take_in_heading(p, '('))
        ty_fail_expecting(p, "'('");

    macro *defined = ty_counted_create(in->memory, sizeof *defined, drop_macro);
    defined->tokens = in->frames[in->level].tokens;
    defined->tokens->counted.uses++;
    defined->source = in->source;
    defined->parameters = in->next;
    for (; !take_in_heading(p, ')'); defined->parameter_count++) {
        ty_read_name(p);
        take_in_heading(p, ',');
    }
    defined->body = in->next;
    in->next = ty_block_end(directive) + 1;
    ty_reference_write(p, &ty_binding_at(p, name, 0)->reference,
                       &(ty_value){TY_VALUE_MACRO, .piece = &defined->counted});
}

void ty_call_macro(ty_parser *p)
{
    ty_interpreter *in = p->in;
    const ty_name *name = ty_take(p)->name;
    ty_place place = in->place;
    /* A copy, since an argument may redefine the macro. */
    macro called = *(macro *)ty_lookup(name)->reference.cell->value.piece;
    called.tokens->counted.uses++;

    size_t count = ty_read_arguments(p);
    ty_check_count(p, name->text, count, called.parameter_count, called.parameter_count, place);
    ty_frame_push(p, &(ty_frame){.next = called.body,
                                 .tokens = called.tokens,
                                 .scanner.source = called.source,
                                 .macro = name,
                                 .entry = place});
    in->arguments.count -= count;
    const ty_token *parameter = called.parameters;
    for (size_t i = 0; i < count; i++, parameter++) {
        parameter += ty_token_is(parameter, ',');
        ty_bind(p, parameter->name, in->level, &in->arguments.items[in->arguments.count + i]);
    }
}
