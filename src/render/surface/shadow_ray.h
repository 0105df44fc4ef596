/* Shadow rays, which pass through clear surfaces, fading interiors and fog. */
#ifndef TY_RENDER_SURFACE_SHADOW_RAY_H
#define TY_RENDER_SURFACE_SHADOW_RAY_H

#include "geometry/tolerance.h"
#include "render/surface/tracer.h"

/* A query for the visibility of a light from a point. */
typedef struct ty_shadow_query {
    const ty_contact *contact;
    const ty_interior_stack *inside;
    const ty_light *light;
    ty_light_sample to_light; /* To the light's centre. */

    /* The light's colour at the point, which scales the contrast for adaptive area lights. */
    ty_rgba color;
} ty_shadow_query;

/* The transmittance of surfaces and fog towards the light, averaged over its area. */
ty_rgba ty_light_visibility(ty_tracer *tracer, const ty_shadow_query *query);

/* That of media. Ask right after the segment that ends at the point, since it may be interpolated
 * from the same nodes. */
static inline ty_rgba ty_light_through_media(ty_tracer *tracer, const ty_shadow_query *query)
{
    if (!tracer->media.context || query->light->source.kind == TY_LIGHT_SHADOWLESS)
        return ty_rgba_all(1);
    ty_rgb media = tracer->media.transmittance(tracer->media.context, tracer,
                                               (size_t)(query->light - tracer->scene->lights),
                                               query->contact->point);
    return ty_rgba_of(&media);
}

/* The product of the two. */
ty_rgba ty_light_transmittance(ty_tracer *tracer, const ty_shadow_query *query);

/* Whether the visibility takes just one cast, which is the next. */
static inline bool ty_shadow_is_one_cast(const ty_shadow_query *query)
{
    const ty_light *light = query->light;
    return !light->is_area && !light->projector && light->source.kind != TY_LIGHT_SHADOWLESS &&
           query->to_light.distance > 0;
}

static inline ty_cast ty_shadow_cast(const ty_contact *contact, const ty_light_sample *to_light)
{
    return (ty_cast){ty_contact_leave(contact, to_light->direction),
                     {0, to_light->distance * (1 - TY_LIGHT_CLEARANCE)},
                     TY_OBJECT_NO_SHADOW};
}

/* ty_light_visibility() for such a cast, given the `solid` of its ty_occlusion. Of the query it
 * reads only the light and the interiors. */
ty_rgba ty_light_visibility_past(ty_tracer *tracer, const ty_shadow_query *query,
                                 const ty_cast *cast, const ty_solid *obstacle);

/* Samples point (i, j) of an area light's grid, with jitter if the light has it. */
ty_light_sample ty_light_grid_sample(ty_tracer *tracer, const ty_light *light,
                                     const ty_light_axes *axes, ty_vec3 point, const int index[2]);

/* The transmittance along one shadow ray from a point that is on no surface. It accounts for
 * surfaces, the fading of their interiors, `projected_through` and fog, but not for media. */
ty_rgb ty_tracer_shadow(ty_tracer *tracer, const ty_light *light, ty_vec3 point,
                        const ty_light_sample *to_light);

/* The transmittance of one surface for a shadow ray, without its interior's fading. */
ty_rgb ty_hit_transmittance(const ty_hit *hit, const ty_ray *ray);

/* Whether a leaf has the same transmittance for every shadow ray. If so, that is stored. */
bool ty_leaf_is_uniform(const ty_solid *leaf, ty_rgb *transmittance);

#endif
