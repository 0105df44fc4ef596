/* Three functions of u and v, cut into cells until those are flat. */
#include "base/random.h"
#include "field/field.h"
#include "geometry/shapes/tessellate.h"

enum { FIRST_CELLS = 16, MOST_CELLS = 1 << 18, PROBES = 1000 };

/* How far a cell may bulge, as a part of the surface's size. */
static const double FLATNESS = 2e-4;

typedef struct parametric {
    const ty_field *const *coordinates;
    ty_uv from, to;
} parametric;

static ty_vec3 parametric_at(const void *data, ty_uv place)
{
    const parametric *p = data;
    ty_vec3 at =
        ty_vec(ty_lerp(p->from.u, p->to.u, place.u), ty_lerp(p->from.v, p->to.v, place.v), 0);
    return ty_vec(ty_field_value(p->coordinates[0], at), ty_field_value(p->coordinates[1], at),
                  ty_field_value(p->coordinates[2], at));
}

/* The places follow Roberts's R2 sequence, which no period of the surface can match. */
static ty_uv probe_place(int number)
{
    return (ty_uv){fmod(0.5 + number * TY_R2_U, 1), fmod(0.5 + number * TY_R2_V, 1)};
}

/* The share of places at which a cell would bulge too far along one axis. */
static double share_bulging(const ty_uv_surface *surface, int axis, double allowed)
{
    double half = 0.5 / (double)surface->cells[axis];
    ty_uv step = {axis == 0 ? half : 0, axis == 1 ? half : 0};
    int bulging = 0;
    for (int i = 0; i < PROBES; i++) {
        ty_uv at = probe_place(i);
        at = (ty_uv){ty_lerp(step.u, 1 - step.u, at.u), ty_lerp(step.v, 1 - step.v, at.v)};
        ty_vec3 ends = ty_add(surface->at(surface->data, (ty_uv){at.u - step.u, at.v - step.v}),
                              surface->at(surface->data, (ty_uv){at.u + step.u, at.v + step.v}));
        bulging += ty_length(ty_step(surface->at(surface->data, at), ends, -0.5)) > allowed;
    }
    return (double)bulging / PROBES;
}

ty_shape ty_shape_parametric(ty_arena *arena, const ty_field *const coordinates[3], ty_uv from,
                             ty_uv to)
{
    parametric p = {coordinates, from, to};
    ty_uv_surface surface = {
        parametric_at, &p, {FIRST_CELLS, FIRST_CELLS}, {from, {to.u, from.v}, to, {from.u, to.v}}};
    ty_box box = ty_box_nothing();
    for (int i = 0; i < PROBES; i++) {
        ty_vec3 point = parametric_at(&p, probe_place(i));
        box = isfinite(ty_dot(point, point)) ? ty_box_join(box, (ty_box){point, point}) : box;
    }
    double allowed = FLATNESS * ty_magnitude(ty_box_size(box));
    while (surface.cells[0] * surface.cells[1] < MOST_CELLS) {
        double shares[] = {share_bulging(&surface, 0, allowed),
                           share_bulging(&surface, 1, allowed)};
        /* A twist shows in neither, so neither axis is left far coarser than the other. */
        int coarser = surface.cells[1] < surface.cells[0];
        bool even = 4 * surface.cells[coarser] >= surface.cells[1 - coarser];
        if (shares[0] + shares[1] < 0.002 && even)
            break;
        surface.cells[shares[0] + shares[1] < 0.002 || shares[0] == shares[1]
                          ? coarser
                          : shares[1] > shares[0]] *= 2;
    }
    return ty_tessellate(arena, &surface);
}
