#include "field/noise/orbit.h"

#include <math.h>

#include "base/monitor.h"

static ty_complex sum(ty_complex a, ty_complex b)
{
    return (ty_complex){a.re + b.re, a.im + b.im};
}

static ty_complex product(ty_complex a, ty_complex b)
{
    return (ty_complex){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/* factor a + offset */
static ty_complex linear(ty_complex a, double factor, double offset)
{
    return (ty_complex){factor * a.re + offset, factor * a.im};
}

static double square_size(ty_complex a)
{
    return a.re * a.re + a.im * a.im;
}

static ty_complex power_step(const ty_fractal *fractal, ty_complex z, ty_complex seed)
{
    ty_complex result = z;
    for (int i = 1; i < fractal->exponent; i++)
        result = product(result, z);
    return sum(result, seed);
}

/* The renormalisation maps of two models of magnetism (Peitgen and Richter, 1986). */
static ty_complex magnet_step(const ty_fractal *fractal, ty_complex z, ty_complex seed)
{
    ty_complex one_less = linear(seed, 1, -1), two_less = linear(seed, 1, -2);
    ty_complex square = product(z, z), both = product(one_less, two_less);
    ty_complex above = sum(square, one_less), below = sum(linear(z, 2, 0), two_less);
    if (fractal->magnet_type == 2) {
        above = sum(product(z, sum(square, linear(one_less, 3, 0))), both);
        below = sum(linear(product(z, sum(z, two_less)), 3, 1), both);
    }
    ty_complex ratio =
        linear(product(above, (ty_complex){below.re, -below.im}), 1 / square_size(below), 0);
    return product(ratio, ratio);
}

static ty_complex step_from(const ty_pattern *pattern, ty_complex z, ty_complex seed)
{
    return pattern->kind == TY_PATTERN_MAGNET ? magnet_step(&pattern->fractal, z, seed)
                                              : power_step(&pattern->fractal, z, seed);
}

/* An orbit that comes back to the very point that was marked has a cycle, and all its further whole
 * cycles are skipped. The mark moves on at each power of two (Brent 1980). */
ty_orbit ty_orbit_of(const ty_pattern *pattern, ty_complex point)
{
    const ty_fractal *fractal = &pattern->fractal;
    bool magnet = pattern->kind == TY_PATTERN_MAGNET;
    bool julia = magnet ? fractal->magnet_julia : pattern->kind == TY_PATTERN_JULIA;
    ty_complex seed = julia ? (ty_complex){fractal->seed[0], fractal->seed[1]} : point;
    ty_orbit path = {.last = magnet && !julia ? (ty_complex){0, 0} : point};
    path.least_square = magnet && !julia ? 1e4 : square_size(point);
    ty_complex mark = {NAN, NAN};
    for (int marked = -1; path.steps < fractal->iterations; path.steps++) {
        if (path.steps % 4096 == 4095)
            ty_check_cancel_here();
        path.last = step_from(pattern, path.last, seed);
        double size = square_size(path.last);
        path.least_square = ty_min(size, path.least_square);
        if (magnet ? size > 1e4 || square_size(linear(path.last, 1, -1)) < 1e-4
                   : size > TY_ESCAPE_SQUARE)
            break;
        if (path.last.re == mark.re && path.last.im == mark.im)
            path.steps = fractal->iterations - 1 -
                         (fractal->iterations - 1 - path.steps) % (path.steps - marked);
        if ((path.steps & (path.steps - 1)) == 0)
            mark = path.last, marked = path.steps;
    }
    return path;
}

/* The colourings that the inside and the outside share. */
static double colouring(int type, double factor, ty_complex z)
{
    const double values[] = {1, 1, z.re, z.im, z.re * z.re, z.im * z.im};
    return type >= 0 && type < (int)TY_COUNT(values) ? values[type] * factor : 0;
}

static double outside(const ty_fractal *fractal, const ty_orbit *path)
{
    double factor = fractal->exterior_factor;
    switch (fractal->exterior) {
    case 1: return (double)path->steps / fractal->iterations;
    case 6: return sqrt(square_size(path->last)) * factor;
    case 7: return fmod(path->steps, floor(factor)) / factor;
    case 8: return fmod(path->steps, floor(factor + 1)) / factor;
    default: return colouring(fractal->exterior, factor, path->last);
    }
}

static double inside(const ty_fractal *fractal, const ty_orbit *path)
{
    double factor = fractal->interior_factor;
    switch (fractal->interior) {
    case 1: return sqrt(path->least_square) * factor;
    case 6: return path->last.re * path->last.re + path->last.im * path->last.im * factor;
    default: return colouring(fractal->interior, factor, path->last);
    }
}

double ty_orbit_value(const ty_fractal *fractal, const ty_orbit *path)
{
    double value =
        path->steps < fractal->iterations ? outside(fractal, path) : inside(fractal, path);
    return isfinite(value) ? value : 0;
}
