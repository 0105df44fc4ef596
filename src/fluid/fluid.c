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

typedef struct frame {
    ty_arena *arena;
    const ty_fluid_request *request;
    ty_frame_cache_entry *entry;
    simulation *simulation;
    const ty_grid *grid;
} frame;

static void make_grid(void *context)
{
    frame *own = context;
    const ty_fluid_request *request = own->request;
    ty_flow *flow = own->simulation->flow;
    advance(own->simulation, &request->cache, (int)request->time);
    const ty_advected *advected = ty_flow_look_ahead(flow, request->time - flow->steps);
    own->entry->value = own->simulation;
    own->grid = ty_detail_grid(own->arena, flow, advected, request->time, request->detail);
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
    s->flow->pool = ty_pool_create(request.cache.scratch, request.threads);
    frame own = {arena, &request, item, .simulation = s};
    ty_pool_use(s->flow->pool, make_grid, &own);
    return own.grid;
}
