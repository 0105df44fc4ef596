/* A digest of all that a scene holds but its camera, to tell whether two frames show one world.
 *
 * Each operand digests the kinds of its tokens, its strings, and the numbers that its expressions
 * come to. A declared block keeps its operand's digest, and passes that on where it is used. So
 * what only steers the camera never reaches the scene's. Outside animations nothing is digested. */
#ifndef TY_PARSER_CONTENT_DIGEST_H
#define TY_PARSER_CONTENT_DIGEST_H

#include "parser/interpreter.h"

static inline bool ty_digests_content(const ty_parser *p)
{
    return p->options->animation.final_frame > p->options->animation.initial_frame;
}

static inline void ty_content_add(ty_parser *p, const void *bytes, size_t size)
{
    if (ty_digests_content(p))
        ty_digest_bytes(&p->in->operand->content, bytes, size);
}

/* Returns the number. Adding 0 takes the sign off a zero. */
static inline const ty_number *ty_content_number(ty_parser *p, const ty_number *number)
{
    for (int i = 0; ty_digests_content(p) && i < number->width; i++)
        ty_digest_number(&p->in->operand->content, number->at[i] + 0.0);
    return number;
}

static inline void ty_content_enter_camera(ty_parser *p)
{
    p->in->operand->content_before_camera = p->in->operand->content;
}

static inline void ty_content_leave_camera(ty_parser *p)
{
    p->in->operand->content = p->in->operand->content_before_camera;
}

#endif
