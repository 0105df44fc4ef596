/* POV-Ray's turbulence at one point, value for value. */
#ifndef TY_FIELD_NOISE_H
#define TY_FIELD_NOISE_H

#include "field/pattern.h"

/* The sums of octaves that fog and iridescence use, and that vturbulence() returns. Neither looks
 * at the turbulence's amount. The generator is 1, 2 or 3. */
double ty_turbulence_scalar(const ty_turbulence *turbulence, ty_vec3 point, int generator);
ty_vec3 ty_turbulence_vector(const ty_turbulence *turbulence, ty_vec3 point);

#endif
