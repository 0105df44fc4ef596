#include "render/shade.h"

#include "render/bounce.h"
#include "render/finish.h"
#include "render/lighting.h"

typedef struct shading {
    ty_bounce bounce;
    bool goes_on; /* The surface may send out rays. */
    ty_rgb glow;  /* Ambient and emitted light. */
} shading;

/* Adds a layer to the tracer's, and returns what it lets through. */
static ty_rgb add_layer(shading *self, const ty_coat *coat, const ty_paint *paint, ty_rgb seen)
{
    ty_tracer *tracer = self->bounce.tracer;
    const ty_spot *spot = self->bounce.spot;
    const ty_finish *finish = paint->finish;
    ty_layer *layer = &TY_PUSH(tracer->arena, tracer->layers);
    layer->normal = ty_layer_normal(spot, coat, paint);
    ty_color color = ty_layer_color(spot, coat, paint, layer->normal);
    layer->finish = finish;
    layer->color = color.rgb;
    layer->seen = seen;
    layer->opacity = ty_color_opacity(color, tracer->settings);
    layer->reflectance = ty_rgb_all(0);

    ty_rgb glow = ty_rgb_mul(ty_finish_glow(finish, tracer->settings), ty_rgb_mul(color.rgb, seen));
    self->glow = ty_rgb_step(self->glow, glow, layer->opacity);

    ty_rgb passed = ty_color_passes(color);
    if ((paint->traits & TY_TRAIT_REFLECTS) && ty_finish_reflects(finish)) {
        layer->reflectance =
            ty_layer_reflectance(spot, layer, ty_bounce_fresnel_ratio(&self->bounce));
        for (int i = 0; i < 3 && finish->conserve_energy; i++)
            passed.at[i] *= (float)ty_min(1 - layer->reflectance.at[i], 1);
    }
    return passed;
}

static void add_coat(void *context, const ty_coat *coat)
{
    shading *self = context;
    ty_tracer *tracer = self->bounce.tracer;
    size_t top = tracer->layers.count;
    ty_rgb passed = ty_rgb_all(1);
    bool open = true;
    for (const ty_paint *paint = coat->paint; paint && open; paint = paint->below) {
        passed =
            ty_rgb_mul(passed, add_layer(self, coat, paint, ty_rgb_scale(passed, coat->weight)));
        open = fabsf(ty_rgb_grey(passed)) > tracer->settings->adc_bailout;
    }
    if (!self->goes_on)
        return;
    const ty_layer *layers = tracer->layers.items;
    if (open && !ty_bounce_transmit(&self->bounce, layers[top].normal, passed, coat->weight))
        return;
    for (size_t i = top; i < tracer->layers.count; i++)
        if (ty_rgb_peak(layers[i].reflectance) > 0)
            ty_bounce_reflect(&self->bounce, &layers[i], coat->weight);
}

ty_rgb ty_shade(ty_tracer *tracer, const ty_flight *flight, const ty_hit *hit)
{
    const ty_surface *surface = ty_surface_of(hit->leaf);
    bool goes_on = (surface->traits & (TY_TRAIT_REFLECTS | TY_TRAIT_PASSES)) &&
                   flight->level < tracer->settings->max_trace_level;
    if (tracer->survey && !goes_on)
        return ty_rgb_all(0);

    ty_spot spot;
    ty_spot_locate(&spot, hit, &flight->ray);
    shading self = {{tracer, flight, &spot, NULL, tracer->branches.count}, goes_on, ty_rgb_all(0)};
    if (surface->traits & TY_TRAIT_PASSES)
        self.bounce.beyond = ty_inside_cross(&tracer->insides, flight->inside, surface->body);
    tracer->layers.count = 0;
    ty_spot_coats(&spot, add_coat, &self);
    if (tracer->survey)
        return ty_rgb_all(0);
    return ty_rgb_add(self.glow, ty_spot_lighting(tracer, &spot, flight->inside));
}
