/* Images and grids, each decoded once however often a scene and its frames name it. */
#ifndef TY_PARSER_BUILD_FILES_H
#define TY_PARSER_BUILD_FILES_H

#include "grid/grid.h"
#include "image/image.h"
#include "parser/build/builder.h"

/* A name with no ending is also tried with those of `format`, such as "png", which may be NULL. */
const ty_image *ty_file_image(ty_parser *p, const char *format, const char *name, ty_place place);

/* Carries an image's numbers from one curve to another. */
ty_decoding ty_file_decoding(ty_parser *p, const ty_image *image, ty_transfer from, ty_transfer to);

typedef struct ty_font_file {
    ty_source source;
    ty_arena *arena; /* That of the glyphs, which are NULL until they are needed. */
    TY_LIST(const ty_shape *) glyphs;
} ty_font_file;

ty_font_file *ty_file_font(ty_parser *p, const char *name, ty_place place);

/* The three steps of reading any file. This finds it, with `format` as its ending if need be. */
const char *ty_file_path(ty_parser *p, const char *format, const char *name, ty_place place);

/* Where a part of the file is kept once decoded. A file that has been written since is another. */
ty_frame_cache_entry *ty_file_entry(ty_parser *p, const char *path, const char *part);

/* Records that the scene depends on the file, and returns the entry's value. This reads the whole
 * file, so call it only once that has proved to be of its kind. */
const void *ty_file_value(ty_parser *p, ty_frame_cache_entry *file, const char *path);

#endif
