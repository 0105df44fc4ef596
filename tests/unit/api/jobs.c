/* The public library. */
#include "../unit.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include "tyndall.h"

static const char scene[] = "#version 3.7; global_settings { assumed_gamma 1 }\n"
                            "#debug str(Size, 0, 1)\n"
                            "light_source { 9 * y rgb 1 }\n"
                            "sphere { 4 * z, Size hollow pigment { rgbt 1 }\n"
                            "  interior { media { scattering { 1, 0.5 } density { bozo } } } }\n";

typedef struct outcome {
    tyndall_job *job;
    tyndall_status status;
    char *png;
    size_t size;
} outcome;

static tyndall_status parse(tyndall_job *job, const char *text)
{
    return tyndall_parse_text(job, "text", text, strlen(text));
}

static tyndall_job *small_job(void)
{
    tyndall_job *job = tyndall_create();
    assert_int_equal(tyndall_set(job, TYNDALL_WIDTH, 130), TYNDALL_OK);
    assert_int_equal(tyndall_set(job, TYNDALL_HEIGHT, 70), TYNDALL_OK);
    assert_int_equal(tyndall_define(job, "Size", 1.5), TYNDALL_OK);
    return job;
}

static void *parse_and_render(void *context)
{
    outcome *own = context;
    FILE *out = open_memstream(&own->png, &own->size);
    own->status = parse(own->job, scene);
    if (own->status == TYNDALL_OK)
        own->status = tyndall_render_png(own->job, out);
    fclose(out);
    return NULL;
}

static void discard(outcome *own)
{
    tyndall_destroy(own->job);
    free(own->png);
}

static void jobs_on_two_threads_give_the_same_picture(void **state)
{
    (void)state;
    outcome first = {.job = small_job()}, second = {.job = small_job()};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, parse_and_render, &first), 0);
    parse_and_render(&second);
    pthread_join(thread, NULL);
    assert_true(first.status == TYNDALL_OK && second.status == TYNDALL_OK);
    assert_int_equal(first.size, second.size);
    assert_memory_equal(first.png, second.png, first.size);
    assert_memory_equal(first.png + first.size - 8, "IEND", 4);
    discard(&first);
    discard(&second);
}

static void a_job_outlives_its_errors(void **state)
{
    (void)state;
    outcome own = {.job = small_job()};
    assert_int_equal(tyndall_set(own.job, TYNDALL_TOLERANCE, NAN), TYNDALL_INVALID);
    assert_int_equal(tyndall_set(own.job, TYNDALL_BITS, 12), TYNDALL_INVALID);
    assert_int_equal(tyndall_set(own.job, (tyndall_setting)999, 1), TYNDALL_INVALID);
    assert_int_equal(parse(own.job, "\nsphere { 0 }"), TYNDALL_FAILED);
    assert_contains(tyndall_error(own.job), "text:2:");
    assert_int_equal(tyndall_render_png(own.job, stdout), TYNDALL_INVALID);
    parse_and_render(&own);
    assert_int_equal(own.status, TYNDALL_OK);
    discard(&own);
}

static void keep_debug_text(void *context, tyndall_message_kind kind, const char *text)
{
    if (kind == TYNDALL_DEBUG)
        snprintf(context, 8, "%s", text);
}

static bool cancel(void *context, double done)
{
    *(double *)context = done;
    return false;
}

static void the_caller_hears_messages_and_may_cancel(void **state)
{
    (void)state;
    outcome own = {.job = small_job()};
    char heard[8] = "";
    double done = 0;
    tyndall_set(own.job, TYNDALL_THREADS, 1);
    tyndall_on_message(own.job, keep_debug_text, heard);
    tyndall_on_progress(own.job, cancel, &done);
    parse_and_render(&own);
    assert_string_equal(heard, "1.5");
    assert_int_equal(own.status, TYNDALL_CANCELLED);
    assert_true(done > 0 && done < 1);
    discard(&own);
}

static void assert_rendered(const char *text, float light)
{
    float pixel[4];
    tyndall_job *job = tyndall_create();
    tyndall_set(job, TYNDALL_WIDTH, 1);
    tyndall_set(job, TYNDALL_HEIGHT, 1);
    assert_int_equal(parse(job, text), TYNDALL_OK);
    assert_int_equal(tyndall_render(job, pixel), TYNDALL_OK);
    assert_float_equal(pixel[1] / light, 1, 1e-4);
    tyndall_destroy(job);
}

static void a_buffer_holds_linear_light(void **state)
{
    (void)state;
    assert_rendered("#version 3.7; global_settings { assumed_gamma 1 tone_map \"agx\" }"
                    "background { rgb 4e5 }",
                    4e5f);
    assert_rendered("#version 3.6; background { rgb 0.5 }", 0.21404f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jobs_on_two_threads_give_the_same_picture),
        cmocka_unit_test(a_buffer_holds_linear_light),
        cmocka_unit_test(a_job_outlives_its_errors),
        cmocka_unit_test(the_caller_hears_messages_and_may_cancel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
