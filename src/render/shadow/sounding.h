/* Turns a survey into shade with shadow rays: one between each two cuts, and more where it is
 * rough, with bisection wherever two neighbours differ. */
#ifndef TY_RENDER_SHADOW_SOUNDING_H
#define TY_RENDER_SHADOW_SOUNDING_H

#include "render/shadow/lit.h"
#include "render/shadow/survey.h"

typedef struct ty_sounder {
    ty_rgb (*passes)(void *context, double distance); /* The shadow ray from one place. */
    void *context;
    double precision, murk; /* As in a ty_shadow_query, */
    double start;           /* whose stretch starts here. */
} ty_sounder;

void ty_sound(const ty_sounder *sounder, ty_survey *survey, ty_lit *lit);

#endif
