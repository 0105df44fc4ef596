#include "parser/parser.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "parser/content_digest.h"
#include "parser/directives.h"
#include "parser/messages.h"
#include "parser/number.h"
#include "parser/operand.h"

typedef struct run {
    ty_parser parser;
    ty_interpreter in;
    ty_parse_options options;
    ty_file_uses uses;    /* Unless the options bring their own. */
    ty_operand outermost; /* Stands around the scene's, so that every operand has an outer one. */
    const struct ty_scene *scene;
    ty_digest text;
} run;

static const char out_of_memory[] = "tyndall: error: out of memory\n";

static void define(ty_parser *p, const char *spelling, const ty_value *value)
{
    ty_name *name = ty_names_intern(&p->in->names, spelling, strlen(spelling));
    if (name->word != TY_NO_WORD)
        ty_fail(p->errors, TY_NOWHERE, "cannot declare '%s': it is a reserved word", spelling);
    ty_reference_write(p, &ty_binding_at(p, name, 0)->reference, value);
}

static void define_floats(ty_parser *p, const ty_definition *floats, size_t count)
{
    for (size_t i = 0; i < count; i++)
        define(p, floats[i].name,
               &(ty_value){TY_VALUE_NUMBER, .number = ty_float(floats[i].value)});
}

/* Unlike `clock`, these are ordinary identifiers, which a scene may declare anew. */
static void predefine(ty_parser *p)
{
    const ty_parse_options *options = p->options;
    const ty_animation *animation = &options->animation;
    const ty_definition floats[] = {
        {"image_width", options->image_width},       {"image_height", options->image_height},
        {"initial_clock", animation->initial_clock}, {"final_clock", animation->final_clock},
        {"initial_frame", animation->initial_frame}, {"final_frame", animation->final_frame},
        {"clock_delta", animation->clock_delta},     {"frame_number", animation->frame_number}};
    define_floats(p, floats, TY_COUNT(floats));
    define_floats(p, options->definitions, options->definition_count);

    const char *path = p->in->source->path;
    ty_counted *text = (ty_counted *)ty_text_copy(p, path, strlen(path));
    text->uses++;
    define(p, "input_file_name", &(ty_value){TY_VALUE_STRING, .piece = text});
}

static void read_all(void *context)
{
    run *r = context;
    ty_parser *p = &r->parser;
    p->pool = ty_pool_create(p->persistent, p->options->threads);
    ty_names_reserve(&r->in.names);
    ty_open_scene(p);
    r->text = p->inputs;
    predefine(p);
    ty_build_begin(p);
    if (p->options->version > 0)
        ty_set_version(p, p->options->version);
    if (p->options->header)
        ty_include(p, p->options->header, TY_NOWHERE);
    ty_read_scene(p);
    r->scene = ty_build_finish(p);

    /* What the scene does not point to is of no more use. */
    ty_scope_close(p, 0);
    ty_release(r->in.memory, &r->in.frames[0].tokens->counted);
    ty_arena_free(&r->in.memory->working);
}

static void set_up(run *r, ty_memory *memory, const ty_parse_options *options)
{
    memory->errors.monitor = options->monitor;
    memory->persistent = memory->working = memory->scratch = (ty_arena){.errors = &memory->errors};
    r->options = *options;
    r->options.files.uses = options->files.uses ? options->files.uses : &r->uses;
    ty_file_uses_set_error_context(r->options.files.uses, &memory->errors);
    ty_file_uses_begin_parse(r->options.files.uses);
    ty_interpreter *in = &r->in;
    r->parser = (ty_parser){.arena = &memory->persistent,
                            .persistent = &memory->persistent,
                            .frame_cache =
                                options->frame_cache ? options->frame_cache : &memory->frame_cache,
                            .errors = &memory->errors,
                            .log = &in->log,
                            .options = &r->options,
                            .version = TY_USUAL_VERSION,
                            .in = in};
    in->memory = memory;
    in->operand = &r->outermost;
    in->names = in->sources = in->written = in->warnings = (ty_names){.arena = &memory->working};
    in->log = ty_rationed_log(&r->parser);
}

static const char *failure_text(ty_parser *p)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return out_of_memory;
    ty_print_failure(p, out);
    if (fclose(out) == 0)
        return text;
    free(text);
    return out_of_memory;
}

static ty_digest world_digest(const ty_parser *p)
{
    if (!ty_digests_content(p) || p->simulates || p->options->files.uses->written.count > 0)
        return (ty_digest){0};
    ty_digest digest = p->in->content;
    ty_digest_bytes(&digest, &p->inputs, sizeof p->inputs);
    ty_digest_number(&digest, p->version);
    return digest;
}

static void free_memory(ty_parsed *parsed)
{
    if (parsed->memory)
        ty_memory_free(parsed->memory);
    free(parsed->memory);
    parsed->memory = NULL;
}

ty_parsed ty_parse(const ty_parse_options *options)
{
    ty_parsed parsed = {.error = out_of_memory, .memory = calloc(1, sizeof *parsed.memory)};
    run *r = calloc(1, sizeof *r);
    /* Numbers have a decimal point, whatever the caller's locale says. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (parsed.memory && r && plain) {
        locale_t callers = uselocale(plain);
        set_up(r, parsed.memory, options);
        bool read = ty_protect(&parsed.memory->errors, read_all, r);
        if (r->parser.pool)
            ty_pool_free(r->parser.pool);
        parsed.scene = read ? r->scene : NULL;
        parsed.error = read ? NULL : failure_text(&r->parser);
        parsed.text = r->text;
        parsed.inputs = r->parser.inputs;
        parsed.world = read ? world_digest(&r->parser) : (ty_digest){0};
        uselocale(callers);
        if (!read)
            free_memory(&parsed); /* Which closes the files that the scene left open. */
        ty_files_finish_parse(&r->options.files);
        ty_file_uses_free(&r->uses);
    }
    if (plain)
        freelocale(plain);
    free(r);
    return parsed;
}

void ty_parsed_free(ty_parsed *parsed)
{
    if (parsed->error != out_of_memory)
        free((char *)parsed->error);
    free_memory(parsed);
    *parsed = (ty_parsed){0};
}
