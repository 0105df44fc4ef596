#include "parser/directives.h"

#include <string.h>

#include "parser/array.h"
#include "parser/messages.h"
#include "parser/number.h"
#include "parser/operand.h"

/* These subscripts must stand in the name's own frame, whose end would close the name's scope. */
static ty_reference read_elements(ty_parser *p, const ty_binding *binding)
{
    ty_reference reference = ty_reference_share(&binding->reference);
    while (ty_token_is(p->in->next, '['))
        ty_read_subscripts(p, &reference);
    return reference;
}

ty_reference ty_read_target(ty_parser *p, bool local)
{
    ty_name *name = ty_read_name(p);
    if (!ty_token_is(p->in->next, '['))
        return read_elements(p, local ? ty_binding_at(p, name, p->in->level)
                                      : ty_binding_to_declare(p, name));
    if (!ty_lookup(name))
        ty_fail_undeclared(p, name);
    return read_elements(p, ty_lookup(name));
}

/* Discards the subscripts of an array that does not exist. */
static void skip_subscripts(ty_parser *p)
{
    while (ty_take_symbol(p, '[')) {
        ty_read_float(p, TY_STOP_AT_IDENTIFIERS);
        ty_expect_symbol(p, ']');
    }
}

static bool read_defined_name(ty_parser *p)
{
    if (ty_peek(p)->kind == TY_TOKEN_WORD && ty_take(p))
        return false;
    const ty_binding *binding = ty_lookup(ty_read_name(p));
    if (!binding) {
        skip_subscripts(p);
        return false;
    }
    ty_reference reference = ty_reference_share(&binding->reference);
    const ty_value *value = ty_reference_read(p, &reference);
    while (value->type != TY_VALUE_UNSET && ty_token_is(p->in->next, '['))
        value = ty_read_subscripts(p, &reference);
    bool defined = value->type != TY_VALUE_UNSET;
    ty_reference_release(p, &reference);
    skip_subscripts(p);
    return defined;
}

bool ty_read_defined(ty_parser *p)
{
    if (!ty_take_symbol(p, '('))
        ty_fail_expecting(p, "'('");
    bool defined = read_defined_name(p);
    ty_expect_symbol(p, ')');
    return defined;
}

static bool take_word(ty_parser *p, ty_word word)
{
    const ty_token *token = ty_peek(p);
    return token->kind == TY_TOKEN_WORD && token->code == word && ty_take(p);
}

/* Reads `deprecated [once] ["message"]`. Returns the warning, or NULL if none is asked for. */
static const char *read_deprecation(ty_parser *p)
{
    if (!take_word(p, TY_WORD_deprecated))
        return NULL;
    take_word(p, TY_WORD_once);
    if (ty_peek(p)->kind != TY_TOKEN_STRING)
        return "this identifier is deprecated";
    ty_text *text = ty_read_text(p);
    const char *warning = ty_names_intern(&p->in->names, text->bytes, text->size)->text;
    ty_release(p->in->memory, &text->counted);
    return warning;
}

/* A missing `;` is reported where the value ends, not at whatever follows it. */
static void end_number(ty_parser *p, bool required)
{
    if (ty_take_symbol(p, ';'))
        return;
    const ty_token *next = ty_peek(p);
    if (required && next->kind == TY_TOKEN_SYMBOL)
        ty_fail_expecting(p, "';'");
    if (required)
        ty_fail(p->errors, TY_NOWHERE, "expected ';' after the value, found %s",
                ty_describe_token(p, next));
    ty_warn_once(p, p->in->place, "a ';' is missing after this");
}

static void declare(ty_parser *p, bool local)
{
    const char *deprecation = read_deprecation(p);
    ty_reference target = ty_read_target(p, local);
    ty_expect_symbol(p, '=');
    ty_value value;
    ty_read_value(p, TY_STOP_AT_DIRECTIVES, &value);
    ty_reference_write(p, &target, &value);
    target.cell->deprecation = deprecation;
    ty_reference_release(p, &target);
    if (value.type == TY_VALUE_NUMBER)
        end_number(p, p->version >= TY_SEMICOLON_VERSION);
    p->in->operand->drops_semicolon = true;
}

static void undefine(ty_parser *p)
{
    ty_binding *binding = ty_lookup(ty_read_name(p));
    if (!binding) {
        ty_warn_once(p, p->in->place, "this name is not declared, so #undef does nothing");
    } else if (ty_token_is(p->in->next, '[')) {
        ty_reference element = read_elements(p, binding);
        ty_reference_write(p, &element, &(ty_value){.type = TY_VALUE_UNSET});
        ty_reference_release(p, &element);
    } else {
        ty_unbind(p, binding);
    }
}

static void set_version(ty_parser *p)
{
    ty_place place = p->in->place;
    const ty_token *next = ty_peek(p);
    if (next->kind == TY_TOKEN_NAME && !ty_lookup(next->name) &&
        strcmp(next->name->text, "unofficial") == 0)
        ty_fail(
            p->errors, place,
            "this scene is for an unofficial version of POV-Ray, such as MegaPOV, whose additions "
            "Tyndall does not have; if it uses none, write #version 3.6;");
    double version = round(ty_read_float(p, TY_STOP_AT_DIRECTIVES) * 100) / 100;
    if (!(version <= TY_LATEST_VERSION))
        ty_fail(p->errors, place, "this file needs version %g of the language; Tyndall reads %g",
                version, TY_LATEST_VERSION);
    p->version = version;
    p->version_set = true;
    end_number(p, false);
    p->in->operand->drops_semicolon = true;
}

static void include(ty_parser *p)
{
    ty_place place = p->in->place;
    ty_text *name = ty_read_file_name(p);
    ty_include(p, name->bytes, place);
    ty_release(p->in->memory, &name->counted);
}

/* The standard library's private macros check the arguments of a public one, whose call is at
 * fault. Returns the place of that call, or else `place`. */
static ty_place leave_library(ty_parser *p, ty_place place)
{
    static const char prefix[] = "Tyndall_";
    for (bool checking = false; p->in->frames[p->in->level].macro; checking = true) {
        const ty_frame *frame = &p->in->frames[p->in->level];
        bool is_private = strncmp(frame->macro->text, prefix, sizeof prefix - 1) == 0;
        if (is_private || checking) {
            place = frame->entry;
            ty_frame_pop(p);
        }
        if (!is_private)
            break;
    }
    return place;
}

static void show_message(ty_parser *p, ty_word word)
{
    const ty_log *log = &p->options->log;
    ty_place place = p->in->place;
    ty_text *text = ty_read_text(p);
    int line = (int)text->size - (text->size > 0 && text->bytes[text->size - 1] == '\n');
    if (word == TY_WORD_error)
        ty_fail(p->errors, leave_library(p, place), "%.*s", line, text->bytes);
    if (word == TY_WORD_warning)
        ty_warn(log, place, "%.*s", line, text->bytes);
    else if (log->write)
        log->write(log->context, TY_DEBUG, text->bytes);
    ty_release(p->in->memory, &text->counted);
}

static void run(ty_parser *p, const ty_token *directive)
{
    switch (directive->code) {
    case TY_WORD_declare: declare(p, false); break;
    case TY_WORD_local: declare(p, true); break;
    case TY_WORD_undef: undefine(p); break;
    case TY_WORD_macro: ty_define_macro(p, directive); break;
    case TY_WORD_include: include(p); break;
    case TY_WORD_version: set_version(p); break;
    case TY_WORD_default: ty_read_default(p); break;
    case TY_WORD_fopen: ty_run_fopen(p); break;
    case TY_WORD_fclose: ty_run_fclose(p); break;
    case TY_WORD_read: ty_run_read(p); break;
    case TY_WORD_write: ty_run_write(p); break;
    case TY_WORD_debug:
    case TY_WORD_render:
    case TY_WORD_statistics:
    case TY_WORD_warning:
    case TY_WORD_error: show_message(p, directive->code); break;
    default: ty_run_control(p, directive); break;
    }
}

void ty_run_directive(ty_parser *p)
{
    ty_interpreter *in = p->in;
    bool drops_semicolon = in->operand->drops_semicolon;
    const ty_token *directive = ty_take(p);
    ty_nest(p);
    run(p, directive);
    ty_unnest(p);
    in->operand->drops_semicolon |= drops_semicolon;
}
