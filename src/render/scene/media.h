/* Prepares a scene's media for its camera and options. */
#ifndef TY_RENDER_SCENE_MEDIA_H
#define TY_RENDER_SCENE_MEDIA_H

#include "medium/media.h"
#include "render/scene/render_scene.h"

/* Also warns of media that look mistaken. Returns NULL if there are none to render. */
const ty_media *ty_scene_media(ty_arena *arena, const ty_render_scene *scene, ty_pool *pool);

/* Whether a light shines on a medium. One in a light group takes the lights of that group. As in
 * POV-Ray, any other takes those of `surface_group`: the group of the surface that ends the ray. */
static inline bool ty_light_shines_on(const ty_render_scene *scene, const ty_light *light,
                                      const ty_medium *medium, unsigned surface_group)
{
    unsigned own = medium->container->light_group, group = own != 0 ? own : surface_group;
    return light->source.group == group ||
           (light->source.group == 0 && scene->graph->light_groups.items[group].global_lights);
}

/* The lights that may shine on the media along a ray. The list may be allocated from `scratch`. */
ty_light_set ty_lights_on_media(ty_arena *scratch, const ty_render_scene *scene,
                                const ty_medium_intervals *intervals, unsigned surface_group);

#endif
