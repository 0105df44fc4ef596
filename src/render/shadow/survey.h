/* Where along a view ray the shadow of any solid can change. */
#ifndef TY_RENDER_SHADOW_SURVEY_H
#define TY_RENDER_SHADOW_SURVEY_H

#include "render/shadow/section.h"

/* Between two neighbouring cuts, every shadow ray is treated alike unless the stretch is rough. */
typedef struct ty_survey {
    ty_arena *arena;
    TY_LIST(double) cuts; /* Places on the view ray. */
    ty_spans rough;       /* In no order. Their ends are among the cuts. */
    ty_range shaded;      /* Nothing is in the way outside this. */

    /* Of the solid that is being added. */
    ty_marks marks;
    TY_LIST(ty_section) sections;
    TY_LIST(const ty_solid *) leaves; /* One for each section. */
} ty_survey;

void ty_survey_clear(ty_survey *survey);

/* Adds a solid. Its surfaces' labels are those of the stage, or all zero. */
void ty_survey_add(ty_survey *survey, const ty_fan *fan, const ty_solid *solid);

void ty_survey_add_rough(ty_survey *survey, ty_range stretch);

/* Puts the cuts in order, and leaves only those within `shaded`. */
void ty_survey_sort(ty_survey *survey);

bool ty_survey_is_rough(const ty_survey *survey, double distance);

#endif
