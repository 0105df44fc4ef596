#include "render/shade.h"

#include "render/bounce.h"
#include "render/finish.h"
#include "render/lighting.h"

typedef struct shading {
    ty_bounce bounce;
    bool goes_on; /* The surface may send out rays. */
    ty_tone glow; /* Ambient and emitted light. */
} shading;

/* Sets the layer's reflectance, and returns what it still lets through. */
static ty_tone reflect_from(const shading *self, ty_layer *layer, ty_tone passed)
{
    layer->reflectance =
        ty_layer_reflectance(self->bounce.spot, layer, ty_bounce_fresnel_ratio(&self->bounce));
    for (int i = 0; i < 3 && layer->finish->conserve_energy; i++)
        passed[i] *= (float)ty_min(1 - layer->reflectance[i], 1);
    return passed;
}

/* Adds a layer to the tracer's, and returns what it lets through. */
static ty_tone add_layer(shading *self, const ty_coat *coat, const ty_paint *paint, ty_tone seen)
{
    ty_tracer *tracer = self->bounce.tracer;
    const ty_spot *spot = self->bounce.spot;
    ty_layer *layer = &TY_PUSH(tracer->arena, tracer->layers);
    layer->normal = paint->bump ? ty_layer_bumped_normal(spot, coat, paint) : spot->normal;
    ty_color color =
        paint->field ? ty_layer_pattern_color(spot, coat, paint, &layer->normal) : paint->color;
    layer->finish = paint->finish;
    layer->color = ty_tone_of(&color.rgb);
    layer->seen = seen;
    bool flat = tracer->stage->options.quality < TY_QUALITY_LIGHTS;
    layer->opacity = flat ? 1 : ty_color_opacity(&color, tracer->settings);
    layer->reflectance = ty_tone_all(0);
    layer->sunk = 0;
    self->glow +=
        ty_finish_glow(paint->finish, tracer->settings) * layer->color * seen * layer->opacity;
    bool reflects = (paint->traits & TY_TRAIT_REFLECTS) && ty_finish_reflects(paint->finish);
    return reflects ? reflect_from(self, layer, ty_color_passes(&color)) : ty_color_passes(&color);
}

static void add_coat(void *context, const ty_coat *coat)
{
    shading *self = context;
    ty_tracer *tracer = self->bounce.tracer;
    size_t top = tracer->layers.count;
    ty_tone passed = ty_tone_all(1);
    bool open = true;
    for (const ty_paint *paint = coat->paint; paint && open; paint = paint->below) {
        passed *= add_layer(self, coat, paint, passed * coat->weight);
        open = (paint->traits & TY_TRAIT_PASSES || paint->below) &&
               fabsf(ty_tone_grey(passed)) > tracer->settings->adc_bailout;
    }
    if (!self->goes_on)
        return;
    const ty_layer *layers = tracer->layers.items;
    if (open && !ty_bounce_transmit(&self->bounce, &layers[top], passed, coat->weight))
        return;
    for (size_t i = top; i < tracer->layers.count; i++)
        if (!ty_tone_is_black(layers[i].reflectance))
            ty_bounce_reflect(&self->bounce, &layers[i], coat->weight);
}

ty_tone ty_shade(ty_tracer *tracer, const ty_flight *flight, const ty_hit *hit)
{
    const ty_surface *surface = ty_surface_of(hit->leaf);
    bool goes_on = (surface->traits & (TY_TRAIT_REFLECTS | TY_TRAIT_PASSES)) &&
                   flight->level < tracer->settings->max_trace_level;
    if (tracer->survey && !goes_on)
        return ty_tone_all(0);

    ty_contact contact = ty_hit_contact(hit, &flight->ray);
    ty_spot spot;
    ty_spot_locate(&spot, hit, &contact, &flight->ray);
    shading self = {{tracer, flight, &spot, NULL, tracer->branches.count}, goes_on, ty_tone_all(0)};
    if (surface->traits & TY_TRAIT_PASSES)
        self.bounce.beyond = ty_inside_cross(&tracer->insides, flight->inside, surface->body);
    tracer->layers.count = 0;
    tracer->arena->trap->doing = *surface->place;
    ty_spot_coats(&spot, add_coat, &self);
    tracer->arena->trap->doing = TY_NOWHERE;
    if (tracer->survey || tracer->unlit)
        return ty_tone_all(0);
    return self.glow + ty_spot_lighting(tracer, flight, &spot);
}
