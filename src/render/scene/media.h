/* Prepares a scene's media for its camera and options. */
#ifndef TY_RENDER_SCENE_MEDIA_H
#define TY_RENDER_SCENE_MEDIA_H

#include "medium/media.h"
#include "render/scene/render_scene.h"

/* All that prepared media follow from, of what a camera changes. */
typedef struct ty_viewpoint {
    ty_vec3 eye;
    double pixel_width, pixel_spread;
    double max_distance; /* 0 if it is still to be found. */
} ty_viewpoint;

static inline ty_viewpoint ty_viewpoint_of(const ty_camera *camera)
{
    return (ty_viewpoint){camera->settings.location, camera->pixel_width,
                          .pixel_spread = camera->pixel_spread};
}

/* Prepares them for a viewpoint at or near the camera. Also warns of media that look mistaken.
 * Returns NULL if there are none to render. */
const ty_media *ty_scene_media(ty_arena *arena, const ty_render_scene *scene, ty_viewpoint from,
                               ty_pool *pool);

/* Whether the scene states any medium that scatters more than once. */
bool ty_scene_scatters_many_times(const ty_render_scene *scene);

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
