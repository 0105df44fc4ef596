/* Phase functions: how much light a medium turns through each angle.
 *
 * The constants are POV-Ray's. There is no 1/4 pi, so an isotropic medium has 1 everywhere. */
#ifndef TY_OPTICS_PHASE_H
#define TY_OPTICS_PHASE_H

#include "base/octet.h"

typedef enum ty_phase_kind {
    TY_PHASE_ISOTROPIC,
    TY_PHASE_MIE_HAZY,
    TY_PHASE_MIE_MURKY,
    TY_PHASE_RAYLEIGH,
    TY_PHASE_HENYEY_GREENSTEIN,
} ty_phase_kind;

typedef struct ty_phase {
    ty_phase_kind kind;
    float eccentricity;
} ty_phase;

/* `mu` is the cosine of the scattering angle: 1 when looking straight at the light. */
TY_INLINE ty_octet ty_phase_at(ty_phase phase, ty_octet mu)
{
    ty_octet lobe = 0.5f + 0.5f * mu;
    switch (phase.kind) {
    case TY_PHASE_ISOTROPIC: break;
    case TY_PHASE_MIE_HAZY:
        for (int squarings = 0; squarings < 3; squarings++)
            lobe *= lobe;
        return 0.576655375f * (1 + 9 * lobe);
    case TY_PHASE_MIE_MURKY:
        for (int squarings = 0; squarings < 5; squarings++)
            lobe *= lobe;
        return 0.495714547f * (1 + 50 * lobe);
    case TY_PHASE_RAYLEIGH: return 0.799372013f * (1 + mu * mu);
    case TY_PHASE_HENYEY_GREENSTEIN: {
        float g = phase.eccentricity;
        ty_octet base = ty_octet_max((1 - g) * (1 - g) + 2 * g * (1 - mu), ty_octet_all(1e-12f));
        return (1 - g * g) / (base * ty_octet_sqrt(base));
    }
    }
    return ty_octet_all(1);
}

/* The largest value at any angle. */
TY_INLINE float ty_phase_peak(ty_phase phase)
{
    ty_octet ends = ty_phase_at(phase, (ty_octet){-1, 1});
    return fmaxf(ends[0], ends[1]);
}

#endif
