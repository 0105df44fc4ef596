#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "base/random.h"
#include "lexer/lexer.h"

typedef struct fixture {
    ty_error_context errors;
    ty_arena arena;
    ty_names names;
    ty_source source;
    ty_scanner scanner;
    const ty_token *tokens;
} fixture;

static int set_up(void **state)
{
    fixture *f = *state = calloc(1, sizeof *f);
    f->arena.errors = &f->errors;
    f->names.arena = &f->arena;
    ty_names_reserve(&f->names);
    return 0;
}

static int tear_down(void **state)
{
    ty_arena_free(&((fixture *)*state)->arena);
    free(*state);
    return 0;
}

static void lex_first_run(void *context)
{
    fixture *f = context;
    f->scanner = ty_scanner_start(&f->source, &f->names);
    f->tokens = ty_lex(&f->scanner, &f->arena, NULL);
}

/* NULL if the text is refused. */
static const ty_token *lex(fixture *f, const char *text)
{
    f->source = (ty_source){"test", text, strlen(text)};
    return ty_protect(&f->errors, lex_first_run, f) ? f->tokens : NULL;
}

static void numbers_round_as_strtod_does(void **state)
{
    ty_rng rng = ty_rng_seed(1);
    for (int trial = 0; trial < 5000; trial++) {
        char text[64];
        double value = pow(10, ty_rng_between(&rng, -6, 17));
        snprintf(text, sizeof text, trial % 7 ? "%.*f" : "%.*e", trial % 18, value);
        const ty_token *tokens = lex(*state, text);
        assert_true(tokens[0].number == strtod(text, NULL));
        assert_int_equal(tokens[1].kind, TY_TOKEN_END);
    }
}

static void comments_nest_and_may_hold_any_bytes(void **state)
{
    const ty_token *tokens =
        lex(*state, "\xef\xbb\xbf/* a /* \" */ \xe9 */ 1 // /* \xff\r\n2/**//3");
    assert_true(tokens[0].number == 1 && tokens[1].number == 2 && tokens[3].number == 3);
    assert_true(ty_token_is(&tokens[2], '/'));
}

static void a_spelling_has_one_name(void **state)
{
    const ty_token *tokens = lex(*state, "Sphere sphere Sphere colour 1.2.3");
    assert_int_equal(tokens[0].kind, TY_TOKEN_NAME);
    assert_int_equal(tokens[1].code, TY_WORD_sphere);
    assert_ptr_equal(tokens[0].name, tokens[2].name);
    assert_int_equal(tokens[3].code, TY_WORD_color);
    assert_int_equal(tokens[4].kind, TY_TOKEN_STRAY);
}

static void directives_are_linked_to_their_partners(void **state)
{
    const ty_token *t = lex(*state, "#while # /**/ if #break #elseif #else #end #end");
    assert_ptr_equal(ty_block_end(t), t + 6);
    assert_ptr_equal(t + 1 + t[1].links.next, t + 3);
    assert_ptr_equal(ty_block_end(t + 1), t + 5);
    assert_ptr_equal(t + 2 + t[2].links.opener, t);
    assert_ptr_equal(t + 5 + t[5].links.opener, t + 1);
}

static void what_is_left_open_is_refused_where_it_opens(void **state)
{
    fixture *f = *state;
    const char *texts[] = {"1 /* /* */", "1 \"a\\\"", "1 #if #if #end", "1 #end", "1 #case"};
    for (size_t i = 0; i < TY_COUNT(texts); i++) {
        assert_null(lex(f, texts[i]));
        assert_int_equal(f->errors.place.offset, 2);
    }
}

static size_t run_length(const ty_token *tokens)
{
    size_t count = 0;
    while (tokens[count].kind != TY_TOKEN_MORE && tokens[count].kind != TY_TOKEN_END)
        count++;
    return count;
}

static void a_long_text_is_cut_only_outside_loops(void **state)
{
    enum { PAIRS = 20000 };
    fixture *f = *state;
    char *list = ty_arena_alloc(&f->arena, 2 * PAIRS + 1, 1);
    for (size_t i = 0; i < PAIRS; i++)
        memcpy(list + 2 * i, "1,", 3);
    assert_int_equal(run_length(lex(f, ty_arena_format(&f->arena, "#for %s #end", list))),
                     2 * PAIRS + 2);

    const ty_token *run = lex(f, list);
    size_t total = run_length(run);
    assert_true(total < PAIRS);
    while (run[run_length(run)].kind == TY_TOKEN_MORE)
        total += run_length(run = ty_lex(&f->scanner, &f->arena, run + run_length(run)));
    assert_int_equal(total, 2 * PAIRS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_round_as_strtod_does),
        cmocka_unit_test(comments_nest_and_may_hold_any_bytes),
        cmocka_unit_test(a_spelling_has_one_name),
        cmocka_unit_test(directives_are_linked_to_their_partners),
        cmocka_unit_test(what_is_left_open_is_refused_where_it_opens),
        cmocka_unit_test(a_long_text_is_cut_only_outside_loops),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
