/* translate, rotate, scale, matrix and transform. */
#ifndef TY_PARSER_BUILD_TRANSFORMS_H
#define TY_PARSER_BUILD_TRANSFORMS_H

#include "parser/build/builder.h"

typedef enum ty_move_kind {
    TY_MOVE_TRANSLATE,
    TY_MOVE_ROTATE,
    TY_MOVE_SCALE,
    TY_MOVE_TRANSFORM
} ty_move_kind;

/* One step, small enough for the parser's stack, so that a run of steps allocates once. */
typedef struct ty_move {
    ty_move_kind kind;
    union {
        ty_vec3 vector;
        const ty_transform *transform;
    };
} ty_move;

#define TY_MOVE(KIND, ...) ((ty_move){.kind = TY_MOVE_##KIND, __VA_ARGS__})

/* A factor of 0 becomes 1, with a warning. */
ty_move ty_move_scale(ty_parser *p, ty_vec3 factors, ty_place place);

ty_transform *ty_moves_begin(ty_parser *p, ty_move move);
void ty_moves_add(ty_parser *p, ty_transform *moves, ty_move move, ty_place place);

/* The inside of `transform { }`, where `inverse` acts on the whole wherever it stands. */
typedef struct ty_transform_builder {
    ty_transform *moves;
    bool inverse;
} ty_transform_builder;

ty_transform_builder ty_transform_begin(ty_parser *p);
const ty_transform *ty_transform_end(ty_transform_builder builder);

typedef struct ty_matrix_builder {
    ty_matrix *matrix;
    int count;
} ty_matrix_builder;

void ty_matrix_add(ty_parser *p, ty_matrix_builder *builder, double term, ty_place place);
ty_move ty_matrix_end(ty_parser *p, ty_matrix_builder builder, ty_place place);

#endif
