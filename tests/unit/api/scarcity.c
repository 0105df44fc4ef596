/* Running out of memory anywhere is a clean error, and leaks nothing. The linker puts an error
 * context in front of each way in which the library asks for memory or a thread. */
#include "../unit.h"

#include <errno.h>
#include <stdlib.h>

#include "api/job.h"

static atomic_long countdown; /* The request that takes it to 0 is refused. */

static bool refuses(void)
{
    return --countdown == 0;
}

static void ask(ty_arena *arena)
{
    if (refuses())
        ty_fail(arena->errors, TY_NOWHERE, "out of memory");
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names. */
#define WRAP(type, name, parameters, arguments, refusal) \
    type __real_##name parameters;                       \
    type __wrap_##name parameters                        \
    {                                                    \
        refusal;                                         \
        return __real_##name arguments;                  \
    }

WRAP(void *, calloc, (size_t count, size_t size), (count, size), if (refuses()) return NULL)
WRAP(void *, realloc, (void *old, size_t size), (old, size), if (refuses()) return NULL)
WRAP(FILE *, open_memstream, (char **text, size_t *size), (text, size), if (refuses()) return NULL)
WRAP(int, pthread_create, (pthread_t * t, const pthread_attr_t *a, void *(*f)(void *), void *c),
     (t, a, f, c), if (refuses()) return EAGAIN)
WRAP(void *, ty_arena_alloc, (ty_arena * arena, size_t count, size_t size), (arena, count, size),
     ask(arena))
WRAP(void *, ty_arena_copy, (ty_arena * arena, const void *items, size_t count, size_t size),
     (arena, items, count, size), ask(arena))
WRAP(void *, ty_arena_grow, (ty_arena * arena, void *items, size_t *room, size_t size),
     (arena, items, room, size), ask(arena))
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static const char language[] =
    "#macro M(N) #local A = array[2] { concat(\"a\", str(N, 0, 0)), \"b\" } strlen(A[0]) #end\n"
    "#declare F = function(n) { sum(i, 1, n, i) } #declare S = spline { 0, <1, 2> 1, <3, 4> }\n"
    "#for (I, 1, 2) #declare O = sphere { S(0.5), F(M(I)) / 9 } #end #warning \"w\"\n"
    "#declare H = trace(O, 0, <2, 3, 0>); light_source { 9 1 area_light x, z, 2, 2 }\n"
    "difference { box { -1, 1 } object { O } translate 4 * z pigment { bozo } normal { bumps } }\n"
    "mesh { triangle { 0, x, y } translate 2 * z pigment { rgbf 0.5 } finish { reflection 0.5 } }\n"
    "height_field { function 4, 4 { x * y } translate 3 * z }\n";

static const char cloud[] =
    "light_source { 9 1 } plane { y, -1 } sphere { 3 * z, 1 hollow pigment { rgbt 1 }\n"
    "interior { media { scattering { 1, 1 } density { bozo } } } }\n";

typedef struct trial {
    const char *scene, *integrator;
    tyndall_format format;
    int threads;
} trial;

/* Returns whether the request that was to be refused was ever made. */
static bool run_once(const trial *own, long refused)
{
    tyndall_job *job = tyndall_create();
    tyndall_set(job, TYNDALL_WIDTH, own->threads > 1 ? 65 : 2);
    tyndall_set(job, TYNDALL_HEIGHT, 1);
    tyndall_set(job, TYNDALL_SAMPLES, 1);
    tyndall_set(job, TYNDALL_TOLERANCE, 0.2);
    tyndall_set(job, TYNDALL_THREADS, own->threads);
    tyndall_set(job, TYNDALL_TIME_LIMIT, 100);
    tyndall_set_integrator(job, own->integrator);
    FILE *out = fopen("/dev/null", "w");
    countdown = refused;
    tyndall_status status = tyndall_parse_text(job, "scene", own->scene, strlen(own->scene));
    if (status == TYNDALL_OK)
        status = tyndall_render_file(job, out, own->format);
    bool reached = countdown <= 0;
    countdown = -1;
    fclose(out);
    if (status != TYNDALL_OK) {
        assert_true(reached && status == TYNDALL_FAILED);
        assert_true(strstr(tyndall_error(job), "out of memory") ||
                    strstr(tyndall_error(job), "thread"));
    }
    ty_job_drop_scene(job);
    ty_frame_cache_free(&job->frame_cache);
    assert_int_equal(job->monitor.bytes, 0);
    tyndall_destroy(job);
    return reached;
}

/* Long runs of like requests are thinned out. */
static void refuse_each_request(const trial *own)
{
    long refused = 1;
    while (run_once(own, refused))
        refused += 1 + refused / 2000;
    assert_true(refused > 100);
}

static void in_the_language_and_on_surfaces(void **state)
{
    (void)state;
    refuse_each_request(&(trial){language, "adaptive", TYNDALL_FORMAT_PNG, 1});
    refuse_each_request(&(trial){language, "adaptive", TYNDALL_FORMAT_SHARD, 2});
}

static void in_each_integrator(void **state)
{
    (void)state;
    refuse_each_request(&(trial){cloud, "adaptive", TYNDALL_FORMAT_JPEG, 2});
    refuse_each_request(&(trial){cloud, "froxel", TYNDALL_FORMAT_PPM, 1});
    refuse_each_request(&(trial){cloud, "path", TYNDALL_FORMAT_PNG, 1});
}

static void a_failed_parse_leaks_nothing_wherever_it_stops(void **state)
{
    (void)state;
    tyndall_job *job = tyndall_create();
    size_t failures = 0;
    for (size_t size = 1; size < sizeof language; size++) {
        failures += tyndall_parse_text(job, "scene", language, size) == TYNDALL_FAILED;
        ty_job_drop_scene(job);
        assert_int_equal(job->monitor.bytes, 0);
    }
    assert_true(failures > sizeof language / 2);
    tyndall_destroy(job);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_the_language_and_on_surfaces),
        cmocka_unit_test(in_each_integrator),
        cmocka_unit_test(a_failed_parse_leaks_nothing_wherever_it_stops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
