/* Sends some walks where they are likely to find light: towards a light, whose forward peak they
 * meet at their next collision (Buras and Mayer 2011), or towards a glowing medium. */
#ifndef TY_RENDER_WALK_AIM_H
#define TY_RENDER_WALK_AIM_H

#include "render/walk/volumes.h"

/* All zero aims at nothing. */
typedef struct ty_aim {
    float light_probability, glow_probability;
    ty_vec3 light, glow;          /* Unit vectors towards them. */
    const ty_phase_sampler *lobe; /* The spread about the light. */
    double cone;                  /* 1 - cos of the angle that the glow's radius subtends. */
} ty_aim;

/* Aims at a light if there is a `lobe`, and it is sharp enough to need that. */
void ty_aim_at_light(ty_aim *aim, ty_vec3 direction, const ty_phase_sampler *lobe);

/* Aims at one glow, which `unit` chooses by the light that each could cast on the point. */
void ty_aim_at_glow(ty_aim *aim, const ty_volumes *volumes, ty_vec3 point, double unit);

/* Returns false if the walk is not to be aimed, and leaves `unit` uniform for sampling it. */
bool ty_aim_sample(const ty_aim *aim, double unit[2], ty_vec3 *direction);

/* The density of a direction, over a uniform one. `natural` is its density when it is not aimed. */
float ty_aim_pdf(const ty_aim *aim, ty_vec3 direction, float natural);

#endif
