/* The adaptive and froxel integrators: what is prepared for them, and for each of their threads. */
#ifndef TY_RENDER_MARCH_MARCHER_H
#define TY_RENDER_MARCH_MARCHER_H

#include "render/march/state.h"

/* Multiple scattering is still to be solved. */
ty_marcher *ty_marcher_prepare(ty_arena *arena, const ty_render_scene *scene, const ty_media *media,
                               struct ty_kept_shadows *kept, ty_pool *pool);

/* A worker has one for all passes, in its persistent arena, so that they share its caches. */
ty_march_thread *ty_march_thread_of(const ty_marcher *marcher, ty_worker *worker);

/* Adds one thread's times and counts to the table. */
void ty_march_thread_report(const ty_march_thread *thread, ty_stats *stats);

#endif
