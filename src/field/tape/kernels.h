/* The parts of evaluation that are built once for each instruction set. */
#ifndef TY_FIELD_TAPE_KERNELS_H
#define TY_FIELD_TAPE_KERNELS_H

#include "field/noise/octaves.h"
#include "field/tape/tape.h"
#include "field/tape/voxels.h"

/* Noise in single precision at one point. The octaves name their generator. */
typedef struct ty_noise_kernels {
    double (*scalar)(const ty_octaves *octaves, const ty_vec3 *point);
    void (*vector)(const ty_octaves *octaves, const ty_vec3 *point, double sum[3]);
} ty_noise_kernels;

typedef struct ty_field_kernels {
    void (*batch)(const ty_field *field, const ty_points *points, float *const *channels);
    const ty_noise_kernels *noise;
} ty_field_kernels;

TY_DECLARE_KERNELS(ty_field_kernels, ty_field_kernels);

#endif
