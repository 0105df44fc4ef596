/* Runs each target on its folder in inputs/: one input that it accepts, and all that once broke it.
 */
#include "../unit/unit.h"

#include <glob.h>
#include <stdlib.h>

#include "base/files.h"
#include "targets.h"

static const fuzz_target *target;

static void replay(void **state)
{
    ty_arena *arena = *state;
    const char *source = getenv("srcdir");
    glob_t found;
    assert_int_equal(glob(ty_arena_format(arena, "%s/tests/fuzz/inputs/%s/*", source ? source : ".",
                                          target->name),
                          0, NULL, &found),
                     0);
    size_t accepted = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        print_message("%s\n", found.gl_pathv[i]);
        ty_source input = ty_files_read(arena, found.gl_pathv[i], TY_NOWHERE);
        accepted += target->run((const uint8_t *)input.text, input.size);
    }
    globfree(&found);
    assert_true(accepted > 0);
}

int main(void)
{
    int failures = 0;
    for (target = fuzz_targets; target < fuzz_targets + FUZZ_TARGET_COUNT; target++) {
        const struct CMUnitTest tests[] = {ARENA_TEST(replay)};
        failures += cmocka_run_group_tests_name(target->name, tests, NULL, NULL);
    }
    return failures;
}
