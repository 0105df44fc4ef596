/* The densities of an atmosphere's shells, tabulated against one shared altitude. */
#ifndef TY_MEDIUM_ALTITUDE_LUT_H
#define TY_MEDIUM_ALTITUDE_LUT_H

#include "medium/transmittance_lut.h"

/* Its rows are spaced as those of the shells' combined transmittance table, but more closely. */
enum { TY_ALTITUDE_CELLS = 1024 };

/* Returns the medium's channels one after another, each of TY_ALTITUDE_CELLS + 1 values; or NULL if
 * straight lines between them would miss the tolerance. */
const float *ty_altitude_lut_make(ty_arena *arena, const ty_medium *medium,
                                  const ty_transmittance_lut *table,
                                  const ty_sampling_context *sampling);

/* Where eight points lie among the rows. */
typedef struct ty_altitudes {
    ty_int32x8 row;
    ty_float8 above; /* The part of the way to the next. */
} ty_altitudes;

TY_INLINE void ty_altitudes_find(const ty_transmittance_lut *table, const ty_nodes *nodes,
                                 ty_altitudes *found)
{
    const ty_matrix *frame = &table->to_unit_sphere;
    float *above = (float *)&found->above;
    double inner = table->inner, scale = 1 / (1 - inner);
    TY_EACH_RAY (i, TY_LANES) {
        double x = TY_DOT(frame->row[0], nodes->x[i], nodes->y[i], nodes->z[i]) + frame->offset.x;
        double y = TY_DOT(frame->row[1], nodes->x[i], nodes->y[i], nodes->z[i]) + frame->offset.y;
        double z = TY_DOT(frame->row[2], nodes->x[i], nodes->y[i], nodes->z[i]) + frame->offset.z;
        above[i] = (float)((sqrt(x * x + y * y + z * z) - inner) * scale);
    }
    found->above =
        ty_lut_coordinate((ty_lut_axis){TY_ALTITUDE_CELLS, table->height.knee}, found->above);
    found->row = ty_float8_split(&found->above);
}

/* As ty_medium_density(), for a medium that has such a table. */
TY_INLINE void ty_altitude_lut_read(const ty_medium *medium, const ty_altitudes *at,
                                    ty_float8 values[3])
{
    for (int c = 0; c < medium->channels; c++)
        values[c] = ty_float8_between(medium->altitude_lut + c * (TY_ALTITUDE_CELLS + 1), at->row,
                                      at->above, TY_LANES);
    if (medium->channels == 1)
        values[1] = values[2] = values[0];
}

#endif
