#include "render/visibility/solver.h"

#include "geometry/crossings.h"
#include "render/scene/photon_flags.h"
#include "render/visibility/csg_shadow.h"
#include "render/visibility/mesh_shadow.h"

void ty_visibility_solver_init(ty_visibility_solver *state, ty_arena *arena,
                               const ty_render_scene *scene)
{
    *state = (ty_visibility_solver){.scene = scene,

                                    .probe.arena = arena,
                                    .survey.arena = arena,
                                    .deferred.arena = arena,
                                    .lit.arena = arena};
}

static void darken(ty_visibility_function *lit, ty_range stretch)
{
    ty_visibility_function_dim(lit, stretch, ty_rgb_all(0));
}

/* The stretch whose shadow rays lie wholly within a convex leaf, and so meet no surface of it. */
static ty_range enclosed(const ty_epipolar_slice *fan, const ty_solid *leaf)
{
    const ty_primitive *primitive = &leaf->primitive;
    ty_ray near = ty_leaf_ray(leaf, &fan->ray);
    ty_range chord = ty_range_overlap(primitive->type->chord(primitive->data, &near), fan->along);
    if (!(chord.low < chord.high))
        return TY_NO_CHORD;
    const ty_slice_vertex *corners = fan->polygon.corners;
    ty_ray ends =
        ty_leaf_ray(leaf, &(ty_ray){corners[3].point, ty_sub(corners[2].point, corners[3].point)});
    if (ty_magnitude(ends.direction) == 0)
        return primitive->type->inside(primitive->data, ends.origin) ? chord : TY_NO_CHORD;
    ty_range part = primitive->type->chord(primitive->data, &ends);
    double start = fan->along.low, length = fan->along.high - start;
    return ty_range_overlap((ty_range){start + part.low * length, start + part.high * length},
                            chord);
}

/* Returns whether the leaf shades anything. */
static bool shade_convex(ty_visibility_solver *state, const ty_solid *leaf)
{
    ty_cross_section section;
    ty_quadric_solid_of(leaf, &section.figure);
    if (!ty_cross_section_make(&section, &state->fan, NULL) ||
        ty_visibility_function_is_negligible(&state->lit, section.shaded))
        return false;
    ty_range shaded = section.shaded, spared = enclosed(&state->fan, leaf);
    if (spared.low < spared.high) {
        darken(&state->lit, (ty_range){shaded.low, spared.low});
        shaded.low = spared.high;
    }
    darken(&state->lit, shaded);
    return true;
}

typedef struct lone_part {
    ty_visibility_solver *state;
    const ty_solid *part;
} lone_part;

static ty_rgb part_passes(void *context, double distance)
{
    const lone_part *lone = context;
    ty_visibility_solver *state = lone->state;
    ty_cast cast = ty_epipolar_slice_cast(&state->fan, distance);
    cast.hidden = TY_OBJECT_NO_SHADOW;
    const ty_hits *hits = ty_solid_crossings(lone->part, &state->probe, &cast);
    ty_rgb passed = ty_rgb_all(hits ? 1 : 0);
    for (size_t i = 0; hits && i < hits->count; i++)
        passed = ty_photons_carry(state->scene, state->light, hits->items[i].leaf)
                     ? ty_rgb_all(0)
                     : ty_rgb_mul(passed, ty_hit_passes(&hits->items[i], &cast.ray));
    return passed;
}

static ty_rgb world_passes(void *context, double distance)
{
    ty_visibility_solver *state = context;
    ty_cast cast = ty_epipolar_slice_cast(&state->fan, distance);
    ty_light_sample beam = {cast.ray.direction, cast.along.high};
    return ty_tracer_shadow(state->tracer, state->light, cast.ray.origin, &beam);
}

static void shade_any(ty_visibility_solver *state, const ty_solid *part)
{
    if (state->scene->has_fading && !part->sealed &&
        !(part->kind == TY_SOLID_LEAF && part->label.opaque)) {
        ty_visibility_events_add(&state->deferred, &state->fan, part);
        return;
    }
    ty_visibility_events_clear(&state->survey);
    ty_visibility_events_add(&state->survey, &state->fan, part);
    ty_visibility_sampler sounder = {part_passes, &(lone_part){state, part}, state->precision,
                                     state->min_sigma_t, state->start};
    ty_visibility_sample(&sounder, &state->survey, &state->lit);
}

/* Closes the fan on what is still lit. Returns false if that is nothing. */
static bool narrow(ty_visibility_solver *state)
{
    if (!state->scene->world->bvh)
        return state->lit.shafts.count > 0; /* With few parts it does not pay. */
    ty_range along = state->fan.along, open = ty_visibility_function_within(&state->lit, along);
    return (open.low == along.low && open.high == along.high) ||
           ty_epipolar_slice_spread(&state->fan, open);
}

/* Whether the shadow of a merge is that of its children, inner surfaces and all. */
static bool falls_apart(const ty_epipolar_slice *fan, const ty_solid *part)
{
    return (part->kind == TY_SOLID_MERGE || part->kind == TY_SOLID_UNION) && part->sealed &&
           !part->inverse && ty_epipolar_slice_ends_outside(fan, part);
}

static bool shade_part(void *context, const ty_solid *part)
{
    ty_visibility_solver *state = context;
    if (part->label.flags & TY_OBJECT_NO_SHADOW)
        return true;
    if (state->lit.shafts.count > 1 && ty_box_is_finite(part->bounds) &&
        !ty_visibility_function_touches(&state->lit,
                                        ty_epipolar_slice_box(&state->fan, &part->bounds))) {
        state->intricacy += 2;
        return true;
    }
    bool bare = part->kind == TY_SOLID_LEAF && !part->clip && part->label.opaque;
    if (bare && part->primitive.type->chord && part->primitive.type->outline) {
        bool shades = shade_convex(state, part);
        state->intricacy += shades || ty_box_is_finite(part->bounds);
        return !shades || narrow(state);
    }
    state->intricacy += 2;
    if (falls_apart(&state->fan, part))
        ty_epipolar_slice_search(&state->fan, part, shade_part, state);
    else if (bare && part->primitive.type->facets)
        ty_mesh_shadow_darken(&state->fan, part, &state->lit);
    else if (!ty_csg_shadow(&state->fan, part, TY_OBJECT_NO_SHADOW, &state->lit))
        shade_any(state, part);
    return narrow(state);
}

static bool defer_part(void *context, const ty_solid *part)
{
    ty_visibility_solver *state = context;
    if (!(part->label.flags & TY_OBJECT_NO_SHADOW))
        ty_visibility_events_add(&state->deferred, &state->fan, part);
    return true;
}

/* Only what is before the gate casts a shadow, so no part can be judged alone. */
static void survey_gate(ty_visibility_solver *state, ty_range along)
{
    ty_visibility_events *survey = &state->deferred;
    state->intricacy += 2;
    if (ty_epipolar_slice_spread(&state->fan, along))
        ty_visibility_events_add(survey, &state->fan, state->light->projector);
    ty_range open = survey->shaded;
    if (!(open.low < open.high)) {
        darken(&state->lit, along);
        return;
    }
    darken(&state->lit, (ty_range){along.low, open.low});
    darken(&state->lit, (ty_range){open.high, along.high});
    if (narrow(state))
        ty_epipolar_slice_search(&state->fan, state->scene->world, defer_part, state);
}

void ty_visibility_solve(ty_visibility_solver *state, ty_range along)
{
    ty_visibility_events *deferred = &state->deferred;
    ty_visibility_function_reset(&state->lit, &state->fan.ray, along);
    ty_visibility_events_clear(deferred);
    state->intricacy = 0;
    state->start = along.low;
    if (state->light->projector)
        survey_gate(state, along);
    else if (ty_epipolar_slice_spread(&state->fan, along))
        ty_epipolar_slice_search(&state->fan, state->scene->world, shade_part, state);
    if (deferred->shaded.low < deferred->shaded.high) {
        if (!state->tracer)
            state->tracer = ty_tracer_create(state->lit.arena, state->scene);
        ty_visibility_events_add_rough(deferred, deferred->shaded);
        ty_visibility_sample(&(ty_visibility_sampler){world_passes, state, state->precision,
                                                      state->min_sigma_t, along.low},
                             deferred, &state->lit);
    }
}
