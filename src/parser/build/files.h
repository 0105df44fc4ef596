/* Images and grids, each decoded once however often a scene and its frames name it. */
#ifndef TY_PARSER_BUILD_FILES_H
#define TY_PARSER_BUILD_FILES_H

#include "image/grid.h"
#include "image/image.h"
#include "parser/build/builder.h"

/* A name with no ending is also tried with those of `format`, such as "png", which may be NULL. */
const ty_image *ty_file_image(ty_parser *p, const char *format, const char *name, ty_place place);

const ty_grid *ty_file_df3(ty_parser *p, const char *name, ty_place place);

/* `grid` is the name of one in the file, or NULL. */
const ty_grid *ty_file_nanovdb(ty_parser *p, const char *name, const char *grid, ty_place place);

/* The table of the pattern `billows`. */
const ty_grid *ty_file_billows(ty_parser *p);

/* Carries an image's numbers from one curve to another. */
ty_decoding ty_file_decoding(ty_parser *p, const ty_image *image, ty_transfer from, ty_transfer to);

typedef struct ty_font_file {
    ty_source source;
    ty_arena *arena; /* That of the glyphs, which are NULL until they are needed. */
    TY_LIST(const ty_shape *) glyphs;
} ty_font_file;

ty_font_file *ty_file_font(ty_parser *p, const char *name, ty_place place);

#endif
