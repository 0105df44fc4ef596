/* The escape-time patterns: mandel, julia and magnet. */
#include <float.h>

#include "base/monitor.h"
#include "field/patterns/emit.h"

typedef struct complex_number {
    double re, im;
} complex_number;

typedef struct orbit {
    complex_number last;
    double least_square; /* Of the magnitudes met. */
    int steps;           /* Before the one that escaped. */
} orbit;

static complex_number sum(complex_number a, complex_number b)
{
    return (complex_number){a.re + b.re, a.im + b.im};
}

static complex_number product(complex_number a, complex_number b)
{
    return (complex_number){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/* factor a + offset */
static complex_number linear(complex_number a, double factor, double offset)
{
    return (complex_number){factor * a.re + offset, factor * a.im};
}

static double square_size(complex_number a)
{
    return a.re * a.re + a.im * a.im;
}

static complex_number power_step(const ty_fractal *fractal, complex_number z, complex_number seed)
{
    complex_number result = z;
    for (int i = 1; i < fractal->exponent; i++)
        result = product(result, z);
    return sum(result, seed);
}

/* The renormalisation maps of two models of magnetism (Peitgen and Richter, 1986). */
static complex_number magnet_step(const ty_fractal *fractal, complex_number z, complex_number seed)
{
    complex_number one_less = linear(seed, 1, -1), two_less = linear(seed, 1, -2);
    complex_number square = product(z, z), both = product(one_less, two_less);
    complex_number above = sum(square, one_less), below = sum(linear(z, 2, 0), two_less);
    if (fractal->magnet_type == 2) {
        above = sum(product(z, sum(square, linear(one_less, 3, 0))), both);
        below = sum(linear(product(z, sum(z, two_less)), 3, 1), both);
    }
    complex_number ratio =
        linear(product(above, (complex_number){below.re, -below.im}), 1 / square_size(below), 0);
    return product(ratio, ratio);
}

static orbit follow(const ty_pattern *pattern, complex_number point)
{
    const ty_fractal *fractal = &pattern->fractal;
    bool magnet = pattern->kind == TY_PATTERN_MAGNET;
    bool julia = magnet ? fractal->magnet_julia : pattern->kind == TY_PATTERN_JULIA;
    complex_number seed = julia ? (complex_number){fractal->seed[0], fractal->seed[1]} : point;
    orbit path = {.last = magnet && !julia ? (complex_number){0, 0} : point};
    path.least_square = magnet && !julia ? 1e4 : square_size(point);
    for (; path.steps < fractal->iterations; path.steps++) {
        if (path.steps % 4096 == 4095)
            ty_check_cancel_here();
        path.last = (magnet ? magnet_step : power_step)(fractal, path.last, seed);
        double size = square_size(path.last);
        path.least_square = ty_min(size, path.least_square);
        if (magnet ? size > 1e4 || square_size(linear(path.last, 1, -1)) < 1e-4 : size > 4)
            break;
    }
    return path;
}

/* The colourings that the inside and the outside share. */
static double colouring(int type, double factor, complex_number z)
{
    const double values[] = {1, 1, z.re, z.im, z.re * z.re, z.im * z.im};
    return type >= 0 && type < (int)TY_COUNT(values) ? values[type] * factor : 0;
}

static double outside(const ty_fractal *fractal, const orbit *path)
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

static double inside(const ty_fractal *fractal, const orbit *path)
{
    double factor = fractal->interior_factor;
    switch (fractal->interior) {
    case 1: return sqrt(path->least_square) * factor;
    case 6: return path->last.re * path->last.re + path->last.im * path->last.im * factor;
    default: return colouring(fractal->interior, factor, path->last);
    }
}

static void fractal_value(const void *data, ty_vec3 point, double *results)
{
    const ty_pattern *pattern = data;
    orbit path = follow(pattern, (complex_number){point.x, point.y});
    double value = path.steps < pattern->fractal.iterations ? outside(&pattern->fractal, &path)
                                                            : inside(&pattern->fractal, &path);
    *results = isfinite(value) ? value : 0;
}

static void fractal_bound(const void *data, ty_box box, ty_range *results)
{
    (void)data;
    (void)box;
    *results = (ty_range){-DBL_MAX, DBL_MAX};
}

ty_ssa_value ty_emit_fractal(ty_compiler *c, const ty_pattern *pattern, ty_triple p)
{
    static const ty_procedure fractal = {
        .evaluate = fractal_value, .bound = fractal_bound, .results = 1, .cost = 200};
    ty_ssa_value value = 0;
    call(c, &fractal, pattern, triple(p.x, p.y, number(c, 0)), &value);
    return value;
}
