/* Parses a scene for a test. Each scene lasts until the next is parsed. */
#ifndef TY_TESTS_SCENES_H
#define TY_TESTS_SCENES_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "parser/parser.h"
#include "scene/scene.h"

#define MODERN "#version 3.7; "

#define assert_near(actual, expected) assert_float_equal((actual), (expected), 1e-5)

#define assert_vector(actual, X, Y, Z) assert_near(ty_length(ty_sub(actual, ty_vec(X, Y, Z))), 0)

static ty_parsed parsed;
static char warnings[4096];

static void keep_warning(void *context, ty_severity severity, const char *text)
{
    (void)context;
    size_t used = strlen(warnings);
    if (severity == TY_WARNING)
        (void)snprintf(warnings + used, sizeof warnings - used, "%s", text);
}

static int free_scene(void **state)
{
    (void)state;
    ty_parsed_free(&parsed);
    parsed = (ty_parsed){0};
    return 0;
}

static void parse(const char *text)
{
    free_scene(NULL);
    warnings[0] = '\0';
    parsed = ty_parse(&(ty_parse_options){.files.scene_path = "test.pov",
                                          .text = text,
                                          .text_size = strlen(text),
                                          .log.write = keep_warning});
}

static inline const ty_scene *scene_of(const char *text)
{
    parse(text);
    if (!parsed.scene)
        fail_msg("%s", parsed.error);
    return parsed.scene;
}

static inline const ty_object *object_of(const char *text)
{
    const ty_scene *scene = scene_of(text);
    assert_int_equal(scene->objects.count, 1);
    return scene->objects.items[0];
}

static inline void assert_refused(const char *text, const char *reason)
{
    parse(text);
    if (parsed.scene || !strstr(parsed.error, reason))
        fail_msg("%s\nshould fail with \"%s\", not: %s", text, reason,
                 parsed.scene ? "success" : parsed.error);
}

/* Where a transform, which may be NULL, takes the point (1, 1, 1). */
static inline ty_vec3 image_of_ones(const ty_transform *transform)
{
    ty_vec3 ones = ty_vec(1, 1, 1);
    return transform ? ty_matrix_point(&transform->forward, ones) : ones;
}

#endif
