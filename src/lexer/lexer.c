#include "lexer/lexer.h"

/* Tokens after which a run may be cut. */
enum { RUN_LENGTH = 4000 };

/* A run is not cut within more #ifs than this, since the next would repeat them all. */
enum { MOST_CUT_IFS = 100 };

/* A block whose #end is still to come. Its fields are indices of tokens. */
typedef struct open_block {
    int32_t opener, last_branch;
    int32_t breakable; /* The opener that a #break here leaves, or -1. */
} open_block;

typedef struct lexer {
    ty_scanner *scanner;
    ty_arena *arena;
    TY_LIST(ty_token) tokens;
    TY_LIST(open_block) blocks;
    int parentheses; /* Those that are open. */
} lexer;

static _Noreturn void fail(const lexer *lex, int32_t at, const char *reason)
{
    const ty_token *token = &lex->tokens.items[at];
    ty_fail(lex->arena->errors, (ty_place){lex->scanner->source, token->offset}, "this #%s %s",
            ty_word_spelling(token->code), reason);
}

static bool is_if(ty_word word)
{
    return word == TY_WORD_if || word == TY_WORD_ifdef || word == TY_WORD_ifndef;
}

static open_block *innermost(const lexer *lex)
{
    return lex->blocks.count > 0 ? &lex->blocks.items[lex->blocks.count - 1] : NULL;
}

static int32_t breakable(const lexer *lex)
{
    return lex->blocks.count > 0 ? innermost(lex)->breakable : -1;
}

static void add_branch(lexer *lex, int32_t at, bool fits, const char *reason)
{
    open_block *block = innermost(lex);
    if (!block || !fits)
        fail(lex, at, reason);
    lex->tokens.items[block->last_branch].links.next = at - block->last_branch;
    lex->tokens.items[at].links.opener = block->opener - at;
    block->last_branch = at;
}

static void link_directive(lexer *lex, int32_t at)
{
    ty_token *tokens = lex->tokens.items;
    ty_word word = tokens[at].code;
    ty_word opener = lex->blocks.count > 0 ? tokens[innermost(lex)->opener].code : TY_NO_WORD;
    switch (word) {
    case TY_WORD_if:
    case TY_WORD_ifdef:
    case TY_WORD_ifndef:
    case TY_WORD_switch:
    case TY_WORD_while:
    case TY_WORD_for:
    case TY_WORD_macro: {
        open_block block = {at, at, is_if(word) ? breakable(lex) : at};
        TY_PUSH(lex->arena, lex->blocks) = block;
        break;
    }
    case TY_WORD_elseif: add_branch(lex, at, is_if(opener), "belongs to no #if"); break;
    case TY_WORD_else:
        add_branch(lex, at, is_if(opener) || opener == TY_WORD_switch,
                   "belongs to no #if or #switch");
        break;
    case TY_WORD_case:
    case TY_WORD_range:
        add_branch(lex, at, opener == TY_WORD_switch, "belongs to no #switch");
        break;
    case TY_WORD_break:
        tokens[at].links.opener = breakable(lex) < 0 ? 0 : breakable(lex) - at;
        break;
    case TY_WORD_end:
        add_branch(lex, at, true, "has nothing to close");
        lex->blocks.count--;
        break;
    default: break;
    }
}

/* As in the oldest scenes. */
static bool may_lack_hash(ty_word word)
{
    return word == TY_WORD_declare || word == TY_WORD_default || word == TY_WORD_include;
}

/* Turns the word just scanned into a directive, joined with the `#` before it. */
static void take_directive(lexer *lex)
{
    ty_token *word = &lex->tokens.items[lex->tokens.count - 1];
    bool marked = lex->tokens.count > 1 && ty_token_is(word - 1, '#');
    if (!marked && !may_lack_hash(word->code))
        return;
    if (lex->tokens.count > INT32_MAX)
        ty_fail(lex->arena->errors, TY_NOWHERE, "a directive's block has too many tokens");
    ty_token *first = word - marked;
    *first = (ty_token){.kind = TY_TOKEN_DIRECTIVE, .code = word->code, .offset = first->offset};
    lex->tokens.count -= marked;
    link_directive(lex, (int32_t)(lex->tokens.count - 1));
}

/* A loop or macro is replayed, so it stays whole; and so does a condition. */
static bool may_cut_after(const lexer *lex, const ty_token *token)
{
    return lex->tokens.count >= RUN_LENGTH && breakable(lex) < 0 &&
           (lex->blocks.count == 0 ||
            (lex->parentheses == 0 && lex->blocks.count <= MOST_CUT_IFS)) &&
           (ty_token_is(token, ',') || ty_token_is(token, ';') || ty_token_is(token, '}'));
}

/* Ends the run, and adds a stub for each open #if, the innermost first. */
static void cut(lexer *lex, uint32_t offset)
{
    uint32_t open = (uint32_t)lex->blocks.count;
    TY_PUSH(lex->arena, lex->tokens) =
        (ty_token){.kind = TY_TOKEN_MORE, .offset = offset, .size = open};
    for (uint32_t i = 1; i <= open; i++) {
        const open_block *block = &lex->blocks.items[open - i];
        ty_token stub = lex->tokens.items[block->opener];
        stub.kind = TY_TOKEN_MORE;
        stub.size = i;
        lex->tokens.items[block->last_branch].links.next =
            (int32_t)lex->tokens.count - block->last_branch;
        TY_PUSH(lex->arena, lex->tokens) = stub;
    }
}

/* Opens again the #ifs that a cut left open, and returns how many there are. */
static size_t resume(lexer *lex, const ty_token *more)
{
    for (const ty_token *stub = more + more->size; stub > more; stub--) {
        TY_PUSH(lex->arena, lex->tokens) =
            (ty_token){.kind = TY_TOKEN_DIRECTIVE, .code = stub->code, .offset = stub->offset};
        link_directive(lex, (int32_t)(lex->tokens.count - 1));
    }
    return more->size;
}

const ty_token *ty_lex(ty_scanner *scanner, ty_arena *arena, const ty_token *more)
{
    lexer lex = {.scanner = scanner, .arena = arena};
    size_t first = more ? resume(&lex, more) : 0;
    for (;;) {
        ty_token token = ty_scan(scanner);
        TY_PUSH(arena, lex.tokens) = token;
        if (token.kind == TY_TOKEN_END)
            break;
        lex.parentheses +=
            ty_token_is(&token, '(') - (lex.parentheses > 0 && ty_token_is(&token, ')'));
        if (token.kind == TY_TOKEN_WORD && ty_word_group_of(token.code) == TY_DIRECTIVE_WORD) {
            take_directive(&lex);
        } else if (may_cut_after(&lex, &token)) {
            cut(&lex, token.offset);
            return lex.tokens.items + first;
        }
    }
    if (innermost(&lex))
        fail(&lex, innermost(&lex)->opener, "has no #end");
    return lex.tokens.items + first;
}
