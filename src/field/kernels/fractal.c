/* Julia and Mandelbrot orbits, for a batch. */
#include "field/kernels/columns.h"
#include "field/noise/orbit.h"

/* ty_orbit in each lane. */
typedef struct orbits {
    ty_doubles re, im, least_square;
    ty_longs steps;
} orbits;

/* Lanes that have escaped iterate on, so that the next step waits for no test. */
static orbits follow(const ty_pattern *pattern, ty_doubles re, ty_doubles im)
{
    bool julia = pattern->kind == TY_PATTERN_JULIA;
    ty_doubles seed_re = julia ? ty_doubles_all(pattern->fractal.seed[0]) : re,
               seed_im = julia ? ty_doubles_all(pattern->fractal.seed[1]) : im;
    orbits found = {re, im, .least_square = re * re + im * im};
    ty_longs open = ~(ty_longs){0};
    for (int step = 0; step < pattern->fractal.iterations && (step % 4 != 0 || ty_longs_any(open));
         step++) {
        ty_doubles cross = re * im;
        re = re * re - im * im + seed_re;
        im = cross + cross + seed_im;
        ty_doubles size = re * re + im * im;
        found.re = ty_doubles_select(open, re, found.re);
        found.im = ty_doubles_select(open, im, found.im);
        found.least_square = ty_doubles_min(size, found.least_square);
        open &= ~(size > TY_ESCAPE_SQUARE);
        found.steps -= open;
    }
    return found;
}

void TY_KERNEL(ty_columns_fractal)(const ty_pattern *pattern, const ty_columns *columns)
{
    for (size_t i = 0; i < columns->length; i++) {
        orbits found = follow(pattern, columns->in[0][i], columns->in[1][i]);
        for (int lane = 0; lane < TY_DOUBLES; lane++) {
            ty_orbit own = {
                {found.re[lane], found.im[lane]}, found.least_square[lane], (int)found.steps[lane]};
            columns->out[0][i][lane] = ty_orbit_value(&pattern->fractal, &own);
        }
    }
}
