#include "render/surface/shade.h"

#include "render/surface/finish.h"
#include "render/surface/glossy.h"
#include "render/surface/lighting.h"
#include "render/surface/wave_filter.h"

typedef struct shading {
    ty_scatter scatter;
    const ty_color *top_pigment; /* NULL if it is not known yet. */
    bool spawns_rays;
    ty_rgba radiance; /* Ambient and emitted light. */
} shading;

/* Sets the layer's reflectance, and returns the transmittance that is left. */
static ty_rgba reflect_from(const shading *self, ty_layer *layer, ty_rgba transmittance)
{
    layer->reflectance = ty_layer_reflectance(self->scatter.interaction, layer,
                                              ty_scatter_fresnel_ratio(&self->scatter));
    for (int i = 0; i < 3 && layer->finish->conserve_energy; i++)
        transmittance[i] *= (float)ty_min(1 - layer->reflectance[i], 1);
    return transmittance;
}

/* Tilts the layer by the waves that are resolved, and returns the part of the light that they do
 * not reflect. */
static float add_waves(const shading *self, ty_layer *layer, const ty_layer_stack *stack,
                       const ty_material *material)
{
    const ty_scatter *scatter = &self->scatter;
    ty_facets *facets = &layer->facets;
    *facets = TY_PICK_KERNELS(ty_wave_kernels, scatter->tracer->scene->options.simd)
                  ->filter(scatter->tracer, scatter->state, scatter->interaction, stack, material,
                           layer->normal);
    facets->index_ratio = (float)ty_scatter_fresnel_ratio(scatter);
    layer->normal = ty_unit(ty_step(ty_step(layer->normal, facets->frame.ahead, facets->mean[0]),
                                    facets->frame.aside, facets->mean[1]));
    float reflectance = layer->gloss * ty_float8_sum(ty_facets_sample(facets, 0.5f, 0.5f).weight);
    layer->reflectance = layer->weight * reflectance;
    layer->opacity *= 1 - reflectance;
    return 1 - reflectance;
}

/* Appends a layer to the tracer's, and returns its transmittance. */
static ty_rgba add_layer(shading *self, const ty_layer_stack *stack, const ty_material *material,
                         ty_rgba weight)
{
    ty_tracer *tracer = self->scatter.tracer;
    const ty_surface_interaction *interaction = self->scatter.interaction;
    ty_layer *layer = &TY_PUSH(tracer->arena, tracer->layers);
    layer->normal =
        material->bump ? ty_layer_bumped_normal(interaction, stack, material) : interaction->normal;
    ty_color color = self->top_pigment && material == stack->material ? *self->top_pigment
                     : material->field
                         ? ty_layer_pattern_color(interaction, stack, material, &layer->normal)
                         : material->color;
    layer->finish = material->finish;
    layer->color = ty_rgba_of(&color.rgb);
    layer->weight = weight;
    bool flat = tracer->scene->options.quality < TY_QUALITY_LIGHTS;
    layer->opacity = flat ? 1 : ty_color_opacity(&color, tracer->settings);
    layer->gloss = layer->finish->use_alpha ? layer->opacity : 1;
    if (layer->finish->fresnel != 0) {
        layer->index_ratio = (float)ty_scatter_fresnel_ratio(&self->scatter);
        layer->opacity *=
            1 - ty_layer_fresnel(layer, ty_dot(layer->normal, interaction->direction));
    }
    layer->reflectance = ty_rgba_all(0);
    layer->subsurface_fraction = 0;
    float unreflected = layer->finish->waves ? add_waves(self, layer, stack, material) : 1;
    self->radiance += ty_finish_radiance(material->finish, tracer->settings) * layer->color *
                      weight * layer->opacity;
    if (layer->finish->waves)
        return ty_color_transmittance(&color) * unreflected;
    bool reflects =
        (material->flags & TY_MATERIAL_REFLECTS) && ty_finish_reflects(material->finish);
    return reflects ? reflect_from(self, layer, ty_color_transmittance(&color))
                    : ty_color_transmittance(&color);
}

/* How much shows of a layer with a `detail`: all while the pixel's footprint is a quarter of that,
 * and none once it is as large. The footprint is taken as a square of the same area. */
static float resolved_part(const shading *self, const ty_material *material)
{
    const ty_scatter *scatter = &self->scatter;
    if (material->finish->detail == 0 || !material->below)
        return 1;
    if (!ty_is_seen_sharply(scatter->state) ||
        scatter->tracer->scene->options.quality < TY_QUALITY_LIGHTS)
        return 0;
    const ty_surface_interaction *interaction = scatter->interaction;
    double footprint = ty_pixel_width_at(scatter->tracer, scatter->state, interaction->hit) /
                       sqrt(fabs(ty_dot(interaction->normal, interaction->direction)));
    return (float)ty_clamp((1 - footprint / material->finish->detail) / 0.75, 0, 1);
}

static void add_stack(void *context, const ty_layer_stack *stack)
{
    shading *self = context;
    ty_tracer *tracer = self->scatter.tracer;
    size_t top = tracer->layers.count;
    ty_rgba transmittance = ty_rgba_all(1);
    bool open = true;
    for (const ty_material *material = stack->material; material && open;
         material = material->below) {
        float part = resolved_part(self, material);
        if (part == 0)
            continue;
        ty_rgba passed = add_layer(self, stack, material, transmittance * (stack->weight * part));
        transmittance *= passed * part + (1 - part);
        open = (material->flags & TY_MATERIAL_TRANSMITS || material->below) &&
               fabsf(ty_rgba_grey(transmittance)) > tracer->settings->adc_bailout;
    }
    if (!self->spawns_rays)
        return;
    ty_layer *layers = tracer->layers.items;
    bool is_replaced =
        open && !ty_scatter_transmit(&self->scatter, &layers[top], transmittance, stack->weight);
    for (size_t i = top; i < tracer->layers.count; i++)
        if (is_replaced)
            layers[i].reflectance = ty_rgba_all(0);
        else if (!ty_rgba_is_black(layers[i].reflectance) && !layers[i].finish->waves)
            ty_scatter_reflect(&self->scatter, &layers[i], stack->weight);
}

/* This comes after the lighting, which must not depend on what the cache of the mirrored sky
 * happens to march. */
static ty_rgba reflect_in_waves(const shading *self)
{
    const ty_tracer *tracer = self->scatter.tracer;
    ty_rgba sum = {0};
    for (size_t i = 0; i < tracer->layers.count && self->spawns_rays; i++)
        if (tracer->layers.items[i].finish->waves &&
            !ty_rgba_is_black(tracer->layers.items[i].reflectance))
            sum += ty_scatter_glossy(&self->scatter, &tracer->layers.items[i]);
    return sum;
}

ty_rgba ty_shade_end(ty_tracer *tracer, const ty_ray_state *state, const ty_segment_end *end)
{
    const ty_hit *hit = end->hit;
    if ((hit->leaf->label.flags & TY_OBJECT_HOLDOUT) && ty_is_camera_ray(state)) {
        tracer->layers.count = 0;
        return ty_trace_no_ray(tracer);
    }
    const ty_surface *surface = ty_surface_of(hit->leaf);
    bool spawns_rays = (surface->flags & (TY_MATERIAL_REFLECTS | TY_MATERIAL_TRANSMITS)) &&
                       state->level < tracer->settings->max_trace_level;
    if ((tracer->mode == TY_TRACE_MEDIA || tracer->mode == TY_TRACE_VISIBILITY) && !spawns_rays)
        return ty_rgba_all(0);

    ty_contact contact;
    if (!end->contact)
        contact = ty_hit_contact(hit, &state->ray);
    ty_surface_interaction interaction;
    ty_interaction_init(&interaction, hit, end->contact ? end->contact : &contact, &state->ray);
    shading self = {{tracer, state, &interaction, NULL, tracer->secondary_rays.count},
                    end->pigment,
                    spawns_rays,
                    ty_rgba_all(0)};
    if (surface->flags & TY_MATERIAL_TRANSMITS)
        self.scatter.beyond =
            ty_interior_stack_cross(&tracer->interior_pool, state->inside, surface->instance);
    tracer->layers.count = 0;
    tracer->arena->errors->doing = *surface->place;
    ty_interaction_layer_stacks(&interaction, add_stack, &self);
    tracer->arena->errors->doing = TY_NOWHERE;
    if (tracer->mode == TY_TRACE_SHADED || tracer->mode == TY_TRACE_INDIRECT) {
        self.radiance += ty_interaction_lighting(tracer, state, &interaction);
        return self.radiance + reflect_in_waves(&self);
    }
    reflect_in_waves(&self); /* These modes want only its rays. */
    if (tracer->observer.context && !ty_rgba_is_black(ty_interaction_albedo(tracer)))
        tracer->observer.visit(tracer->observer.context, tracer, state, &interaction);
    return ty_rgba_all(0);
}
