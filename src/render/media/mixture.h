/* The light that all of a march's active passages scatter towards the eye, at the nodes where their
 * densities were last sampled. */
#ifndef TY_RENDER_MEDIA_MIXTURE_H
#define TY_RENDER_MEDIA_MIXTURE_H

#include "render/media/panel.h"
#include "render/media/shine.h"
#include "render/media/source.h"

typedef void ty_source_function(const ty_volume *volume, const ty_incidence *light,
                                ty_octet source[3]);

/* The sum of a source, in a lamp's colour and strength. */
TY_INLINE void ty_mixture_scatter(const ty_march *march, ty_source_function *source_of,
                                  const ty_incidence *light, const ty_octet strength[3],
                                  ty_octet sum[3])
{
    sum[0] = sum[1] = sum[2] = ty_octet_all(0);
    for (size_t i = 0; i < march->active.count; i++) {
        const ty_passage *passage = march->active.items[i];
        if (passage->empty || !passage->scattering)
            continue;
        ty_octet source[3];
        source_of(passage->volume, light, source);
        for (int c = 0; c < 3; c++)
            sum[c] += passage->density[c] * source[c];
    }
    for (int c = 0; c < 3; c++)
        sum[c] *= strength[c];
}

/* Neighbouring passages mostly share their ambience, which is then read once. `ambient` is left as
 * the last of them read it. */
TY_INLINE void ty_mixture_add_ambient(const ty_march *march, const ty_nodes *nodes, ty_octet sum[3],
                                      ty_ambient *ambient)
{
    const ty_ambience *known = NULL;
    unsigned read = 0;
    for (size_t i = 0; i < march->active.count; i++) {
        const ty_passage *passage = march->active.items[i];
        const ty_volume *volume = passage->volume;
        if (passage->empty || !volume->ambience || !passage->scattering)
            continue;
        if (volume->ambience != known || (passage->scattering & ~read)) {
            known = volume->ambience;
            read = passage->scattering;
            TY_KERNEL(ty_ambience_read)
            (known, nodes, read, march->segment->ray.direction, ambient);
        }
        for (int c = 0; c < 3; c++)
            sum[c] += passage->density[c] * ty_source_of_ambient(volume, ambient, c);
    }
}

#endif
