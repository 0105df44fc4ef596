#include "render/surface/shadow_ray.h"

#include "render/scene/fog.h"
#include "render/scene/photon_flags.h"

typedef struct shadow_filter {
    ty_surface_interaction interaction;
    ty_rgba transmittance;
} shadow_filter;

/* POV-Ray's faked caustics, which brighten the shadow where the surface faces the light. */
static float caustic_gain(const ty_surface_interaction *interaction, const ty_layer_stack *stack,
                          const ty_material *layer)
{
    float caustics = interaction->surface->instance->interior->caustics;
    if (caustics == 0)
        return 1;
    ty_vec3 normal =
        layer->bump ? ty_layer_bumped_normal(interaction, stack, layer) : interaction->normal;
    return 1 + powf(fabsf((float)ty_dot(normal, interaction->direction)),
                    TY_CAUSTICS_EXPONENT * caustics);
}

static void filter_by_stack(void *context, const ty_layer_stack *stack)
{
    shadow_filter *self = context;
    const ty_surface_interaction *interaction = &self->interaction;
    if (!(stack->material->flags & TY_MATERIAL_TRANSMITS))
        return;
    ty_rgba transmittance = ty_rgba_all(stack->weight);
    for (const ty_material *layer = stack->material; layer; layer = layer->below) {
        ty_color color =
            layer->field ? ty_layer_pattern_color(interaction, stack, layer, &interaction->normal)
                         : layer->color;
        transmittance *= ty_color_transmittance(&color) * caustic_gain(interaction, stack, layer);
    }
    self->transmittance += transmittance;
}

static bool is_uniform(const ty_solid *leaf, ty_rgba *transmittance)
{
    const ty_surface *surface = ty_surface_of(leaf);
    *transmittance = ty_rgba_all(!leaf->label.opaque);
    if (leaf->label.opaque)
        return true;
    if ((surface->flags & TY_MATERIAL_VARIES) || surface->inner.material || surface->faces ||
        surface->instance->interior->caustics != 0)
        return false;
    for (const ty_material *layer = surface->outer.material; layer; layer = layer->below)
        *transmittance *= ty_color_transmittance(&layer->color);
    return true;
}

static ty_rgba hit_transmittance(const ty_hit *hit, const ty_ray *ray)
{
    shadow_filter self;
    if (is_uniform(hit->leaf, &self.transmittance))
        return self.transmittance;
    ty_contact contact = ty_hit_contact(hit, ray);
    ty_interaction_init(&self.interaction, hit, &contact, ray);
    self.transmittance = ty_rgba_all(0);
    ty_interaction_layer_stacks(&self.interaction, filter_by_stack, &self);
    return self.transmittance;
}

bool ty_leaf_is_uniform(const ty_solid *leaf, ty_rgb *transmittance)
{
    ty_rgba uniform;
    bool even = is_uniform(leaf, &uniform);
    *transmittance = ty_rgba_rgb(uniform);
    return even;
}

ty_rgb ty_hit_transmittance(const ty_hit *hit, const ty_ray *ray)
{
    return ty_rgba_rgb(hit_transmittance(hit, ray));
}

static bool is_fogged(const ty_render_scene *scene, const ty_light *light)
{
    return light->source.media_attenuation && light->source.media_interaction &&
           scene->graph->fogs.count > 0;
}

static ty_rgba fog_between(const ty_scene *graph, const ty_ray *ray, double start, double end)
{
    ty_ray rest = {ty_ray_at(ray, start), ray->direction};
    ty_segment_radiance integral = ty_fog_radiance(graph, &rest, end - start);
    return ty_rgba_of(&integral.transmittance);
}

/* The transmittance of fog and of fading interiors between the surfaces on a shadow ray. */
static ty_rgba gap_transmittance(ty_tracer *tracer, const ty_shadow_query *query,
                                 const ty_cast *cast, const ty_hits *hits)
{
    const ty_scene *graph = tracer->scene->graph;
    bool fogged = is_fogged(tracer->scene, query->light);
    ty_interior_stack **spare = tracer->interior_pool.spare;
    const ty_interior_stack *inside = query->inside;
    ty_rgba transmittance = ty_rgba_all(1);
    double start = 0;
    for (size_t i = 0; i <= hits->count; i++) {
        double end = i < hits->count ? hits->items[i].distance : cast->along.high;
        if (fogged && ty_interior_stack_is_clear(inside))
            transmittance *= fog_between(graph, &cast->ray, start, end);
        if (i == hits->count)
            break;
        const ty_interior_instance *instance = ty_surface_of(hits->items[i].leaf)->instance;
        if (ty_interior_stack_has(inside, instance))
            transmittance *= ty_interior_fade(instance->interior, end - start);
        inside = ty_interior_stack_cross(&tracer->interior_pool, inside, instance);
        start = end;
    }
    tracer->interior_pool.spare = spare;
    return transmittance;
}

/* Ends the cast at the `projected_through` object. Returns false if it misses that. */
static bool reach_projector(ty_tracer *tracer, const ty_light *light, ty_cast *cast)
{
    ty_hit hit;
    if (!ty_solid_nearest(light->projector, &tracer->probe, cast, &hit))
        return false;
    cast->along.high = hit.distance * (1 - TY_LIGHT_CLEARANCE);
    return true;
}

/* `solid` is the world, or its only part in the cast's way. */
static ty_rgba cast_transmittance(ty_tracer *tracer, const ty_shadow_query *query,
                                  const ty_cast *cast, const ty_solid *solid)
{
    const ty_render_scene *scene = tracer->scene;
    const ty_light *light = query->light;
    const ty_hits *hits = ty_solid_crossings(solid, &tracer->probe, cast);
    if (!hits)
        return ty_rgba_all(0);
    for (size_t i = 0; i < hits->count && tracer->mode != TY_TRACE_INDIRECT; i++)
        if (ty_photons_carry(scene, light, hits->items[i].leaf))
            return ty_rgba_all(0);
    bool gaps_matter = (scene->has_fading && hits->count > 0) || is_fogged(scene, light);
    ty_rgba transmittance =
        gaps_matter ? gap_transmittance(tracer, query, cast, hits) : ty_rgba_all(1);
    for (size_t i = 0; i < hits->count && !ty_rgba_is_black(transmittance); i++)
        transmittance *= hit_transmittance(&hits->items[i], &cast->ray);
    return transmittance;
}

static ty_rgba ray_transmittance(ty_tracer *tracer, const ty_shadow_query *query,
                                 const ty_light_sample *to_light)
{
    const ty_light *light = query->light;
    ty_cast cast = ty_shadow_cast(query->contact, to_light);
    if (light->projector && !reach_projector(tracer, light, &cast))
        return ty_rgba_all(0);
    if (light->source.kind == TY_LIGHT_SHADOWLESS || to_light->distance <= 0)
        return ty_rgba_all(1);
    tracer->counts.shadow_rays++;
    return cast_transmittance(tracer, query, &cast, tracer->scene->world);
}

ty_rgb ty_tracer_shadow(ty_tracer *tracer, const ty_light *light, ty_vec3 point,
                        const ty_light_sample *to_light)
{
    ty_interior_stack **spare = tracer->interior_pool.spare;
    ty_shadow_query query = {.contact = &(ty_contact){.point = point}, .light = light};
    if (tracer->scene->has_fading)
        query.inside = ty_interior_stack_at(&tracer->interior_pool, tracer->scene->world, point);
    ty_rgba transmittance = ray_transmittance(tracer, &query, to_light);
    tracer->interior_pool.spare = spare;
    return ty_rgba_rgb(transmittance);
}

ty_light_sample ty_light_grid_sample(ty_tracer *tracer, const ty_light *light,
                                     const ty_light_axes *axes, ty_vec3 point, const int index[2])
{
    double i = index[0], j = index[1];
    if (light->source.area.jitter) {
        i += ty_rng_unit(&tracer->rng) - 0.5;
        j += ty_rng_unit(&tracer->rng) - 0.5;
    }
    return ty_light_area_sample(light, point, ty_light_grid_offset(light, axes, i, j));
}

typedef struct area_search {
    ty_tracer *tracer;
    const ty_shadow_query *query;
    ty_light_axes axes;
} area_search;

/* A rectangle of an area light's grid, ends included. */
typedef struct patch {
    int low[2], high[2];
} patch;

static ty_rgba grid_point_transmittance(const area_search *self, int i, int j)
{
    ty_tracer *tracer = self->tracer;
    const ty_light *light = self->query->light;
    ty_grid_sample *sample =
        &tracer->grid[(size_t)j * (size_t)light->source.area.size[0] + (size_t)i];
    if (sample->stamp != tracer->grid_stamp) {
        ty_light_sample to_light = ty_light_grid_sample(tracer, light, &self->axes,
                                                        self->query->contact->point, (int[]){i, j});
        *sample =
            (ty_grid_sample){ray_transmittance(tracer, self->query, &to_light), tracer->grid_stamp};
    }
    return sample->transmittance;
}

/* The corners are in order round the patch. */
static bool corners_differ(const ty_rgba corners[4], ty_rgba light)
{
    const float threshold = 0.1f;
    for (int i = 0; i < 4; i++)
        if (ty_rgba_norm((corners[i] - corners[(i + 1) % 4]) * light) > threshold)
            return true;
    return false;
}

/* Bits 0 and 1 of `which` choose the high half along each axis. */
static patch quarter_of(patch whole, int which)
{
    for (int axis = 0; axis < 2; axis++) {
        int half = (whole.high[axis] - whole.low[axis]) / 2;
        if (which >> axis & 1)
            whole.low[axis] = whole.high[axis] - half;
        else
            whole.high[axis] = whole.low[axis] + half;
    }
    return whole;
}

static ty_rgba patch_transmittance(const area_search *self, patch area, int depth)
{
    ty_rgba parts[4];
    for (int i = 0; i < 4; i++)
        parts[i] = grid_point_transmittance(self, i == 1 || i == 2 ? area.high[0] : area.low[0],
                                            i >= 2 ? area.high[1] : area.low[1]);
    bool divisible = area.high[0] - area.low[0] > 1 || area.high[1] - area.low[1] > 1;
    if (divisible && (depth < self->query->light->source.area.adaptive ||
                      corners_differ(parts, self->query->color)))
        for (int i = 0; i < 4; i++)
            parts[i] = patch_transmittance(self, quarter_of(area, i), depth + 1);
    return (parts[0] + parts[1] + parts[2] + parts[3]) / 4;
}

static ty_rgba area_transmittance(ty_tracer *tracer, const ty_shadow_query *query)
{
    const int *size = query->light->source.area.size;
    size_t count = (size_t)size[0] * (size_t)size[1];
    if (tracer->grid_size < count) {
        tracer->grid = TY_NEW_ARRAY(tracer->arena, ty_grid_sample, count);
        tracer->grid_size = count;
    }
    tracer->grid_stamp++;
    area_search self = {tracer, query, ty_light_axes_for(query->light, query->contact->point)};
    return patch_transmittance(&self, (patch){{0, 0}, {size[0] - 1, size[1] - 1}}, 0);
}

ty_rgba ty_light_visibility(ty_tracer *tracer, const ty_shadow_query *query)
{
    const ty_light *light = query->light;
    if (light->is_area && tracer->mode == TY_TRACE_INDIRECT) {
        ty_light_axes axes = ty_light_axes_for(light, query->contact->point);
        int index[2];
        for (int i = 0; i < 2; i++)
            index[i] = (int)(ty_rng_unit(&tracer->rng) * light->source.area.size[i]);
        ty_light_sample to_light =
            ty_light_grid_sample(tracer, light, &axes, query->contact->point, index);
        return ray_transmittance(tracer, query, &to_light);
    }
    return light->is_area ? area_transmittance(tracer, query)
                          : ray_transmittance(tracer, query, &query->to_light);
}

ty_rgba ty_light_visibility_past(ty_tracer *tracer, const ty_shadow_query *query,
                                 const ty_cast *cast, const ty_solid *obstacle)
{
    if (obstacle)
        return cast_transmittance(tracer, query, cast, obstacle);
    return is_fogged(tracer->scene, query->light)
               ? gap_transmittance(tracer, query, cast, &(ty_hits){0})
               : ty_rgba_all(1);
}

ty_rgba ty_light_transmittance(ty_tracer *tracer, const ty_shadow_query *query)
{
    ty_rgba visible = ty_light_visibility(tracer, query);
    return ty_rgba_is_black(visible) ? visible : visible * ty_light_through_media(tracer, query);
}
