/* The marcher as the media of the tracer that makes the picture. It answers from the screen cache
 * or the froxel grid where it can, and marches where it cannot. */
#ifndef TY_RENDER_MARCH_CAMERA_MEDIA_H
#define TY_RENDER_MARCH_CAMERA_MEDIA_H

#include "render/march/marcher.h"
#include "render/surface/hooks.h"

typedef struct ty_camera_media ty_camera_media;

/* It lives in the persistent arena of the thread's worker. */
ty_camera_media *ty_camera_media_create(ty_march_thread *thread);

ty_tracer_media ty_camera_media_hooks(ty_camera_media *self);

/* Adds its counts, and those of its thread, to the table. */
void ty_camera_media_report(const ty_camera_media *self, ty_stats *stats);

#endif
