#include "parser/build/lettering.h"

#include "geometry/primitives.h"
#include "geometry/shapes/contour.h"
#include "image/font.h"
#include "parser/build/files.h"
#include "parser/interpreter.h"

const char *ty_lettering_internal_font(int number)
{
    static const char *const names[] = {"povlogo.ttf", "timrom.ttf", "cyrvetic.ttf", "crystal.ttf"};
    return names[number > 0 && number < (int)TY_COUNT(names) ? number : 0];
}

static ty_arc arc_of(const ty_bezier *curve)
{
    static const double binomials[4][4] = {{1}, {1, 1}, {1, 2, 1}, {1, 3, 3, 1}};
    ty_arc arc = {.degrees = {curve->degree, curve->degree}};
    for (int axis = 0; axis < 2; axis++)
        for (int power = 0; power <= curve->degree; power++)
            for (int i = 0; i <= power; i++)
                arc.terms[axis][power] += ((power - i) % 2 ? -1 : 1) *
                                          binomials[curve->degree][power] * binomials[power][i] *
                                          curve->points[i][axis];
    return arc;
}

/* Each glyph of a font is made once. */
static ty_shape shape_of(ty_font_file *font, const ty_letter *letter)
{
    while (font->glyphs.count <= letter->glyph)
        TY_PUSH(font->arena, font->glyphs) = NULL;
    if (!font->glyphs.items[letter->glyph]) {
        ty_contour *section = TY_NEW(font->arena, ty_contour);
        for (size_t i = 0; i < letter->curves.count; i++) {
            ty_arc arc = arc_of(&letter->curves.items[i]);
            ty_contour_add(font->arena, section, &arc);
        }
        ty_contour_finish(font->arena, section);
        ty_shape shape = ty_shape_of_section(font->arena, section);
        font->glyphs.items[letter->glyph] = TY_CLONE(font->arena, &shape);
    }
    return *font->glyphs.items[letter->glyph];
}

/* A prism is swept along y, and a letter along z. */
static const ty_transform *standing_at(ty_parser *p, ty_vec3 place, double thickness)
{
    const double thinnest = 1e-9;
    ty_matrix matrix = {{ty_vec(1, 0, 0), ty_vec(0, 0, 1),
                         ty_vec(0, fabs(thickness) > thinnest ? thickness : thinnest, 0)},
                        place};
    ty_transform *transform = TY_NEW(p->arena, ty_transform);
    if (!ty_transform_from_matrix(transform, &matrix))
        ty_fail(p->errors, TY_NOWHERE, "this text is too large");
    return transform;
}

/* As in POV-Ray, the first outline starts at x = 0, and the offset has no z. */
ty_shape ty_lettering_make(ty_parser *p, const char *name, const ty_text *text, double thickness,
                           ty_vec3 offset, ty_place place)
{
    ty_font_file *font = ty_file_font(p, name, place);
    ty_arena *scratch = &p->in->memory->scratch;
    ty_arena_mark mark = scratch->top;
    const ty_letter *letters =
        ty_font_lay_out(scratch, &font->source, ty_text_characters(scratch, text), text->length);
    ty_csg_builder csg = {.kind = TY_SHAPE_UNION};
    ty_vec3 pen = ty_vec(text->length > 0 ? -letters->left : 0, 0, 0);
    for (const ty_letter *letter = letters; letter < letters + text->length; letter++) {
        pen.x += letter->kerning;
        /* A space is a triangle without area, which counts in the extent. */
        ty_shape shape = letter->curves.count > 0
                             ? shape_of(font, letter)
                             : ty_shape_triangle(p->arena, (ty_vec3[3]){0}, NULL);
        shape.transform = standing_at(p, pen, thickness);
        ty_csg_add(p, &csg, ty_object_begin(p, shape, place));
        pen = ty_add(pen, ty_vec(letter->advance + offset.x, offset.y, 0));
    }
    ty_arena_rewind(scratch, mark);
    return ty_shape_combine(p->arena, TY_SHAPE_UNION, csg.parts.items, csg.parts.count);
}
