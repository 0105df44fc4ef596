/* The outlines of letters, by FreeType. Lengths are in ems. */
#ifndef TY_IMAGE_FONT_H
#define TY_IMAGE_FONT_H

#include "base/arena.h"

/* A Bezier curve of degree 1 to 3. */
typedef struct ty_bezier {
    int degree;
    double points[4][2];
} ty_bezier;

typedef struct ty_letter {
    unsigned glyph;
    double left;             /* Of its outline. */
    double kerning, advance; /* Before it, and after. */
    TY_LIST(ty_bezier) curves;
} ty_letter;

/* One letter for each character. Fails, naming the font's file, if that is damaged. */
const ty_letter *ty_font_lay_out(ty_arena *arena, const ty_source *font, const int *characters,
                                 size_t count);

#endif
