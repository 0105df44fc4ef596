/* The light that one volume scatters towards the eye at a panel's nodes, for each unit of its
 * density and of length. */
#ifndef TY_RENDER_MEDIA_SOURCE_H
#define TY_RENDER_MEDIA_SOURCE_H

#include "render/media/ambience.h"
#include "render/media/depth.h"

/* How a lamp's light meets the nodes. */
typedef struct ty_incidence {
    ty_octet cosine;         /* Of the scattering angle. */
    ty_octet eye_peak;       /* The peaks' depth in green, towards the eye. */
    const ty_depths *depths; /* Towards the lamp. NULL in a scene where nothing diffuses. */
    ty_sight sight;
} ty_incidence;

/* Of a white lamp, to be dimmed by exp(-depths->dimming). */
TY_INLINE void ty_source_of_beam(const ty_volume *volume, const ty_incidence *light,
                                 ty_octet source[3])
{
    if (volume->lobes.peak_share > 0 && light->sight != TY_SIGHT_DIRECT) {
        source[0] = source[1] = source[2] = ty_lobes_wide(&volume->lobes, light->cosine);
    } else {
        ty_phase_at(&volume->phase, light->cosine, source);
        if (light->depths && volume->lobes.peak_share > 0)
            ty_lobes_blur(&volume->lobes, light->cosine, light->depths->peak[1] + light->eye_peak,
                          source);
    }
    for (int c = 0; c < 3; c++) {
        source[c] *= volume->sigma_s.at[c] * volume->lamp_gain;
        if (light->depths && volume->orders != TY_ORDERS_ALL)
            source[c] *= ty_octet_exp(-light->depths->peak[c]);
    }
}

/* Of a white lamp, and dimmed already: the octaves after the first (Wrenninge, Kulla and Lundqvist
 * 2013), each with half the strength, eccentricity and depth of the one before. */
TY_INLINE void ty_source_of_octaves(const ty_volume *volume, const ty_incidence *light,
                                    ty_octet source[3])
{
    float scale = 1;
    source[0] = source[1] = source[2] = ty_octet_all(0);
    for (int octave = 1; octave < volume->octaves; octave++) {
        scale /= 2;
        ty_octet phase = ty_henyey_greenstein(ty_octet_all(scale * volume->lobes.ambient_cosine),
                                              light->cosine) *
                         (scale * volume->lobes.mean * volume->lamp_gain);
        for (int c = 0; c < 3; c++)
            source[c] +=
                volume->sigma_s.at[c] * phase *
                ty_octet_exp(-scale * (light->depths->dimming[c] + light->depths->peak[c]));
    }
}

TY_INLINE ty_octet ty_source_of_ambient(const ty_volume *volume, const ty_ambient *ambient,
                                        int channel)
{
    ty_octet turned =
        ambient->mean[channel] + volume->lobes.ambient_cosine * ambient->flow[channel];
    return ty_octet_max(turned, ty_octet_all(0)) * volume->lobes.wide.at[channel];
}

#endif
