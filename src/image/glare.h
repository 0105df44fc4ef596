/* Glare: an eye or a lens scatters a part of all light about its image, which shows as a glow
 * about whatever is very bright. */
#ifndef TY_IMAGE_GLARE_H
#define TY_IMAGE_GLARE_H

#include "image/canvas.h"

/* Fills the region of `shown` from `light`, a finished canvas of the renderer's own floats for the
 * whole picture. Only whole numbers get the glare. No light is lost, even at the picture's edges.
 */
void ty_glare_develop(ty_arena *scratch, size_t threads, const ty_canvas *light, ty_canvas *shown);

#endif
