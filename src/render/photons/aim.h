/* The rays that a lamp shoots at a box. They are the cells of a quadtree that is finest where the
 * picture shows the box largest, so a sea takes little more than a pond. */
#ifndef TY_RENDER_PHOTONS_AIM_H
#define TY_RENDER_PHOTONS_AIM_H

#include "render/stage.h"

/* How far apart photons are to be. */
typedef struct ty_spacing {
    const ty_view *view;
    double pixels; /* So many, */
    double least;  /* but no closer than this. */
} ty_spacing;

static inline double ty_spacing_at(const ty_spacing *spacing, ty_vec3 point)
{
    return ty_max(spacing->least, spacing->pixels * ty_view_pixel_size(spacing->view, point));
}

typedef struct ty_shot {
    ty_ray ray;
    float area; /* At a distance of 1 from a point light. */
    uint32_t lamp, target;
} ty_shot;

typedef struct ty_shots {
    TY_LIST(ty_shot) list;
    size_t most; /* Aiming stops when there are more. */
} ty_shots;

/* The box must be finite. `pattern` gives the lamp and the target. */
void ty_aim(ty_arena *arena, const ty_lamp *lamp, ty_box box, const ty_spacing *spacing,
            ty_shot pattern, ty_shots *shots);

#endif
