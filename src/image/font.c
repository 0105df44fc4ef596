#include "image/font.h"

#include "config.h"

#ifdef HAVE_FREETYPE
#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_OUTLINE_H

typedef struct text_layout {
    ty_arena *arena;
    const ty_source *font;
    const int *characters;
    size_t count;
    FT_Library library;
    FT_Face face;
    ty_letter *letters, *letter;
    FT_Vector pen;
} text_layout;

/* An outline is given at twice its size, so that the points between its own stay whole. */
static int add_curve(text_layout *self, int degree, const FT_Vector *const points[])
{
    ty_bezier curve = {.degree = degree};
    for (int i = 0; i <= degree; i++) {
        const FT_Vector *point = i > 0 ? points[i - 1] : &self->pen;
        curve.points[i][0] = (double)point->x / (2.0 * self->face->units_per_EM);
        curve.points[i][1] = (double)point->y / (2.0 * self->face->units_per_EM);
    }
    TY_PUSH(self->arena, self->letter->curves) = curve;
    self->pen = *points[degree - 1];
    return 0;
}

static int move_to(const FT_Vector *to, void *context)
{
    ((text_layout *)context)->pen = *to;
    return 0;
}

static int line_to(const FT_Vector *to, void *context)
{
    return add_curve(context, 1, &to);
}

static int conic_to(const FT_Vector *by, const FT_Vector *to, void *context)
{
    return add_curve(context, 2, (const FT_Vector *[]){by, to});
}

static int cubic_to(const FT_Vector *first, const FT_Vector *second, const FT_Vector *to,
                    void *context)
{
    return add_curve(context, 3, (const FT_Vector *[]){first, second, to});
}

static void check(const text_layout *self, FT_Error error)
{
    if (error)
        ty_fail(self->arena->errors, TY_NOWHERE, "cannot read the font '%s': %s", self->font->path,
                error == FT_Err_Out_Of_Memory ? "out of memory"
                                              : "it is damaged, or not a font of outlines");
}

/* Fonts of symbols keep their letters at U+F000, or have only another map than Unicode's. */
static unsigned glyph_of(FT_Face face, int character)
{
    unsigned glyph = FT_Get_Char_Index(face, (FT_ULong)character);
    return glyph == 0 && character < 0x100 ? FT_Get_Char_Index(face, 0xf000 + (FT_ULong)character)
                                           : glyph;
}

static void spell(void *context)
{
    static const FT_Outline_Funcs pen = {move_to, line_to, conic_to, cubic_to, .shift = 1};
    text_layout *self = context;
    check(self, FT_Init_FreeType(&self->library));
    check(self, FT_New_Memory_Face(self->library, (const FT_Byte *)self->font->text,
                                   (FT_Long)self->font->size, 0, &self->face));
    FT_Face face = self->face;
    check(self, !FT_IS_SCALABLE(face) || face->units_per_EM == 0);
    if (!face->charmap && face->num_charmaps > 0)
        FT_Set_Charmap(face, face->charmaps[0]);
    for (size_t i = 0; i < self->count; i++) {
        ty_letter *letter = self->letter = &self->letters[i];
        FT_Vector kerning = {0};
        letter->glyph = glyph_of(face, self->characters[i]);
        if (i > 0)
            FT_Get_Kerning(face, letter[-1].glyph, letter->glyph, FT_KERNING_UNSCALED, &kerning);
        check(self, FT_Load_Glyph(face, letter->glyph, FT_LOAD_NO_SCALE));
        letter->kerning = (double)kerning.x / face->units_per_EM;
        letter->left = (double)face->glyph->metrics.horiBearingX / face->units_per_EM;
        letter->advance = (double)face->glyph->metrics.horiAdvance / face->units_per_EM;
        check(self, FT_Outline_Decompose(&face->glyph->outline, &pen, self));
    }
}

const ty_letter *ty_font_lay_out(ty_arena *arena, const ty_source *font, const int *characters,
                                 size_t count)
{
    text_layout self = {arena, font, characters, count,
                        .letters = TY_NEW_ARRAY(arena, ty_letter, count)};
    bool spelt = ty_protect(arena->errors, spell, &self);
    if (self.library)
        FT_Done_FreeType(self.library);
    if (!spelt)
        ty_fail_again(arena->errors);
    return self.letters;
}
#else
const ty_letter *ty_font_lay_out(ty_arena *arena, const ty_source *font, const int *characters,
                                 size_t count)
{
    (void)font, (void)characters, (void)count;
    ty_fail(arena->errors, TY_NOWHERE,
            "this build has no 'text': install libfreetype-dev, and build again");
}
#endif
