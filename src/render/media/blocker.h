/* The vessels that stand between a stretch of a ray and a bulb. */
#ifndef TY_RENDER_MEDIA_BLOCKER_H
#define TY_RENDER_MEDIA_BLOCKER_H

#include "render/media/state.h"

typedef struct ty_blocker {
    const ty_vessel *vessel;
    ty_range along;  /* It shades no other part of the ray. */
    double feature;  /* The least length of ray on which its shadow may come and go. */
    bool holds_bulb; /* And so does not dim its light before the first wall; see wall.h. */
} ty_blocker;

typedef struct ty_blockers {
    const ty_bulb *bulb;
    TY_LIST(ty_blocker) list;

    bool noisy; /* Some blocker holds a noisy volume. */
} ty_blockers;

/* False if the lists below would be empty wherever they were asked for. */
bool ty_blockers_may_dim(const ty_media *media, const ty_bulb *bulb);

/* The lists live in the cursor's scratch arena. */
ty_blockers ty_blockers_of_stretch(ty_media_cursor *cursor, const ty_bulb *bulb, const ty_ray *ray,
                                   ty_range stretch);
ty_blockers ty_blockers_of_point(ty_media_cursor *cursor, const ty_bulb *bulb, ty_vec3 point);

#endif
