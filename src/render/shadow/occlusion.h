/* The shadows that a stage's surfaces cast on a view ray, from one point of light. */
#ifndef TY_RENDER_SHADOW_OCCLUSION_H
#define TY_RENDER_SHADOW_OCCLUSION_H

#include "render/shadow/sounding.h"
#include "render/tracer.h"

/* One thread's working state. */
typedef struct ty_occlusion {
    const ty_stage *stage;
    ty_tracer *tracer; /* Made when first needed. */
    ty_probe probe;
    ty_survey survey, deferred; /* Of one part; and of those that only the tracer can judge. */

    /* The question: of the fan, only what the caller gives. */
    const ty_lamp *lamp;
    ty_fan fan;
    double precision, murk, start; /* For a ty_sounder. */

    /* The answer. */
    ty_lit lit;
    unsigned intricacy; /* Rises by 1 for a convex, opaque part and by 2 for any other. */
} ty_occlusion;

void ty_occlusion_init(ty_occlusion *state, ty_arena *arena, const ty_stage *stage);

/* Sets `lit` for a finite stretch of the fan's ray. */
void ty_occlude(ty_occlusion *state, ty_range along);

#endif
