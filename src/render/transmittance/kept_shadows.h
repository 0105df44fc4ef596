/* Keeps a key frame's deep shadow maps for the later frames of the same world.
 *
 * A page follows from the prepared media and the lights' points alone. A later frame whose camera
 * is near enough prepares its media for the key frame's viewpoint, and takes over those points. Its
 * pages are then the same, whichever frame builds them. */
#ifndef TY_RENDER_TRANSMITTANCE_KEPT_SHADOWS_H
#define TY_RENDER_TRANSMITTANCE_KEPT_SHADOWS_H

#include "render/scene/media.h"
#include "render/transmittance/page_table.h"

typedef struct ty_kept_shadows {
    ty_viewpoint viewpoint;
    double clearance;       /* From its eye to the nearest medium whose detail follows the eye. */
    ty_media_light *lights; /* Only their points are valid, and not the `light` of those. */
    ty_page_table *pages;
} ty_kept_shadows;

/* Those of the scene's key frame, or NULL if it has none that suit its camera and lights. */
ty_kept_shadows *ty_kept_shadows_find(const ty_render_scene *scene);

/* Keeps the lights of a key frame, with a new table. Returns NULL for any other picture. */
ty_kept_shadows *ty_kept_shadows_begin(const ty_transmittance *transmittance, size_t budget);

/* Gives a later frame's lights the places and directions that they had in the key frame. */
void ty_kept_shadows_place_lights(const ty_kept_shadows *kept, ty_arena *arena,
                                  ty_media_light *lights, size_t count);

#endif
