#include "fluid/advect.h"

#include "fluid/sides.h"

enum { BACK, FORTH };

/* One field that is being advected. */
typedef struct advection {
    const ty_flow *flow;
    const float *mask;   /* Values are changed where this is 1. */
    ptrdiff_t beside;    /* For a face, the step from the cell before it; else 0. */
    ty_float4 fall;      /* Its own motion through the fluid. */
    ty_float4 low, high; /* A path that ends beyond these has left by an open side. */
    const float *old;
    float *guess, *new;
} advection;

typedef struct tracing {
    const ty_flow *flow;
    float part;
} tracing;

static ty_float4 place_of(ty_row row, ptrdiff_t i)
{
    return (ty_float4){(float)(int)(i - row.first + 1), (float)row.y, (float)row.z};
}

static ty_reduction centre_row(const void *context, ty_row row)
{
    const ty_flow *flow = context;
    const float *u = flow->velocity[0], *v = flow->velocity[1], *w = flow->velocity[2];
    ptrdiff_t up = flow->cells.step[1], back = flow->cells.step[2];
    for (ptrdiff_t i = row.first; i < row.end; i++)
        flow->centred[i] = (ty_float4){u[i] + u[i + 1], v[i] + v[i + up], w[i] + w[i + back]} / 2;
    return (ty_reduction){0};
}

void ty_centre_velocity(ty_flow *flow)
{
    ty_cells_run(&flow->cells, flow->pool, centre_row, flow);
    ty_sides_of_vectors(flow, flow->centred, true);
}

/* By the midpoint rule. */
static ty_reduction trace_row(const void *context, ty_row row)
{
    const tracing *t = context;
    const ty_cells cells = t->flow->cells;
    const ty_float4 *velocity = t->flow->centred;
    for (int way = BACK; way <= FORTH; way++) {
        float time = way == BACK ? -t->part : t->part;
        ty_float4 *paths = t->flow->paths[way];
        for (ptrdiff_t i = row.first; i < row.end; i++) {
            ty_stencil middle = ty_stencil_at(&cells, place_of(row, i) + velocity[i] * (time / 2));
            paths[i] = ty_stencil_blend(&cells, velocity, middle) * time;
        }
    }
    return (ty_reduction){0};
}

void ty_trace_paths(ty_flow *flow, double part)
{
    ty_centre_velocity(flow);
    ty_cells_run(&flow->cells, flow->pool, trace_row, &(tracing){flow, (float)part});
    for (int way = BACK; way <= FORTH; way++)
        ty_sides_of_vectors(flow, flow->paths[way], true);
}

static inline ty_float4 end_of_path(const advection *h, int way, ty_row row, ptrdiff_t i)
{
    const ty_float4 *paths = h->flow->paths[way];
    return place_of(row, i) + (paths[i] + paths[i - h->beside]) / 2 +
           (way == BACK ? -h->fall : h->fall);
}

static inline ty_stencil origin_of(const advection *h, const ty_cells *cells, ty_row row,
                                   ptrdiff_t i)
{
    return ty_stencil_at(cells, end_of_path(h, BACK, row, i));
}

/* `normal` is the axis of a velocity's component, or else -1. */
static void set_limits(advection *h, int normal)
{
    const ty_fluid_plan *plan = h->flow->plan;
    for (int axis = 0; axis < 3; axis++) {
        h->low[axis] = plan->open[axis][0] ? 1 : -INFINITY;
        h->high[axis] =
            plan->open[axis][1] ? (float)(plan->cells.size[axis] + (axis == normal)) : INFINITY;
    }
}

static ty_reduction guess_row(const void *context, ty_row row)
{
    const advection h = *(const advection *)context;
    const ty_cells cells = h.flow->cells;
    for (ptrdiff_t i = row.first; i < row.end; i++)
        h.guess[i] = h.mask[i] > 0 ? ty_stencil_read(&cells, h.old, origin_of(&h, &cells, row, i))
                                   : h.old[i];
    return (ty_reduction){0};
}

static inline float lesser(float a, float b)
{
    return a < b ? a : b;
}

static inline float greater(float a, float b)
{
    return a > b ? a : b;
}

static inline float kept_among(float value, ty_float4 near, ty_float4 far)
{
    ty_float4 low = ty_float4_pick(near < far, near, far),
              high = ty_float4_pick(near < far, far, near);
    value = greater(value, lesser(lesser(low[0], low[1]), lesser(low[2], low[3])));
    return lesser(value, greater(greater(high[0], high[1]), greater(high[2], high[3])));
}

/* Advecting the first estimate back again shows twice its error. */
static ty_reduction correct_row(const void *context, ty_row row)
{
    const advection h = *(const advection *)context;
    const ty_cells cells = h.flow->cells;
    for (ptrdiff_t i = row.first; i < row.end; i++) {
        ty_float4 onward = end_of_path(&h, FORTH, row, i);
        ty_int4 gone = (onward < h.low) | (onward > h.high);
        if (h.mask[i] == 0 || gone[0] | gone[1] | gone[2]) {
            h.new[i] = h.guess[i];
            continue;
        }
        float returned = ty_stencil_read(&cells, h.guess, ty_stencil_at(&cells, onward));
        ty_stencil origin = origin_of(&h, &cells, row, i);
        h.new[i] = kept_among(h.guess[i] + (h.old[i] - returned) / 2,
                              ty_stencil_face(&cells, h.old, origin, 0),
                              ty_stencil_face(&cells, h.old, origin, 1));
    }
    return (ty_reduction){0};
}

/* Displacements are smooth, and need no correction. */
static ty_reduction displacement_row(const void *context, ty_row row)
{
    const advection h = *(const advection *)context;
    const ty_flow *flow = h.flow;
    const ty_cells cells = flow->cells;
    for (ptrdiff_t i = row.first; i < row.end; i++) {
        ty_stencil origin = origin_of(&h, &cells, row, i);
        for (int k = 0; k < TY_DETAIL_LAYERS; k++)
            flow->next.displacements[k][i] =
                ty_stencil_blend(&cells, flow->advected.displacements[k], origin) + h.fall -
                flow->paths[BACK][i];
    }
    return (ty_reduction){0};
}

void ty_advect_density(ty_flow *flow, double part)
{
    advection h = {.flow = flow,
                   .mask = flow->fluid,
                   .fall = {0, (float)(-flow->plan->settling * part)},
                   .old = flow->advected.density,
                   .guess = flow->spare[0],
                   .new = flow->next.density};
    set_limits(&h, -1);
    ty_cells_run(&flow->cells, flow->pool, guess_row, &h);
    ty_sides_of_density(flow, h.guess);
    ty_cells_run(&flow->cells, flow->pool, correct_row, &h);
    if (!flow->plan->detailed)
        return;
    ty_cells_run(&flow->cells, flow->pool, displacement_row, &h);
    for (int k = 0; k < TY_DETAIL_LAYERS; k++)
        ty_sides_of_vectors(flow, flow->next.displacements[k], false);
}

static ty_reduction copy_back(const void *context, ty_row row)
{
    const advection *h = context;
    memcpy((float *)h->old + row.first, h->new + row.first,
           (size_t)(row.end - row.first) * sizeof(float));
    return (ty_reduction){0};
}

void ty_advect_velocity(ty_flow *flow)
{
    for (int axis = 0; axis < 3; axis++) {
        advection h = {.flow = flow,
                       .mask = flow->free[axis],
                       .beside = flow->cells.step[axis],
                       .old = flow->velocity[axis],
                       .guess = flow->spare[0],
                       .new = flow->spare[1]};
        set_limits(&h, axis);
        ty_sides_of_velocity(flow, flow->velocity[axis], axis);
        ty_faces_run(&flow->cells, flow->pool, guess_row, &h);
        ty_sides_of_velocity(flow, h.guess, axis);
        ty_faces_run(&flow->cells, flow->pool, correct_row, &h);
        ty_faces_run(&flow->cells, flow->pool, copy_back, &h);
    }
}
