#include "fluid/diffuse.h"

typedef struct diffusion {
    const ty_cells *cells;
    float *field;
    const float *mask; /* Values are changed where this is 1. */
    int normal;        /* The axis along which held values count too; -1 for none. */
    int axis;
    double amount;
} diffusion;

/* Thomas's algorithm, in a form that subtracts nothing, so that it holds for any amount. A value
 * is its `rest` plus all but `kept` of the next. */
static void diffuse_line(const diffusion *s, ptrdiff_t first)
{
    ptrdiff_t step = s->cells->step[s->axis];
    int count = s->cells->size[s->axis] + 1;
    float *field = s->field + first;
    const float *mask = s->mask + first;
    double kept[count + 1], rest[count + 1];
    kept[0] = 1, rest[0] = 0;
    for (int i = 1; i <= count; i++) {
        bool held = s->axis == s->normal, moves = mask[i * step] > 0;
        double before = moves && i > 1 && (held || mask[(i - 1) * step] > 0) ? s->amount : 0;
        double after = moves && i < count && (held || mask[(i + 1) * step] > 0) ? s->amount : 0;
        double own = 1 + before * kept[i - 1], share = 1 / (own + after);
        kept[i] = own * share;
        rest[i] = (field[i * step] + before * rest[i - 1]) * share;
    }
    double next = 0;
    for (int i = count; i >= 1; i--) {
        next = rest[i] + (1 - kept[i]) * next;
        field[i * step] = (float)next;
    }
}

static void diffuse_slice(void *context, size_t number, ty_worker *worker)
{
    const diffusion *s = context;
    int across = s->axis == 0 ? 1 : 0, slices = s->axis == 2 ? 1 : 2;
    for (int i = 1; i <= s->cells->size[across] + 1; i++) {
        ty_check_cancel(&worker->errors);
        diffuse_line(s,
                     i * s->cells->step[across] + ((ptrdiff_t)number + 1) * s->cells->step[slices]);
    }
}

static void spread(const ty_flow *flow, diffusion s)
{
    s.cells = &flow->cells;
    for (s.axis = 0; s.axis < 3 && s.amount > 0; s.axis++)
        ty_pool_run(flow->pool, (size_t)s.cells->size[s.axis == 2 ? 1 : 2] + 1, diffuse_slice, &s);
}

void ty_diffuse_density(const ty_flow *flow, float *density, double amount)
{
    spread(flow,
           (diffusion){.field = density, .mask = flow->fluid, .normal = -1, .amount = amount});
}

void ty_diffuse_velocity(const ty_flow *flow, double amount)
{
    for (int axis = 0; axis < 3; axis++)
        spread(flow, (diffusion){.field = flow->velocity[axis],
                                 .mask = flow->free[axis],
                                 .normal = axis,
                                 .amount = amount});
}
