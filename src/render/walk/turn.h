/* Gives walks their next directions where a medium scatters them. */
#ifndef TY_RENDER_WALK_TURN_H
#define TY_RENDER_WALK_TURN_H

#include "render/walk/light_choice.h"

#define ty_walks_turn TY_KERNEL(ty_walks_turn)

/* One medium's collisions in a packet. */
typedef struct ty_turning {
    const ty_walk_medium *medium;
    ty_int32x8 lanes;
    ty_int32x8 is_scaled; /* Those that `lobe` turns, instead of the medium's phase function. */
    ty_wide_lobe lobe;
    const ty_chosen_lights *chosen;
    ty_float8 unit[2]; /* They choose the directions. */
} ty_turning;

/* The walks' `width` must be that of their next flights. */
void ty_walks_turn(const ty_volumes *volumes, const ty_turning *turning, ty_ray_packet *rays,
                   ty_walk_packet *walks);

#endif
