/* The files and the memory that a scene uses. */
#include "harness.h"

#include <ftw.h>
#include <malloc.h>
#include <sys/stat.h>
#include <unistd.h>

static char folder[] = "/tmp/tyndall-test-XXXXXX";

/* Works in `here/`, which has `there/` beside it. */
static int enter_folder(void **state)
{
    (void)state;
    return !mkdtemp(folder) || chdir(folder) || mkdir("here", 0700) || mkdir("there", 0700) ||
           chdir("here");
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static int remove_folder(void **state)
{
    (void)state;
    return nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

static void put(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static void what_is_written_reads_back(void **state)
{
    (void)state;
    assert_prints("#fopen O \"d\" write #write (O, -1.5, \",\", <1,2>) #fclose O "
                  "#fopen O \"d\" append #write (O, \",\\\"s\\\"\") #fclose O "
                  "#fopen I \"d\" read #read (I, A, B) F(defined(I)) #read (I, S) F(defined(I)) "
                  "F(A) V(2, B) #debug S",
                  "1.00 0.00 -1.50 1.0,2.0 s");
}

static void a_rewritten_include_is_read_afresh(void **state)
{
    (void)state;
    assert_prints("#for (N, 1, 2) #fopen O \"i.inc\" write #write (O, N) #fclose O "
                  "F(#include \"i.inc\" * 2) #end",
                  "2.00 4.00 ");
}

static void an_include_is_sought_beside_its_includer_first(void **state)
{
    (void)state;
    put("../there/outer.inc", "#include \"inner\"");
    put("../there/inner.inc", "#debug \"there\" oops");
    put("inner.inc", "#debug \"here\"");
    ty_parse_options options = {
        .files = {.folders = {.items = (const char *[]){"../there"}, .count = 1}}};
    transcript result = parse_with(options, "#include \"inner.inc\" #include \"outer.inc\"");
    assert_string_equal(result.said[TY_DEBUG], "herethere");
    assert_contains(result.said[FAILURE], "../there/outer.inc:1:1: note: in the file");
}

static void a_scene_writes_only_in_its_folders(void **state)
{
    (void)state;
    assert_int_equal(symlink("../there", "link") || symlink("../there/out", "dangling"), 0);
    assert_refused("#fopen O \"../there/out\" write", "may write only");
    assert_refused("#fopen O \"link/out\" append", "may write only");
    assert_refused("#fopen O \"../here-too\" write", "may write only");
    assert_refused("#fopen O \"dangling\" write", "cannot write");
    assert_int_not_equal(access("../there/out", F_OK), 0);

    parse_with((ty_parse_options){.files = {.writable = {.items = (const char *[]){"../there"},
                                                         .count = 1}}},
               "#fopen O \"link/out\" write");
    assert_int_equal(access("../there/out", F_OK), 0);
}

static void note_memory(void *context, ty_severity severity, const char *text)
{
    (void)severity;
    struct mallinfo2 heap = mallinfo2();
    ((size_t *)context)[text[0] == 'b'] = heap.uordblks + heap.hblkhd;
}

static void a_loop_that_redeclares_needs_no_more_memory(void **state)
{
    (void)state;
    static const char text[] =
        "#declare T = transform { scale 1 } #declare P = pigment { bozo } "
        "#declare O = sphere { 0, 1 pigment { P } } #declare S = \"ab\" "
        "#declare X = texture { pigment { P } normal { bumps } } "
        "#macro M(Q) #local L = array[2] { Q, concat(S, S) } L #end "
        "#for (I, 0, 5000) #if (I = 100) #debug \"a\" #end "
        "#declare S = substr(concat(S, S), 2, 2) #declare T = transform { T rotate x } "
        "#declare P = pigment { bozo color_map { [0 rgb I] } } #declare Q2 = object { O transform "
        "T } "
        "#declare A = M(box { 0, 1 pigment { P } }) #declare G = function { x + I } "
        "#declare O = object { O rotate y } #if (mod(I, 2)) #declare O = object { O } #end "
        "#declare X = texture { X scale 1.0001 } "
        "#declare N = inside(A[0], G(1, 2, 3)); #macro K() #end #undef N #end #debug \"b\"";
    size_t used[2] = {0};
    ty_parsed parsed = ty_parse(&(ty_parse_options){
        .text = text, .text_size = sizeof text - 1, .log = {note_memory, used}});
    assert_non_null(parsed.scene);
    ty_parsed_free(&parsed);
    if (used[0] == 0)
        skip(); /* A sanitizer's allocator keeps no such count. */
    assert_true(used[1] < used[0] + 40000);
}

static void a_redeclared_object_keeps_what_it_still_uses(void **state)
{
    (void)state;
    assert_prints(
        "#declare O = union { sphere { 0, 1 } box { 2, 3 } clipped_by { box { -9, 9 } } } "
        "#for (I, 1, 99) #declare O = object { O #if (mod(I, 3) = 0) translate x #end } "
        "#if (I = 50) #declare O = union { object { O } sphere { -5 * y, 1 } } #end #end "
        "F(inside(O, 33 * x)) F(inside(O, <17, -5, 0>)) F(inside(O, 0))",
        "1.00 1.00 0.00 ");
}

/* Each branch is many runs of tokens long. */
static void a_long_branch_is_read_or_skipped_in_pieces(void **state)
{
    (void)state;
    static const char line[] = "#declare N = max(N, 0) + 1; ";
    static char lines[1000 * (sizeof line - 1) + 1];
    for (size_t i = 0; i < 1000; i++)
        memcpy(lines + i * (sizeof line - 1), line, sizeof line);
    static const char *const expected[] = {"a b 2000.00 ", "c d 3000.00 ", "e 1000.00 "};
    for (int k = 0; k < 3; k++) {
        char *text = NULL;
        assert_true(asprintf(&text,
                             "#declare N = 0; #declare K = %d; #if (K = 0) #debug \"a \" %s "
                             "#ifdef (N) %s #debug \"b \" #else %s #end #elseif (K = 1) %s "
                             "#debug \"c \" #if (0) %s #else %s #debug \"d \" #end %s "
                             "#else %s #debug \"e \" #end F(N)",
                             k, lines, lines, lines, lines, lines, lines, lines, lines) > 0);
        assert_prints(text, expected[k]);
        *strstr(text, "#end F(N)") = '\0';
        assert_refused(text, "a.pov:1:33: error: this #if has no #end");
        free(text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_written_reads_back),
        cmocka_unit_test(a_rewritten_include_is_read_afresh),
        cmocka_unit_test(an_include_is_sought_beside_its_includer_first),
        cmocka_unit_test(a_scene_writes_only_in_its_folders),
        cmocka_unit_test(a_loop_that_redeclares_needs_no_more_memory),
        cmocka_unit_test(a_redeclared_object_keeps_what_it_still_uses),
        cmocka_unit_test(a_long_branch_is_read_or_skipped_in_pieces),
    };
    return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
