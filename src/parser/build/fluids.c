#include "parser/build/fluids.h"

#include "fluid/fluid.h"
#include "parser/build/files.h"
#include "parser/build/objects.h"

enum { MOST_CELLS = 1 << 25, MOST_VOXELS = 1 << 30, MOST_STEPS = 100000 };

/* Of the fastest thing that a fluid states, in cells a step. */
static const double usual_speed = 1.5, most_speed = 1e5;

/* What a cell and a step are in the scene's units. */
typedef struct units {
    double length, time;
} units;

ty_fluid_builder *ty_fluid_begin(ty_parser *p, ty_box box)
{
    p->simulates = true;
    ty_fluid_builder fluid = {
        .box = box, .resolution = 64, .fineness = 3, .time = p->options->animation.clock};
    return TY_CLONE(p->arena, &fluid);
}

ty_source_builder *ty_source_begin(ty_parser *p, const ty_object *object, ty_place place)
{
    ty_source_builder source = {object, place, {.rate = 1e30, .until = INFINITY}};
    return TY_CLONE(p->arena, &source);
}

ty_bubbles *ty_bubbles_begin(ty_parser *p)
{
    return TY_CLONE(p->arena, &(ty_bubbles){.count = 10});
}

void ty_fluid_open(ty_parser *p, ty_fluid_builder *fluid, ty_vec3 direction, ty_place place)
{
    ty_check_direction(p, direction, "the direction of an open side", place);
    for (int axis = 0; axis < 3; axis++)
        if (direction.at[axis] != 0)
            fluid->stated.open[axis][direction.at[axis] > 0] = true;
}

void ty_fluid_add_source(ty_parser *p, ty_fluid_builder *fluid, const ty_source_builder *source)
{
    TY_PUSH(p->arena, fluid->sources) = *source;
}

void ty_fluid_add_obstacle(ty_parser *p, ty_fluid_builder *fluid, const ty_object *object)
{
    TY_PUSH(p->arena, fluid->obstacles) = object;
}

void ty_fluid_set_bubbles(ty_parser *p, ty_fluid_builder *fluid, const ty_bubbles *bubbles,
                          ty_place place)
{
    if (bubbles->radius == 0 || ty_length(bubbles->velocity) == 0)
        ty_fail(p->errors, place, "bubbles need a radius and a velocity");
    fluid->stated.bubbles = *bubbles;
}

static double fastest_speed(const ty_fluid_builder *fluid)
{
    const ty_fluid_plan *stated = &fluid->stated;
    double speed = ty_max(ty_length(stated->wind), ty_length(stated->bubbles.velocity));
    speed = ty_max(speed, sqrt(fabs(stated->buoyancy) * ty_box_size(fluid->box).y / 2));
    for (size_t i = 0; i < fluid->sources.count; i++)
        speed = ty_max(speed, ty_length(fluid->sources.items[i].stated.velocity));
    return ty_max(speed, fabs(stated->settling));
}

static units units_of(ty_parser *p, const ty_fluid_builder *fluid, ty_place place)
{
    ty_vec3 size = ty_box_size(fluid->box);
    double cell = ty_max(size.x, ty_max(size.y, size.z)) / fluid->resolution,
           speed = fastest_speed(fluid);
    units u = {cell, fluid->time_step > 0 ? fluid->time_step
                     : speed > 0          ? usual_speed * cell / speed
                                          : 0.1};
    if (!(speed * u.time / cell <= most_speed &&
          isfinite(u.time * u.time / cell + u.time / cell / cell)))
        ty_fail(p->errors, place, "this fluid would cross more than %g cells in a step",
                most_speed);
    if (!(fluid->time / u.time <= MOST_STEPS))
        ty_fail(p->errors, place, "the time %g takes more than the limit of %d steps of %g",
                fluid->time, MOST_STEPS, u.time);
    return u;
}

static ty_cells cells_of(ty_parser *p, const ty_fluid_builder *fluid, units u, ty_place place)
{
    int size[3];
    double count = 1;
    for (int i = 0; i < 3; i++) {
        size[i] = (int)ty_max(round(ty_box_size(fluid->box).at[i] / u.length), 1);
        count *= size[i];
    }
    if (count > MOST_CELLS)
        ty_fail(p->errors, place, "%dx%dx%d cells are more than the limit of 2^25", size[0],
                size[1], size[2]);
    if (fluid->detail > 0 && count * pow(fluid->fineness, 3) > MOST_VOXELS)
        ty_fail(p->errors, place, "this detail needs more than the limit of 2^30 voxels");
    return ty_cells_of(size);
}

static ty_fluid_plan convert(const ty_fluid_plan *stated, units u)
{
    ty_fluid_plan plan = *stated;
    double speed = u.time / u.length;
    plan.wind = ty_scale(plan.wind, speed);
    plan.bubbles.velocity = ty_scale(plan.bubbles.velocity, speed);
    plan.bubbles.radius /= u.length;
    plan.buoyancy *= speed * u.time;
    plan.settling *= speed;
    plan.dissipation = ty_min(plan.dissipation * u.time, 1e30);
    plan.diffusion = ty_min(plan.diffusion * speed / u.length, 1e30);
    plan.viscosity = ty_min(plan.viscosity * speed / u.length, 1e30);
    plan.vorticity *= u.time;
    return plan;
}

/* The work of one simulation, in an arena that does not outlast it. */
typedef struct job {
    ty_parser *p;
    const ty_fluid_builder *fluid;
    ty_place place;
    ty_arena scratch;
    const ty_grid *grid;
} job;

static void add_cells(job *j, const ty_fluid_plan *plan, ty_cell_list *list,
                      const ty_object *object)
{
    ty_cell_list_add(&j->scratch, list, &plan->cells, j->fluid->box,
                     ty_solid_compile_one(&j->scratch, &object->shape, NULL));
}

static void add_source(job *j, ty_fluid_plan *plan, const ty_source_builder *builder, units u)
{
    ty_fluid_source source = builder->stated;
    source.rate = ty_min(source.rate * u.time, 1e30);
    source.until /= u.time;
    source.velocity = ty_scale(source.velocity, u.time / u.length);
    add_cells(j, plan, &source.cells, builder->object);
    if (source.cells.count == 0)
        ty_warn(j->p->log, builder->place,
                "this source holds the centre of no cell, which is %g wide", u.length);
    TY_PUSH(&j->scratch, plan->sources) = source;
}

static void simulate(void *context)
{
    job *j = context;
    ty_parser *p = j->p;
    const ty_fluid_builder *fluid = j->fluid;
    units u = units_of(p, fluid, j->place);
    ty_fluid_plan plan = convert(&fluid->stated, u);
    plan.cells = cells_of(p, fluid, u, j->place);
    plan.detailed = fluid->detail > 0;
    for (size_t i = 0; i < fluid->obstacles.count; i++)
        add_cells(j, &plan, &plan.solid, fluid->obstacles.items[i]);
    for (size_t i = 0; i < fluid->sources.count; i++)
        add_source(j, &plan, &fluid->sources.items[i], u);
    j->grid = ty_fluid_grid(
        p->arena,
        (ty_fluid_request){.plan = &plan,
                           .time = ty_max(fluid->time, 0) / u.time,
                           .detail = plan.detailed ? (ty_detail){fluid->detail, fluid->fineness}
                                                   : (ty_detail){.fineness = 1},
                           .frame_cache = p->frame_cache,
                           .cache = {.folder = p->options->cache,
                                     .log = p->log,
                                     .place = j->place,
                                     .scratch = &j->scratch},
                           .pool = p->pool});
}

void ty_pattern_fluid(ty_parser *p, ty_pattern_builder *builder, const ty_fluid_builder *fluid,
                      ty_place place)
{
    if (fluid->sources.count == 0)
        ty_fail(p->errors, place, "a fluid needs a source");
    job j = {.p = p, .fluid = fluid, .place = place, .scratch.errors = p->errors};
    bool done = ty_protect(p->errors, simulate, &j);
    ty_arena_free(&j.scratch);
    if (!done) {
        ty_error_context fault = *p->errors;
        ty_fail(p->errors, place, "%s", fault.reason);
    }
    ty_pattern *pattern = ty_pattern_builder_choose(p, builder, TY_PATTERN_DENSITY_FILE, place);
    pattern->density_file.grid = j.grid;
    pattern->density_file.interpolation = 1;
    pattern->density_file.box = TY_CLONE(p->arena, &fluid->box);
}
