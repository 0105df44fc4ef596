/* Two journals of one name are as two processes, since each has its own locks. */
#include "../unit.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/journal.h"

typedef struct pair {
    ty_arena *arena;
    ty_cache_name name;
    ty_journal *first, *second;
} pair;

static pair open_pair(ty_arena *arena)
{
    const char *parent = getenv("TMPDIR");
    char *folder = ty_arena_format(arena, "%s/tyndall-XXXXXX", parent ? parent : "/tmp");
    assert_non_null(mkdtemp(folder));
    ty_cache_name name = {folder, TY_CACHE_PREPASS, ty_digest_of("a picture"), 0};
    return (pair){arena, name, ty_journal_open(arena, &name), ty_journal_open(arena, &name)};
}

/* The folder can be removed only if the last to leave has removed the file. */
static void remove_last(const pair *own)
{
    ty_journal_remove(own->second);
    assert_int_equal(rmdir(own->name.folder), 0);
}

static void write_number(const pair *own, ty_journal *journal, size_t entry, int number)
{
    ty_archive archive = {.arena = own->arena};
    ty_archive_exchange(&archive, &number, sizeof number);
    ty_journal_write(journal, entry, &archive);
}

/* Returns -1 if the entry is missing. */
static int read_number(const pair *own, ty_journal *journal, size_t entry)
{
    ty_archive archive = {.arena = own->arena};
    int number = -1;
    if (ty_journal_read(journal, entry, &archive))
        ty_archive_exchange(&archive, &number, sizeof number);
    return number;
}

static void an_entry_is_claimed_by_one_and_read_by_the_other(void **state)
{
    pair own = open_pair(*state);
    assert_true(ty_journal_claim(own.first, 5));
    assert_false(ty_journal_claim(own.second, 5));
    assert_true(ty_journal_claim(own.second, 4));
    write_number(&own, own.first, 5, 50);
    write_number(&own, own.second, 4, 40);
    assert_false(ty_journal_claim(own.second, 5));
    assert_int_equal(read_number(&own, own.second, 5), 50);
    assert_int_equal(read_number(&own, own.first, 4), 40);
    assert_int_equal(read_number(&own, own.first, 3), -1);
    ty_journal_history history = ty_journal_close(own.first);
    assert_true(history.has_grown && !history.was_damaged && history.fault == 0);
    remove_last(&own);
}

static void leaving_ends_a_claim_and_spares_a_file_that_is_in_use(void **state)
{
    pair own = open_pair(*state);
    assert_true(ty_journal_claim(own.first, 0));
    ty_journal_remove(own.first);
    assert_int_equal(access(ty_cache_path(own.arena, &own.name), F_OK), 0);
    assert_true(ty_journal_claim(own.second, 0));
    remove_last(&own);
}

static void an_entry_that_cannot_be_written_is_left_to_the_other(void **state)
{
    pair own = open_pair(*state);
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1, usual.rlim_max}), 0);
    write_number(&own, own.first, 0, 7);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_int_equal(read_number(&own, own.second, 0), -1);
    assert_true(ty_journal_claim(own.second, 0));
    assert_int_equal(ty_journal_close(own.first).fault, EFBIG);
    remove_last(&own);
}

static void an_entry_past_the_table_is_always_missing(void **state)
{
    pair own = open_pair(*state);
    write_number(&own, own.first, 1 << 20, 7);
    assert_int_equal(read_number(&own, own.second, 1 << 20), -1);
    assert_true(ty_journal_claim(own.first, 1 << 20) && ty_journal_claim(own.second, 1 << 20));
    ty_journal_close(own.first);
    remove_last(&own);
}

static void read_too_much(void *context)
{
    ty_archive_exchange(context, &(double){0}, sizeof(double));
}

static void an_archive_is_not_read_past_its_end(void **state)
{
    ty_archive archive = {.arena = *state};
    ty_archive_flag(&archive, true);
    archive.is_reading = true;
    assert_fails(archive.arena->errors, read_too_much, &archive, "not that of this picture");
    assert_true(ty_archive_flag(&archive, false));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(an_entry_is_claimed_by_one_and_read_by_the_other),
        ARENA_TEST(leaving_ends_a_claim_and_spares_a_file_that_is_in_use),
        ARENA_TEST(an_entry_that_cannot_be_written_is_left_to_the_other),
        ARENA_TEST(an_entry_past_the_table_is_always_missing),
        ARENA_TEST(an_archive_is_not_read_past_its_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
