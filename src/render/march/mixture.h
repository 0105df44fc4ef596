/* The light that all of a march's active passages scatter towards the eye, at the nodes where their
 * densities were last sampled. */
#ifndef TY_RENDER_MARCH_MIXTURE_H
#define TY_RENDER_MARCH_MIXTURE_H

#include "render/march/light_falloff.h"
#include "render/march/panel.h"
#include "render/march/source.h"

typedef void ty_source_function(const ty_medium *medium, const ty_incident_light *light,
                                ty_float8 source[3]);

/* The sum of a source, in a light's colour and strength. */
TY_INLINE void ty_mixture_scatter(const ty_march *march, ty_source_function *source_of,
                                  const ty_incident_light *light, const ty_float8 strength[3],
                                  ty_float8 sum[3])
{
    sum[0] = sum[1] = sum[2] = ty_float8_all(0);
    for (size_t i = 0; i < march->active.count; i++) {
        const ty_medium_iterator *iterator = march->active.items[i];
        if (iterator->empty || !iterator->scattering)
            continue;
        ty_float8 source[3];
        source_of(iterator->medium, light, source);
        for (int c = 0; c < 3; c++)
            sum[c] += iterator->density[c] * source[c];
    }
    for (int c = 0; c < 3; c++)
        sum[c] *= strength[c];
}

/* Neighbouring passages mostly share their ambience, which is then read once. `ambient` is left as
 * the last of them read it. */
TY_INLINE void ty_mixture_add_ambient(const ty_march *march, const ty_nodes *nodes,
                                      ty_float8 sum[3], ty_cached_radiance *ambient)
{
    const ty_radiance_cache *known = NULL;
    unsigned read = 0;
    for (size_t i = 0; i < march->active.count; i++) {
        const ty_medium_iterator *iterator = march->active.items[i];
        const ty_medium *medium = iterator->medium;
        if (iterator->empty || !medium->radiance_cache || !iterator->scattering)
            continue;
        if (medium->radiance_cache != known || (iterator->scattering & ~read)) {
            known = medium->radiance_cache;
            read = iterator->scattering;
            TY_KERNEL(ty_radiance_cache_read)
            (known, nodes, read, march->segment->ray.direction, ambient);
        }
        for (int c = 0; c < 3; c++)
            sum[c] += iterator->density[c] * ty_source_of_ambient(medium, ambient, c);
    }
}

#endif
