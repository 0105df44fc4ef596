#include "render/surface/shade.h"

#include "render/surface/finish.h"
#include "render/surface/lighting.h"
#include "render/surface/secondary_ray.h"

typedef struct shading {
    ty_scatter bounce;
    bool goes_on;     /* The surface may send out rays. */
    ty_rgba radiance; /* Ambient and emitted light. */
} shading;

/* Sets the layer's reflectance, and returns what it still lets through. */
static ty_rgba reflect_from(const shading *self, ty_layer *layer, ty_rgba passed)
{
    layer->reflectance =
        ty_layer_reflectance(self->bounce.spot, layer, ty_scatter_fresnel_ratio(&self->bounce));
    for (int i = 0; i < 3 && layer->finish->conserve_energy; i++)
        passed[i] *= (float)ty_min(1 - layer->reflectance[i], 1);
    return passed;
}

/* Adds a layer to the tracer's, and returns what it lets through. */
static ty_rgba add_layer(shading *self, const ty_layer_stack *coat, const ty_material *material,
                         ty_rgba seen)
{
    ty_tracer *tracer = self->bounce.tracer;
    const ty_surface_interaction *spot = self->bounce.spot;
    ty_layer *layer = &TY_PUSH(tracer->arena, tracer->layers);
    layer->normal = material->bump ? ty_layer_bumped_normal(spot, coat, material) : spot->normal;
    ty_color color = material->field ? ty_layer_pattern_color(spot, coat, material, &layer->normal)
                                     : material->color;
    layer->finish = material->finish;
    layer->color = ty_rgba_of(&color.rgb);
    layer->seen = seen;
    bool flat = tracer->scene->options.quality < TY_QUALITY_LIGHTS;
    layer->opacity = flat ? 1 : ty_color_opacity(&color, tracer->settings);
    layer->reflectance = ty_rgba_all(0);
    layer->subsurface_fraction = 0;
    self->radiance += ty_finish_radiance(material->finish, tracer->settings) * layer->color * seen *
                      layer->opacity;
    bool reflects =
        (material->material_flags & TY_MATERIAL_REFLECTS) && ty_finish_reflects(material->finish);
    return reflects ? reflect_from(self, layer, ty_color_passes(&color)) : ty_color_passes(&color);
}

static void add_coat(void *context, const ty_layer_stack *coat)
{
    shading *self = context;
    ty_tracer *tracer = self->bounce.tracer;
    size_t top = tracer->layers.count;
    ty_rgba passed = ty_rgba_all(1);
    bool open = true;
    for (const ty_material *material = coat->material; material && open;
         material = material->below) {
        passed *= add_layer(self, coat, material, passed * coat->weight);
        open = (material->material_flags & TY_MATERIAL_PASSES || material->below) &&
               fabsf(ty_rgba_grey(passed)) > tracer->settings->adc_bailout;
    }
    if (!self->goes_on)
        return;
    const ty_layer *layers = tracer->layers.items;
    if (open && !ty_scatter_transmit(&self->bounce, &layers[top], passed, coat->weight))
        return;
    for (size_t i = top; i < tracer->layers.count; i++)
        if (!ty_rgba_is_black(layers[i].reflectance))
            ty_scatter_reflect(&self->bounce, &layers[i], coat->weight);
}

ty_rgba ty_shade(ty_tracer *tracer, const ty_ray_state *state, const ty_hit *hit)
{
    const ty_surface *surface = ty_surface_of(hit->leaf);
    bool goes_on = (surface->material_flags & (TY_MATERIAL_REFLECTS | TY_MATERIAL_PASSES)) &&
                   state->level < tracer->settings->max_trace_level;
    if (tracer->mode == TY_TRACE_VISIBILITY && !goes_on)
        return ty_rgba_all(0);

    ty_contact contact = ty_hit_contact(hit, &state->ray);
    ty_surface_interaction spot;
    ty_interaction_locate(&spot, hit, &contact, &state->ray);
    shading self = {
        {tracer, state, &spot, NULL, tracer->secondary_rays.count}, goes_on, ty_rgba_all(0)};
    if (surface->material_flags & TY_MATERIAL_PASSES)
        self.bounce.beyond =
            ty_interior_stack_cross(&tracer->interior_pool, state->inside, surface->body);
    tracer->layers.count = 0;
    tracer->arena->errors->doing = *surface->place;
    ty_interaction_layer_stacks(&spot, add_coat, &self);
    tracer->arena->errors->doing = TY_NOWHERE;
    if (tracer->mode == TY_TRACE_SHADED || tracer->mode == TY_TRACE_INDIRECT)
        return self.radiance + ty_interaction_lighting(tracer, state, &spot);
    if (tracer->observer.context && !ty_rgba_is_black(ty_interaction_albedo(tracer)))
        tracer->observer.visit(tracer->observer.context, tracer, state, &spot);
    return ty_rgba_all(0);
}
