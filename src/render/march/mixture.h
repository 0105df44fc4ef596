/* The light that all of a march's active media scatter towards the eye, at the nodes where their
 * densities were last sampled. */
#ifndef TY_RENDER_MARCH_MIXTURE_H
#define TY_RENDER_MARCH_MIXTURE_H

#include "render/march/march_state.h"
#include "render/march/source.h"
#include "render/scene/media.h"

typedef void ty_source_function(const ty_medium *medium, const ty_incident_light *incident,
                                ty_float8 source[3]);

TY_INLINE bool ty_mixture_is_lit(const ty_march_state *march, const ty_active_medium *own,
                                 const ty_light *light)
{
    const ty_marcher *marcher = march->thread->marcher;
    return own->scattering && (!marcher->media->has_light_groups ||
                               ty_light_shines_on(marcher->scene, light, own->iterator.medium,
                                                  march->query->segment->lights));
}

/* The sum of a source over the media that a light shines on, times the light's colour. */
TY_INLINE void ty_mixture_scatter(const ty_march_state *march, ty_source_function *source_of,
                                  const ty_incident_light *incident, const ty_float8 color[3],
                                  ty_float8 sum[3])
{
    sum[0] = sum[1] = sum[2] = ty_float8_all(0);
    for (size_t i = 0; i < march->active.count; i++) {
        const ty_active_medium *own = march->active.items[i];
        const ty_medium *medium = own->iterator.medium;
        if (!ty_mixture_is_lit(march, own, incident->light))
            continue;
        ty_float8 source[3];
        source_of(medium, incident, source);
        for (int c = 0; c < 3; c++)
            sum[c] += own->density[c] * source[c];
    }
    for (int c = 0; c < 3; c++)
        sum[c] *= color[c];
}

/* Stores the diffuse and ambient light for a unit of scattering. */
TY_INLINE void ty_mixture_read_cache(const ty_march_state *march, ty_active_medium *own,
                                     const ty_nodes *nodes, ty_range along, ty_float8 light[3])
{
    const ty_radiance_source *source = own->radiance_source;
    const ty_segment *segment = march->query->segment;
    if (!own->ratios) {
        own->ratios = TY_NEW(march->thread->scratch, ty_ray_ratios);
        source->find_ratios(source, segment, own->ratios);
    }
    ty_float8 depths = (float)(segment->travelled + along.low) +
                       march->rule->places * (float)ty_range_width(along);
    ty_float8 knots = ty_depth_knots_at(&own->ratios->knots, depths), ratios[3], model[3];
    ty_depth_profile_at(&own->ratios->parts[TY_AMBIENT], knots, light);
    if (!source->find_diffuse)
        return;
    ty_depth_profile_at(&own->ratios->parts[TY_DIFFUSE], knots, ratios);
    ty_radiance_query query = {
        &segment->ray, ty_max(ty_min(own->iterator.along.high, segment->length), along.high),
        along,         march->rule,
        nodes,         own->scattering};
    source->find_diffuse(source, &query, own->ratios, model);
    for (int c = 0; c < 3; c++)
        light[c] += ratios[c] * model[c];
}

/* The shells of an atmosphere share their source, which is then read once. */
TY_INLINE void ty_mixture_add_cached(const ty_march_state *march, const ty_nodes *nodes,
                                     ty_range along, ty_float8 sum[3])
{
    const ty_active_medium *last = NULL;
    ty_float8 light[3];
    for (size_t i = 0; i < march->active.count; i++) {
        ty_active_medium *own = march->active.items[i];
        if (!own->radiance_source || !own->scattering)
            continue;
        if (!last || own->radiance_source != last->radiance_source ||
            own->radiance_source->has_forward || (own->scattering & ~last->scattering)) {
            ty_mixture_read_cache(march, own, nodes, along, light);
            last = own;
        }
        for (int c = 0; c < 3; c++)
            sum[c] += own->density[c] * light[c] * own->iterator.medium->multiple.at[c];
    }
}

/* Adds the forward part of one light, after the cache has been read at the same nodes. */
TY_INLINE void ty_mixture_add_forward(const ty_march_state *march, ty_range along,
                                      const ty_incident_light *incident, const ty_float8 color[3],
                                      ty_float8 sum[3])
{
    for (size_t i = 0; i < march->active.count; i++) {
        const ty_active_medium *own = march->active.items[i];
        if (!own->radiance_source || !own->radiance_source->has_forward ||
            !ty_mixture_is_lit(march, own, incident->light))
            continue;
        ty_float8 source[3], ratios[3];
        ty_depth_profile_at(&own->ratios->parts[TY_FORWARD],
                            ty_forward_knots(incident->depths->forward_peak[1]), ratios);
        ty_float8 depths = (float)(march->query->segment->travelled + along.low) +
                           march->rule->places * (float)ty_range_width(along);
        ty_source_of_forward(own->iterator.medium, incident,
                             ty_forward_decay(&own->radiance_source->cells, depths), source);
        for (int c = 0; c < 3; c++)
            sum[c] += own->density[c] * source[c] * ratios[c] * color[c];
    }
}

TY_INLINE void ty_mixture_add_beams(const ty_march_state *march, const ty_nodes *nodes,
                                    ty_float8 sum[3])
{
    const ty_beam_source *beams = march->query->beams;
    ty_beam_light found;
    beams->lookup(beams, nodes, march->ray.ray.direction, &found);
    for (size_t i = 0; i < march->active.count; i++) {
        const ty_active_medium *own = march->active.items[i];
        if (!own->scattering || own->iterator.medium->ignores_photons ||
            !(march->query->beam_layers >> own->iterator.medium->layer & 1))
            continue;
        ty_float8 source[3];
        ty_source_of_beams(own->iterator.medium, &found, source);
        for (int c = 0; c < 3; c++)
            sum[c] += own->density[c] * source[c];
    }
}

#endif
