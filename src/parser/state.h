/* What the grammar's actions and the builders share while a scene is read. */
#ifndef TY_PARSER_STATE_H
#define TY_PARSER_STATE_H

#include "base/color.h"
#include "base/pool.h"
#include "base/vector.h"
#include "parser/parser.h"
#include "parser/value.h"

/* The versions of the language from which signs are operators everywhere, and from which the
 * declaration of a number needs its `;`; the one that holds until a scene sets any; and the last.
 */
#define TY_EXPRESSION_VERSION 1.5
#define TY_SEMICOLON_VERSION 3.5
#define TY_USUAL_VERSION 3.7
#define TY_LATEST_VERSION 3.8

typedef struct ty_parser {
    /* Builders allocate here. It is the scene's arena, or that of the value being declared, which
     * is freed once nothing uses the value. What an identifier stands for lives as long as it. */
    ty_arena *arena;
    ty_arena *persistent;        /* The scene's arena, for what values share, such as images. */
    ty_frame_cache *frame_cache; /* For what later frames can use too. */
    ty_pool *pool;               /* For work on many points, such as terrain and fluids. */
    ty_error_context *errors;    /* A failure with no place is given that of the last token. */
    const ty_log *log;
    const ty_parse_options *options;
    double version;      /* As in 3.7, which it also is until something sets it. */
    bool version_set;    /* Whether a #version or the options have set it. */
    bool utf8;           /* Whether strings may hold more than ASCII. */
    bool has_output;     /* It has printed text or written a file. */
    bool simulates;      /* It has a fluid. */
    size_t eroded_lands; /* So many height fields have been eroded. */
    ty_digest inputs;    /* Of all that has come from outside. */
    struct ty_scene_builder *builder;
    struct ty_interpreter *in;
} ty_parser;

/* These fail at `place` if the number is too wide. */
double ty_to_float(ty_parser *p, const ty_number *number, ty_place place);
ty_vec3 ty_to_vector(ty_parser *p, const ty_number *number, ty_place place);

/* Widens to `width` components: a float fills them, and a vector is padded with zeros. */
ty_number ty_to_width(ty_parser *p, const ty_number *number, int width, ty_place place);

ty_color ty_to_color(const ty_number *number);

/* Seeks a file as #include does. Returns its path, allocated from `p->arena`, or fails. */
const char *ty_find_file(ty_parser *p, const char *name, ty_place place);

/* Defined in parser/build/, and called before the first token and after the last. */
void ty_build_begin(ty_parser *p);
const struct ty_scene *ty_build_finish(ty_parser *p);

/* Also defined there: what follows from a change of version. */
void ty_build_version(ty_parser *p);

/* And the noise generator that the scene has chosen so far. */
int ty_build_noise_generator(const ty_parser *p);

#endif
