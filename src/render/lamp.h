/* Light sources, prepared: how each shines on a point when nothing is in the way. */
#ifndef TY_RENDER_LAMP_H
#define TY_RENDER_LAMP_H

#include "geometry/solid.h"
#include "scene/light.h"

typedef struct ty_lamp {
    ty_light light;
    const ty_solid *gate; /* What it is projected through, or NULL. */
    bool directional;     /* Parallel or a cylinder: it shines along light.axis. */
    bool fades;
    bool is_area; /* Its grid has more than one point. */
} ty_lamp;

/* The way from a point to a lamp. */
typedef struct ty_beam {
    ty_vec3 direction; /* A unit vector towards the lamp. */
    double distance;   /* The shadow ray's length. Negative beyond a parallel light's plane. */
} ty_beam;

ty_lamp ty_lamp_prepare(ty_arena *arena, const ty_light *light);

/* To the lamp's centre. */
static inline ty_beam ty_lamp_beam(const ty_lamp *lamp, ty_vec3 point)
{
    ty_vec3 offset = ty_sub(lamp->light.position, point);
    if (lamp->directional)
        return (ty_beam){ty_negate(lamp->light.axis), -ty_dot(offset, lamp->light.axis)};
    double distance = ty_length(offset);
    return (ty_beam){ty_scale(offset, distance > 0 ? 1 / distance : 0), distance};
}

/* What the cone and the fading multiply the lamp's colour by, at the start of a beam. */
double ty_lamp_strength(const ty_lamp *lamp, ty_vec3 point, const ty_beam *beam);

/* The two axes of an area light as a point sees them: `orient` turns them to face it. */
typedef struct ty_lamp_axes {
    ty_vec3 axis[2];
} ty_lamp_axes;

ty_lamp_axes ty_lamp_axes_for(const ty_lamp *lamp, ty_vec3 point);

/* From the lamp's centre to point (i, j) of its grid. Jitter makes the indices fractional. */
ty_vec3 ty_lamp_grid_offset(const ty_lamp *lamp, const ty_lamp_axes *axes, double i, double j);

/* To the point of an area light at that offset. */
ty_beam ty_lamp_area_beam(const ty_lamp *lamp, ty_vec3 point, ty_vec3 offset);

#endif
