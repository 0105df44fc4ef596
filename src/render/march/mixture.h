/* The light that all of a march's active media scatter towards the eye, at the nodes where their
 * densities were last sampled. */
#ifndef TY_RENDER_MARCH_MIXTURE_H
#define TY_RENDER_MARCH_MIXTURE_H

#include "render/march/march_state.h"
#include "render/march/source.h"
#include "render/scene/media.h"

typedef void ty_source_function(const ty_medium *medium, const ty_incident_light *incident,
                                ty_float8 source[3]);

/* The sum of a source over the media that a light shines on, times the light's colour. */
TY_INLINE void ty_mixture_scatter(const ty_march_state *march, ty_source_function *source_of,
                                  const ty_incident_light *incident, const ty_float8 color[3],
                                  ty_float8 sum[3])
{
    const ty_marcher *marcher = march->thread->marcher;
    sum[0] = sum[1] = sum[2] = ty_float8_all(0);
    for (size_t i = 0; i < march->active.count; i++) {
        const ty_active_medium *own = march->active.items[i];
        const ty_medium *medium = own->iterator.medium;
        if (!own->scattering || (marcher->media->has_light_groups &&
                                 !ty_light_shines_on(marcher->scene, incident->light, medium,
                                                     march->query->segment->lights)))
            continue;
        ty_float8 source[3];
        source_of(medium, incident, source);
        for (int c = 0; c < 3; c++)
            sum[c] += own->density[c] * source[c];
    }
    for (int c = 0; c < 3; c++)
        sum[c] *= color[c];
}

/* Neighbouring media mostly share their radiance cache, which is then read once. */
TY_INLINE void ty_mixture_add_cached(const ty_march_state *march, const ty_nodes *nodes,
                                     ty_float8 sum[3])
{
    const ty_radiance_source *known = NULL;
    ty_cached_radiance cached;
    unsigned read = 0;
    for (size_t i = 0; i < march->active.count; i++) {
        const ty_active_medium *own = march->active.items[i];
        if (!own->radiance_source || !own->scattering)
            continue;
        if (own->radiance_source != known || (own->scattering & ~read)) {
            known = own->radiance_source;
            read = own->scattering;
            known->lookup(known, nodes, read, march->ray.ray.direction, &cached);
        }
        for (int c = 0; c < 3; c++)
            sum[c] += own->density[c] * ty_source_of_cached(own->iterator.medium, &cached, c);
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
        if (!own->scattering || own->iterator.medium->ignores_photons)
            continue;
        ty_float8 source[3];
        ty_source_of_beams(own->iterator.medium, &found, source);
        for (int c = 0; c < 3; c++)
            sum[c] += own->density[c] * source[c];
    }
}

#endif
