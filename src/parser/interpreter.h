/* The state of the expander, which runs directives and macros between the lexer and the grammar. */
#ifndef TY_PARSER_INTERPRETER_H
#define TY_PARSER_INTERPRETER_H

#include "lexer/lexer.h"
#include "parser/symbols.h"

/* A file or a macro's body that is being read. Each has a scope. */
typedef struct ty_frame {
    const ty_token *next; /* Saved while an inner frame is read. */
    ty_store *tokens;
    ty_scanner scanner;   /* Of a macro's, only the source is set. */
    const ty_name *macro; /* NULL for a file. */
    ty_place entry;       /* Its call or #include. */
    uint64_t serial;      /* Tells it from every other frame and run of tokens. */
} ty_frame;

typedef struct ty_loop {
    const ty_token *opener, *body;
    ty_reference variable;
    double last, step;
} ty_loop;

/* What a declaration assigns to. In a tuple, a place that is left empty has no cell. */
typedef struct ty_target_slot {
    ty_reference reference;
    const char *deprecation;
    bool is_optional;
} ty_target_slot;

/* What ends an operand that has no closing token, once it is complete and outside all brackets. */
typedef enum ty_stop {
    TY_STOP_NEVER,
    TY_STOP_AT_IDENTIFIERS,
    TY_STOP_AT_DIRECTIVES /* At macro calls and identifiers too. */
} ty_stop;

/* One call of the grammar: for the scene, or for an operand of a directive or a macro. */
typedef struct ty_operand {
    int entry;             /* The token that selects the rule to start from, until it is sent. */
    const ty_value *first; /* An identifier that was read before the grammar was called. */
    ty_stop stop;
    ty_place start;

    size_t brackets, angles; /* How many are open. */
    uint64_t sums; /* A bit for each open `(`, the innermost lowest: it is in or of a sum. */
    size_t token_count;
    int last_token;
    bool complete;         /* The last token can end an operand. */
    bool drops_semicolon;  /* A declaration's optional `;` may come next. */
    size_t first_variable; /* Those of the function being read start here; else SIZE_MAX. */

    ty_digest content, content_before_camera; /* See content_digest.h. */

    ty_value result; /* It owns nothing: its piece is held. */
} ty_operand;

typedef struct ty_interpreter {
    const ty_token *next;
    const ty_source *source;
    ty_place place; /* Of the last token read. */
    ty_operand *operand;
    size_t nesting;
    ty_memory *memory;

    size_t level; /* The index of the current frame. */
    uint64_t serials;
    ty_frame frames[TY_MOST_FRAMES];
    ty_symbols symbols;
    ty_names names;
    ty_names sources; /* Paths. Each one's meaning is the source last read from it. */
    ty_names written; /* The names of files. Those that the scene wrote have a meaning. */

    /* Stacks that nested operands share. */
    TY_LIST(ty_loop) loops;
    TY_LIST(ty_reference) arguments;
    TY_LIST(ty_target_slot) slots;
    TY_LIST(ty_number) numbers;
    TY_LIST(const struct ty_text *) texts;
    TY_LIST(const struct ty_expression *) formulas;
    TY_LIST(const ty_name *) variables;
    TY_LIST(ty_place) braces;

    ty_digest content;         /* Of the scene and its defaults. */
    TY_LIST(uint32_t) streams; /* The states of rand(). */

    ty_log log;               /* The options' log, less repeated warnings. */
    ty_names warnings;        /* Those already given. */
    size_t warning_count;     /* With repeats. */
    TY_LIST(ty_place) warned; /* The places of ty_warn_once(). */

    ty_place unfinished; /* The start of the expression in which the failure is. */
    bool misread;        /* The failure is one that prose, read as code, would cause. */
} ty_interpreter;

static inline ty_place ty_token_place(const ty_parser *p, const ty_token *token)
{
    return (ty_place){p->in->source, token->offset};
}

/* Consumes the next token, which must not end its run. */
static inline const ty_token *ty_take(ty_parser *p)
{
    ty_interpreter *in = p->in;
    in->place = ty_token_place(p, in->next);
    in->operand->drops_semicolon = false;
    return in->next++;
}

/* Counts a step of the recursion through directives, calls and their operands. */
static inline void ty_nest(ty_parser *p)
{
    if (++p->in->nesting > TY_MOST_NESTING)
        ty_fail(p->errors, TY_NOWHERE,
                "directives, calls and values are nested too deeply: the limit is %d",
                TY_MOST_NESTING);
}

static inline void ty_unnest(ty_parser *p)
{
    p->in->nesting--;
}

#endif
