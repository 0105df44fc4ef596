/* Warnings about media that are legal, but seldom what their author meant. */
#ifndef TY_RENDER_SCENE_MEDIA_WARNINGS_H
#define TY_RENDER_SCENE_MEDIA_WARNINGS_H

#include "render/march/state.h"

/* Each place in the text is named once, however many objects a loop or macro makes there. */
void ty_media_advise(ty_arena *arena, const ty_media *media);

#endif
