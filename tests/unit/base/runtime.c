/* Arenas, diagnostics and the pool. */
#include "../unit.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/pool.h"
#include "base/random.h"

static void memory_is_zeroed_and_aligned_after_every_rewind(void **state)
{
    ty_arena *arena = *state;
    ty_rng rng = ty_rng_seed(1);
    for (int trial = 0; trial < 2000; trial++) {
        size_t size = (size_t)1 << trial % 7, count = (size_t)exp2(ty_rng_between(&rng, 0, 12));
        unsigned char *bytes = ty_arena_alloc(arena, count, size), seen = 0;
        assert_int_equal((uintptr_t)bytes % size, 0);
        for (size_t i = 0; i < count * size; i++)
            seen |= bytes[i];
        assert_int_equal(seen, 0);
        memset(bytes, 0xff, count * size);
        if (trial % 50 == 49)
            ty_arena_rewind(arena, (ty_arena_mark){0});
    }
}

static void a_rewind_keeps_what_came_before_and_reuses_the_rest(void **state)
{
    ty_arena *arena = *state;
    const char *kept = ty_arena_format(arena, "%s %d", "kept", 7);
    ty_arena_mark mark = arena->top;
    const int *first = TY_NEW(arena, int);
    TY_NEW_ARRAY(arena, char, 1 << 20)[0] = 1;
    ty_arena_rewind(arena, mark);
    assert_ptr_equal(TY_NEW(arena, int), first);
    assert_null(arena->large);
    assert_string_equal(kept, "kept 7");
}

static void lists_keep_their_items_as_they_grow(void **state)
{
    TY_LIST(int) even = {0}, odd = {0};
    for (int i = 0; i < 100000; i++) {
        TY_PUSH(*state, even) = 2 * i;
        TY_PUSH(*state, odd) = 2 * i + 1;
    }
    for (int i = 0; i < 100000; i++)
        assert_int_equal(even.items[i] + odd.items[i], 4 * i + 1);
}

static void allocate_too_much(void *arena)
{
    ty_arena_alloc(arena, SIZE_MAX / 4 + 2, 4);
}

static void a_size_that_overflows_fails(void **state)
{
    assert_fails(((ty_arena *)*state)->errors, allocate_too_much, *state, "out of memory");
}

static void fail_again(void *context)
{
    ty_arena *arena = context;
    if (!ty_protect(arena->errors, allocate_too_much, arena))
        ty_fail(arena->errors, TY_NOWHERE, "outer: %s", arena->errors->reason);
}

static void error_contexts_nest(void **state)
{
    assert_fails(((ty_arena *)*state)->errors, fail_again, *state, "outer: out of memory");
}

static void a_place_counts_any_line_end_and_whole_characters(void **state)
{
    (void)state;
    const char text[] = "a\nb\r\nc\r\t\xc3\xa9 here\n";
    ty_source source = {"f.pov", text, sizeof text - 1};
    char shown[100] = "";
    FILE *out = fmemopen(shown, sizeof shown, "w");
    ty_place_print(out, (ty_place){&source, (uint32_t)(strstr(text, "here") - text)}, "error",
                   "no");
    fclose(out);
    assert_string_equal(shown, "f.pov:4:4: error: no\n    \t\xc3\xa9 here\n    \t  ^\n");
}

enum { TASK_COUNT = 1000 };

typedef struct tally {
    ty_pool *pool;
    size_t failing;
    atomic_int runs[TASK_COUNT];
} tally;

static void count_run(void *context, size_t number, ty_worker *worker)
{
    tally *own = context;
    if (number == own->failing)
        ty_fail(&worker->errors, TY_NOWHERE, "task %zu", number);
    own->runs[number] += 1 + *TY_NEW(&worker->scratch, int);
}

static void run_tasks(void *context)
{
    tally *own = context;
    ty_pool_run(own->pool, TASK_COUNT, count_run, own);
}

static void a_pool_runs_each_task_once(void **state)
{
    for (size_t size = 0; size < 8; size++) {
        tally own = {.pool = ty_pool_create(*state, size), .failing = TASK_COUNT};
        run_tasks(&own);
        ty_pool_free(own.pool);
        for (size_t i = 0; i < TASK_COUNT; i++)
            assert_int_equal(own.runs[i], 1);
    }
}

static void a_pool_zeroes_memory_that_was_used_before(void **state)
{
    ty_arena *arena = *state;
    ty_pool *pool = ty_pool_create(arena, 3);
    ty_arena_mark mark = arena->top;
    for (size_t count = 3 << 20; count > 0; count = count * 2 / 3) {
        unsigned char *bytes = ty_pool_alloc(pool, arena, count, 1), seen = 0;
        for (size_t i = 0; i < count; i++)
            seen |= bytes[i];
        assert_int_equal(seen, 0);
        memset(bytes, 0xff, count);
        ty_arena_rewind(arena, mark);
    }
    ty_pool_free(pool);
}

static void a_task_fails_on_the_calling_thread_and_the_pool_goes_on(void **state)
{
    ty_pool *pool = ty_pool_create(*state, 4);
    tally failed = {pool, .failing = 300}, sound = {pool, .failing = TASK_COUNT};
    assert_fails(((ty_arena *)*state)->errors, run_tasks, &failed, "task 300");
    run_tasks(&sound);
    ty_pool_free(pool);
    for (size_t i = 0; i < TASK_COUNT; i++)
        assert_int_equal(sound.runs[i], 1);
}

/* A thread may wake only after the job that called it has ended. */
static void a_pool_runs_many_short_jobs(void **state)
{
    enum { MOST = 8, ROUNDS = 300 };
    tally own = {ty_pool_create(*state, 5), .failing = TASK_COUNT};
    for (size_t job = 0; job < (size_t)MOST * ROUNDS; job++)
        ty_pool_run(own.pool, job % MOST, count_run, &own);
    ty_pool_free(own.pool);
    for (size_t i = 0; i < MOST; i++)
        assert_int_equal(own.runs[i], ROUNDS * (MOST - 1 - i));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(memory_is_zeroed_and_aligned_after_every_rewind),
        ARENA_TEST(a_rewind_keeps_what_came_before_and_reuses_the_rest),
        ARENA_TEST(lists_keep_their_items_as_they_grow),
        ARENA_TEST(a_size_that_overflows_fails),
        ARENA_TEST(error_contexts_nest),
        cmocka_unit_test(a_place_counts_any_line_end_and_whole_characters),
        ARENA_TEST(a_pool_runs_each_task_once),
        ARENA_TEST(a_pool_zeroes_memory_that_was_used_before),
        ARENA_TEST(a_task_fails_on_the_calling_thread_and_the_pool_goes_on),
        ARENA_TEST(a_pool_runs_many_short_jobs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
