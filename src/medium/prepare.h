/* The first pass: from the scene's containers to containers and media. */
#ifndef TY_MEDIUM_PREPARE_H
#define TY_MEDIUM_PREPARE_H

#include "render/march/state.h"

/* Fills in the containers, their BVH and the horizon, and warns of media that look mistaken. */
void ty_media_resolve(ty_arena *arena, ty_media *media, ty_pool *pool);

#endif
