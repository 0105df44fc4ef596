/* What the kernels of one instruction set share. A column holds a register's value at each point.
 */
#ifndef TY_FIELD_KERNELS_COLUMNS_H
#define TY_FIELD_KERNELS_COLUMNS_H

#include "base/lanes.h"
#include "field/pattern.h"
#include "field/tape/kernels.h"

/* The vectors of doubles that go with one vector of floats. */
enum { TY_GROUP = TY_FLOATS / TY_DOUBLES };

/* An instruction's columns. */
typedef struct ty_columns {
    const ty_doubles *in[3];
    ty_doubles *out[TY_MOST_CHANNELS];
    size_t length;    /* In vectors; a multiple of TY_GROUP. */
    bool independent; /* As in ty_points. */
} ty_columns;

extern const ty_noise_kernels TY_KERNEL(ty_noise_kernels);

/* For a pattern of which ty_is_quadratic() holds. */
void TY_KERNEL(ty_columns_fractal)(const ty_pattern *pattern, const ty_columns *columns);

/* For a whole metric. */
void TY_KERNEL(ty_columns_voronoi)(const ty_instruction *step, const ty_columns *columns);

void TY_KERNEL(ty_columns_noise)(const ty_octaves *octaves, const ty_columns *columns);
void TY_KERNEL(ty_columns_turbulence)(const ty_octaves *octaves, const ty_columns *columns);

/* RAMP, VOXELS or PROCEDURE. */
void TY_KERNEL(ty_columns_look_up)(const ty_instruction *step, const ty_columns *columns);

#endif
