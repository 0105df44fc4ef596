/* The first pass: from the scene's containers to vessels and volumes. */
#ifndef TY_RENDER_MEDIA_RESOLVE_H
#define TY_RENDER_MEDIA_RESOLVE_H

#include "render/media/state.h"

/* Fills in the vessels, their BVH and the horizon, and warns of media that look mistaken. */
void ty_media_resolve(ty_arena *arena, ty_media *media, ty_pool *pool);

#endif
