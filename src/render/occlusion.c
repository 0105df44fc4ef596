#include "render/occlusion.h"

#include "geometry/tolerance.h"
#include "render/atmosphere.h"
#include "render/photons/photons.h"

typedef struct filtering {
    ty_spot spot;
    ty_tone passed;
} filtering;

/* POV-Ray's imitation of light that glass gathers where it faces the lamp. */
static float caustic_gain(const ty_spot *spot, const ty_coat *coat, const ty_paint *layer)
{
    float caustics = spot->surface->body->interior->caustics;
    if (caustics == 0)
        return 1;
    ty_vec3 normal = layer->bump ? ty_layer_bumped_normal(spot, coat, layer) : spot->normal;
    return 1 + powf(fabsf((float)ty_dot(normal, spot->direction)), 45 * caustics);
}

static void filter_by_coat(void *context, const ty_coat *coat)
{
    filtering *self = context;
    const ty_spot *spot = &self->spot;
    if (!(coat->paint->traits & TY_TRAIT_PASSES))
        return;
    ty_tone passed = ty_tone_all(coat->weight);
    for (const ty_paint *layer = coat->paint; layer; layer = layer->below) {
        ty_color color =
            layer->field ? ty_layer_pattern_color(spot, coat, layer, &spot->normal) : layer->color;
        passed *= ty_color_passes(&color) * caustic_gain(spot, coat, layer);
    }
    self->passed += passed;
}

static bool passes_evenly(const ty_solid *leaf, ty_tone *passed)
{
    const ty_surface *surface = ty_surface_of(leaf);
    *passed = ty_tone_all(!leaf->label.opaque);
    if (leaf->label.opaque)
        return true;
    if ((surface->traits & TY_TRAIT_VARIES) || surface->inner.paint || surface->faces ||
        surface->body->interior->caustics != 0)
        return false;
    for (const ty_paint *layer = surface->outer.paint; layer; layer = layer->below)
        *passed *= ty_color_passes(&layer->color);
    return true;
}

static ty_tone hit_passes(const ty_hit *hit, const ty_ray *ray)
{
    filtering self;
    if (passes_evenly(hit->leaf, &self.passed))
        return self.passed;
    ty_contact contact = ty_hit_contact(hit, ray);
    ty_spot_locate(&self.spot, hit, &contact, ray);
    self.passed = ty_tone_all(0);
    ty_spot_coats(&self.spot, filter_by_coat, &self);
    return self.passed;
}

bool ty_leaf_passes_evenly(const ty_solid *leaf, ty_rgb *passed)
{
    ty_tone tone;
    bool even = passes_evenly(leaf, &tone);
    *passed = ty_tone_rgb(tone);
    return even;
}

ty_rgb ty_hit_passes(const ty_hit *hit, const ty_ray *ray)
{
    return ty_tone_rgb(hit_passes(hit, ray));
}

static bool is_fogged(const ty_stage *stage, const ty_lamp *lamp)
{
    return lamp->light.media_attenuation && lamp->light.media_interaction &&
           stage->scene->fogs.count > 0;
}

static ty_tone fog_between(const ty_scene *scene, const ty_ray *ray, double start, double end)
{
    ty_ray rest = {ty_ray_at(ray, start), ray->direction};
    ty_veil veil = ty_fog_veil(scene, &rest, end - start);
    return ty_tone_of(&veil.transmittance);
}

/* What fog and fading interiors pass between the surfaces on a shadow ray. */
static ty_tone gaps_pass(ty_tracer *tracer, const ty_sighting *sighting, const ty_cast *cast,
                         const ty_hits *hits)
{
    const ty_scene *scene = tracer->stage->scene;
    bool fogged = is_fogged(tracer->stage, sighting->lamp);
    ty_inside **spare = tracer->insides.spare;
    const ty_inside *inside = sighting->inside;
    ty_tone passed = ty_tone_all(1);
    double start = 0;
    for (size_t i = 0; i <= hits->count; i++) {
        double end = i < hits->count ? hits->items[i].distance : cast->along.high;
        if (fogged && ty_inside_is_clear(inside))
            passed *= fog_between(scene, &cast->ray, start, end);
        if (i == hits->count)
            break;
        const ty_body *body = ty_surface_of(hits->items[i].leaf)->body;
        if (ty_inside_has(inside, body))
            passed *= ty_interior_fade(body->interior, end - start);
        inside = ty_inside_cross(&tracer->insides, inside, body);
        start = end;
    }
    tracer->insides.spare = spare;
    return passed;
}

/* Ends the cast at what the lamp is projected through. Returns false if it misses that. */
static bool reach_gate(ty_tracer *tracer, const ty_lamp *lamp, ty_cast *cast)
{
    ty_hit hit;
    if (!ty_solid_nearest(lamp->gate, &tracer->probe, cast, &hit))
        return false;
    cast->along.high = hit.distance * (1 - TY_LAMP_CLEARANCE);
    return true;
}

static ty_tone beam_passes(ty_tracer *tracer, const ty_sighting *sighting, const ty_beam *beam)
{
    const ty_stage *stage = tracer->stage;
    const ty_lamp *lamp = sighting->lamp;
    ty_cast cast = {ty_contact_leave(sighting->contact, beam->direction),
                    {0, beam->distance * (1 - TY_LAMP_CLEARANCE)},
                    TY_OBJECT_NO_SHADOW};
    if (lamp->gate && !reach_gate(tracer, lamp, &cast))
        return ty_tone_all(0);
    if (lamp->light.kind == TY_LIGHT_SHADOWLESS || beam->distance <= 0)
        return ty_tone_all(1);

    tracer->counts.shadow_rays++;
    const ty_hits *hits = ty_solid_crossings(stage->world, &tracer->probe, &cast);
    if (!hits)
        return ty_tone_all(0);
    for (size_t i = 0; i < hits->count && !tracer->scattered; i++)
        if (ty_photons_carry(stage, lamp, hits->items[i].leaf))
            return ty_tone_all(0);
    bool gaps_matter = (stage->has_fading && hits->count > 0) || is_fogged(stage, lamp);
    ty_tone passed = gaps_matter ? gaps_pass(tracer, sighting, &cast, hits) : ty_tone_all(1);
    for (size_t i = 0; i < hits->count && !ty_tone_is_black(passed); i++)
        passed *= hit_passes(&hits->items[i], &cast.ray);
    return passed;
}

ty_rgb ty_tracer_shadow(ty_tracer *tracer, const ty_lamp *lamp, ty_vec3 point, const ty_beam *beam)
{
    ty_inside **spare = tracer->insides.spare;
    ty_sighting sighting = {.contact = &(ty_contact){.point = point}, .lamp = lamp};
    if (tracer->stage->has_fading)
        sighting.inside = ty_inside_at(&tracer->insides, tracer->stage->world, point);
    ty_tone passed = beam_passes(tracer, &sighting, beam);
    tracer->insides.spare = spare;
    return ty_tone_rgb(passed);
}

ty_beam ty_lamp_grid_beam(ty_tracer *tracer, const ty_lamp *lamp, const ty_lamp_axes *axes,
                          ty_vec3 point, const int index[2])
{
    double i = index[0], j = index[1];
    if (lamp->light.area.jitter) {
        i += ty_rng_unit(&tracer->rng) - 0.5;
        j += ty_rng_unit(&tracer->rng) - 0.5;
    }
    return ty_lamp_area_beam(lamp, point, ty_lamp_grid_offset(lamp, axes, i, j));
}

typedef struct area_search {
    ty_tracer *tracer;
    const ty_sighting *sighting;
    ty_lamp_axes axes;
} area_search;

/* A rectangle of an area light's grid, ends included. */
typedef struct patch {
    int low[2], high[2];
} patch;

static ty_tone grid_point_passes(const area_search *self, int i, int j)
{
    ty_tracer *tracer = self->tracer;
    const ty_lamp *lamp = self->sighting->lamp;
    ty_grid_sample *sample =
        &tracer->grid[(size_t)j * (size_t)lamp->light.area.size[0] + (size_t)i];
    if (sample->stamp != tracer->grid_stamp) {
        ty_beam beam = ty_lamp_grid_beam(tracer, lamp, &self->axes, self->sighting->contact->point,
                                         (int[]){i, j});
        *sample = (ty_grid_sample){beam_passes(tracer, self->sighting, &beam), tracer->grid_stamp};
    }
    return sample->passed;
}

/* The corners are in order round the patch. */
static bool corners_differ(const ty_tone corners[4], ty_tone light)
{
    const float threshold = 0.1f;
    for (int i = 0; i < 4; i++)
        if (ty_tone_norm((corners[i] - corners[(i + 1) % 4]) * light) > threshold)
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

static ty_tone patch_passes(const area_search *self, patch area, int depth)
{
    ty_tone parts[4];
    for (int i = 0; i < 4; i++)
        parts[i] = grid_point_passes(self, i == 1 || i == 2 ? area.high[0] : area.low[0],
                                     i >= 2 ? area.high[1] : area.low[1]);
    bool divisible = area.high[0] - area.low[0] > 1 || area.high[1] - area.low[1] > 1;
    if (divisible && (depth < self->sighting->lamp->light.area.adaptive ||
                      corners_differ(parts, self->sighting->light)))
        for (int i = 0; i < 4; i++)
            parts[i] = patch_passes(self, quarter_of(area, i), depth + 1);
    return (parts[0] + parts[1] + parts[2] + parts[3]) / 4;
}

static ty_tone area_passes(ty_tracer *tracer, const ty_sighting *sighting)
{
    const int *size = sighting->lamp->light.area.size;
    size_t count = (size_t)size[0] * (size_t)size[1];
    if (tracer->grid_size < count) {
        tracer->grid = TY_NEW_ARRAY(tracer->arena, ty_grid_sample, count);
        tracer->grid_size = count;
    }
    tracer->grid_stamp++;
    area_search self = {tracer, sighting,
                        ty_lamp_axes_for(sighting->lamp, sighting->contact->point)};
    return patch_passes(&self, (patch){{0, 0}, {size[0] - 1, size[1] - 1}}, 0);
}

ty_tone ty_lamp_visibility(ty_tracer *tracer, const ty_sighting *sighting)
{
    const ty_lamp *lamp = sighting->lamp;
    if (lamp->is_area && tracer->scattered) {
        ty_lamp_axes axes = ty_lamp_axes_for(lamp, sighting->contact->point);
        int index[2];
        for (int i = 0; i < 2; i++)
            index[i] = (int)(ty_rng_unit(&tracer->rng) * lamp->light.area.size[i]);
        ty_beam beam = ty_lamp_grid_beam(tracer, lamp, &axes, sighting->contact->point, index);
        return beam_passes(tracer, sighting, &beam);
    }
    return lamp->is_area ? area_passes(tracer, sighting)
                         : beam_passes(tracer, sighting, &sighting->beam);
}
