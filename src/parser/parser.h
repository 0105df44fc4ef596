/* A scene's text in, its scene graph out. */
#ifndef TY_PARSER_PARSER_H
#define TY_PARSER_PARSER_H

#include "base/files.h"
#include "base/frame_cache.h"
#include "base/monitor.h"

/* A global float made before the scene is read, as by Declare=NAME=VALUE. */
typedef struct ty_definition {
    const char *name;
    double value;
} ty_definition;

/* What the scene's clock variables say. All zero suits a still picture. */
typedef struct ty_animation {
    bool clock_on;
    double clock, clock_delta, initial_clock, final_clock;
    int frame_number, initial_frame, final_frame;
} ty_animation;

typedef struct ty_parse_options {
    ty_files files;   /* The scene's path, and where else files are sought and written. */
    const char *text; /* If not NULL, this is the scene, and its path only names it. */
    size_t text_size;
    const char *header; /* If not NULL, a file to include first. */
    const ty_definition *definitions;
    size_t definition_count;
    double version; /* The language's version until a #version; 0 if none was asked for. */
    int image_width, image_height;
    ty_animation animation;
    ty_frame_cache *frame_cache; /* Must outlive the scene. May be NULL. */
    const char *cache;           /* The folder for simulations; NULL for none. */
    size_t threads;              /* For terrain, particles and simulations; 0 for all. */
    ty_log log;                  /* Gets #debug text and warnings, but not the error. */
    ty_monitor *monitor;         /* May be NULL. */
} ty_parse_options;

/* Owns the scene and the sources that its places point to. */
typedef struct ty_parsed {
    const struct ty_scene *scene; /* NULL if the text was refused. */
    const char *error;            /* Then the whole message, in lines that are ready to show. */
    ty_digest text, inputs; /* Of the scene's own file, and of that with all else that it read. */

    /* Frames of an animation that have the same one differ only in their cameras. It is all zero
     * where that cannot be told: in a still, and in a frame that simulates or writes a file. */
    ty_digest world;
    struct ty_memory *memory;
} ty_parsed;

/* Free the result with ty_parsed_free(), whether it holds a scene or an error. */
ty_parsed ty_parse(const ty_parse_options *options);

void ty_parsed_free(ty_parsed *parsed);

#endif
