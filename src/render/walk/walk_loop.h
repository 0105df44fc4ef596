/* Takes a walk from flight to flight. Its collisions are here too, since it spends most of its time
 * going between the two. */
#ifndef TY_RENDER_WALK_WALK_LOOP_H
#define TY_RENDER_WALK_WALK_LOOP_H

#include "render/walk/walk_state.h"

/* Goes on until the walk ends. The score is black if it is not finite. */
ty_walk_score ty_walk_finish(ty_walk *self);

#endif
