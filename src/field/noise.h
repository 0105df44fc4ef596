/* POV-Ray's noise and turbulence at one point, value for value. */
#ifndef TY_FIELD_NOISE_H
#define TY_FIELD_NOISE_H

#include "field/pattern.h"

/* In [0, 1]. The generator is 1, 2 or 3. */
double ty_noise(ty_vec3 point, int generator);

/* The sums of octaves that fog and iridescence use, and that vturbulence() returns. Neither looks
 * at the turbulence's amount. */
double ty_turbulence_scalar(const ty_turbulence *turbulence, ty_vec3 point, int generator);
ty_vec3 ty_turbulence_vector(const ty_turbulence *turbulence, ty_vec3 point);

#endif
