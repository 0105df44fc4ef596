#include "fluid/fluid.h"

#include "base/monitor.h"

enum { STEPS_BETWEEN_STORES = 32 };

typedef struct simulation {
    ty_flow *flow;
    bool started, cannot_store;
} simulation;

static void store(simulation *s, const ty_cache *cache)
{
    s->cannot_store = s->cannot_store || !ty_cache_store(cache, s->flow);
}

/* A run's first state is kept exactly, so that a still picture is not simulated twice. */
static void advance(simulation *s, const ty_cache *cache, int steps)
{
    ty_flow *flow = s->flow;
    if (flow->steps > steps)
        flow->steps = -1;
    if (!ty_cache_load(cache, flow, flow->steps > 0 ? flow->steps + 1 : 1, steps) &&
        flow->steps < 0)
        ty_flow_start(flow);
    for (int first = flow->steps; flow->steps < steps;) {
        ty_flow_step(flow);
        ty_report_progress(flow->pool->errors, "simulate",
                           (double)(flow->steps - first) / (steps - first));
        if (flow->steps % STEPS_BETWEEN_STORES == 0 || (flow->steps == steps && !s->started))
            store(s, cache);
    }
    s->started = true;
}

const ty_grid *ty_fluid_grid(ty_arena *arena, ty_fluid_request request)
{
    request.cache.key = ty_fluid_plan_digest(request.plan);
    ty_frame_cache_entry *item =
        ty_frame_cache_find(request.frame_cache, request.cache.key, arena->errors);
    simulation *s = item->value;
    if (!s) {
        s = TY_NEW(&item->arena, simulation);
        s->flow = ty_flow_create(&item->arena, request.plan);
        s->flow->steps = -1;
    }

    item->value = NULL; /* A failure leaves a state that cannot be trusted. */
    s->flow->plan = request.plan;
    s->flow->pool = request.pool;
    advance(s, &request.cache, (int)request.time);
    const ty_advected *advected = ty_flow_look_ahead(s->flow, request.time - s->flow->steps);
    item->value = s;
    return ty_detail_grid(arena, s->flow, advected, request.time, request.detail);
}
