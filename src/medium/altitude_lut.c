#include "medium/altitude_lut.h"

/* Between two rows, the table may be wrong by this many tolerances of the peak density. */
static const double allowed_error = 0.25;

static void sample_rows(const ty_medium *medium, const ty_transmittance_lut *table, double first,
                        ty_float8 values[3])
{
    ty_range radii = ty_transmittance_lut_radii(table);
    ty_lut_axis axis = {TY_ALTITUDE_CELLS, table->height.knee};
    ty_nodes nodes;
    for (int i = 0; i < TY_LANES; i++) {
        /* The end rows are sampled just inside, since a pattern may wrap round at its limit. */
        double height = ty_lut_value(axis, ty_clamp(first + i, 1e-3, TY_ALTITUDE_CELLS - 1e-3));
        ty_nodes_set(&nodes, i,
                     ty_ray_at(&medium->profile->line, ty_lerp(radii.low, radii.high, height)));
    }
    ty_medium_density(medium, &nodes, values);
}

const float *ty_altitude_lut_make(ty_arena *arena, const ty_medium *medium,
                                  const ty_transmittance_lut *table,
                                  const ty_sampling_context *sampling)
{
    enum { ROWS = TY_ALTITUDE_CELLS + 1 };
    float *rows = TY_NEW_ARRAY(arena, float, (size_t)medium->channels *ROWS);
    double error = 0, peak = 0;
    for (int first = 0; first < TY_ALTITUDE_CELLS; first += TY_LANES) {
        ty_float8 low[3], middle[3], high[3];
        sample_rows(medium, table, first, low);
        sample_rows(medium, table, first + 0.5, middle);
        sample_rows(medium, table, first + 1, high);
        for (int c = 0; c < medium->channels; c++) {
            *(ty_float8 *)&rows[c * ROWS + first] = low[c];
            rows[c * ROWS + first + TY_LANES] = high[c][TY_LANES - 1];
            ty_float8 miss = ty_float8_abs((low[c] + high[c]) / 2 - middle[c]);
            for (int i = 0; i < TY_LANES; i++) {
                error = ty_max(error, miss[i]);
                peak = ty_max(peak, fabsf(middle[c][i]));
            }
        }
    }
    return error <= allowed_error * sampling->tolerance * peak ? rows : NULL;
}
