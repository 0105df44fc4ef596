/* The marcher as the media of a tracer whose rays light something else. They are marched coarsely.
 */
#ifndef TY_RENDER_MARCH_INDIRECT_MEDIA_H
#define TY_RENDER_MARCH_INDIRECT_MEDIA_H

#include "render/march/march.h"
#include "render/surface/hooks.h"

typedef enum ty_indirect_need {
    TY_NEED_RADIANCE,
    TY_NEED_SKY_TRANSMITTANCE, /* Sky light holds the media's own radiance already. */
    TY_NEED_SHADOWS_ONLY
} ty_indirect_need;

typedef struct ty_indirect_media {
    ty_march_thread *thread;
    ty_indirect_need need;
} ty_indirect_media;

/* The table refers to `self`. */
ty_tracer_media ty_indirect_media_hooks(ty_indirect_media *self);

#endif
