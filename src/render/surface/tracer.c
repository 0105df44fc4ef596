#include "render/surface/tracer.h"

ty_tracer *ty_tracer_create(ty_arena *arena, const ty_render_scene *scene)
{
    ty_tracer *tracer = TY_NEW(arena, ty_tracer);
    tracer->scene = scene;
    tracer->settings = &scene->graph->settings;
    tracer->arena = arena;
    tracer->share = 1;
    tracer->in_view = scene->world;
    tracer->probe.arena = arena;
    ty_interior_pool_init(&tracer->interior_pool, arena);
    tracer->camera_inside =
        ty_interior_stack_at(&tracer->interior_pool, scene->world, scene->camera.settings.location);
    return tracer;
}
