/* The escape-time patterns: mandel, julia and magnet. */
#include <float.h>

#include "base/monitor.h"
#include "field/noise/orbit.h"
#include "field/patterns/emit.h"

static void fractal_value(const void *data, ty_vec3 point, double *results)
{
    const ty_pattern *pattern = data;
    ty_orbit path = ty_orbit_of(pattern, (ty_complex){point.x, point.y});
    *results = ty_orbit_value(&pattern->fractal, &path);
}

static void fractal_bound(const void *data, ty_box box, ty_range *results)
{
    (void)data;
    (void)box;
    *results = (ty_range){-DBL_MAX, DBL_MAX};
}

ty_ssa_value ty_emit_fractal(ty_compiler *c, const ty_pattern *pattern, ty_triple p)
{
    static const ty_procedure fractal = {.evaluate = fractal_value,
                                         .bound = fractal_bound,
                                         .results = 1,
                                         .cost = 200,
                                         .has_cells = true,
                                         .is_fractal = true};
    ty_ssa_value value = 0;
    call(c, &fractal, pattern, triple(p.x, p.y, number(c, 0)), &value);
    return value;
}
