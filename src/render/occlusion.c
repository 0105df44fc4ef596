#include "render/occlusion.h"

#include "render/atmosphere.h"

/* A shadow ray stops this part of its length short, so that a lamp may lie on a surface. */
static const double lamp_clearance = 1e-6;

typedef struct filtering {
    ty_spot spot;
    ty_rgb passed;
} filtering;

/* POV-Ray's imitation of light that glass gathers where it faces the lamp. */
static float caustic_gain(float caustics, ty_vec3 normal, ty_vec3 direction)
{
    return 1 + powf(fabsf((float)ty_dot(normal, direction)), 45 * caustics);
}

static void filter_by_coat(void *context, const ty_coat *coat)
{
    filtering *self = context;
    const ty_spot *spot = &self->spot;
    if (!(coat->paint->traits & TY_TRAIT_PASSES))
        return;
    float caustics = spot->surface->body->interior->caustics;
    ty_rgb passed = ty_rgb_all(coat->weight);
    for (const ty_paint *layer = coat->paint; layer; layer = layer->below) {
        ty_rgb own = ty_color_passes(ty_layer_color(spot, coat, layer, spot->normal));
        if (caustics != 0)
            own = ty_rgb_scale(
                own, caustic_gain(caustics, ty_layer_normal(spot, coat, layer), spot->direction));
        passed = ty_rgb_mul(passed, own);
    }
    self->passed = ty_rgb_add(self->passed, passed);
}

bool ty_leaf_passes_evenly(const ty_solid *leaf, ty_rgb *passed)
{
    const ty_surface *surface = ty_surface_of(leaf);
    *passed = ty_rgb_all(!leaf->label.opaque);
    if (leaf->label.opaque)
        return true;
    if ((surface->traits & TY_TRAIT_VARIES) || surface->inner.paint || surface->faces ||
        surface->body->interior->caustics != 0)
        return false;
    for (const ty_paint *layer = surface->outer.paint; layer; layer = layer->below)
        *passed = ty_rgb_mul(*passed, ty_color_passes(layer->color));
    return true;
}

ty_rgb ty_hit_passes(const ty_hit *hit, const ty_ray *ray)
{
    filtering self;
    if (ty_leaf_passes_evenly(hit->leaf, &self.passed))
        return self.passed;
    self.passed = ty_rgb_all(0);
    ty_spot_locate(&self.spot, hit, ray);
    ty_spot_coats(&self.spot, filter_by_coat, &self);
    return self.passed;
}

static bool is_fogged(const ty_stage *stage, const ty_lamp *lamp)
{
    return lamp->light.media_attenuation && lamp->light.media_interaction &&
           stage->scene->fogs.count > 0;
}

static ty_rgb fog_between(const ty_scene *scene, const ty_ray *ray, double start, double end)
{
    ty_ray rest = {ty_ray_at(ray, start), ray->direction};
    return ty_fog_veil(scene, &rest, end - start).transmittance;
}

/* What fog and fading interiors pass between the surfaces on a shadow ray. */
static ty_rgb gaps_pass(ty_tracer *tracer, const ty_sighting *sighting, const ty_cast *cast,
                        const ty_hits *hits)
{
    const ty_scene *scene = tracer->stage->scene;
    bool fogged = is_fogged(tracer->stage, sighting->lamp);
    ty_inside **spare = tracer->insides.spare;
    const ty_inside *inside = sighting->inside;
    ty_rgb passed = ty_rgb_all(1);
    double start = 0;
    for (size_t i = 0; i <= hits->count; i++) {
        double end = i < hits->count ? hits->items[i].distance : cast->along.high;
        if (fogged && ty_inside_is_clear(inside))
            passed = ty_rgb_mul(passed, fog_between(scene, &cast->ray, start, end));
        if (i == hits->count)
            break;
        const ty_body *body = ty_surface_of(hits->items[i].leaf)->body;
        if (ty_inside_has(inside, body))
            passed = ty_rgb_mul(passed, ty_interior_fade(body->interior, end - start));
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
    cast->along.high = hit.distance * (1 - lamp_clearance);
    return true;
}

static ty_rgb beam_passes(ty_tracer *tracer, const ty_sighting *sighting, const ty_beam *beam)
{
    const ty_stage *stage = tracer->stage;
    const ty_lamp *lamp = sighting->lamp;
    ty_cast cast = {ty_contact_leave(sighting->contact, beam->direction),
                    {0, beam->distance * (1 - lamp_clearance)},
                    TY_OBJECT_NO_SHADOW};
    if (lamp->gate && !reach_gate(tracer, lamp, &cast))
        return ty_rgb_all(0);
    if (lamp->light.kind == TY_LIGHT_SHADOWLESS || beam->distance <= 0)
        return ty_rgb_all(1);

    tracer->counts.shadow_rays++;
    const ty_hits *hits = ty_solid_crossings(stage->world, &tracer->probe, &cast);
    if (!hits)
        return ty_rgb_all(0);
    bool gaps_matter = (stage->has_fading && hits->count > 0) || is_fogged(stage, lamp);
    ty_rgb passed = gaps_matter ? gaps_pass(tracer, sighting, &cast, hits) : ty_rgb_all(1);
    for (size_t i = 0; i < hits->count && ty_rgb_peak(passed) > 0; i++)
        passed = ty_rgb_mul(passed, ty_hit_passes(&hits->items[i], &cast.ray));
    return passed;
}

ty_rgb ty_tracer_shadow(ty_tracer *tracer, const ty_lamp *lamp, ty_vec3 point, const ty_beam *beam)
{
    ty_inside **spare = tracer->insides.spare;
    ty_sighting sighting = {.contact = &(ty_contact){.point = point}, .lamp = lamp};
    if (tracer->stage->has_fading)
        sighting.inside = ty_inside_at(&tracer->insides, tracer->stage->world, point);
    ty_rgb passed = beam_passes(tracer, &sighting, beam);
    tracer->insides.spare = spare;
    return passed;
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

static ty_rgb grid_point_passes(const area_search *self, int i, int j)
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
static bool corners_differ(const ty_rgb corners[4], ty_rgb light)
{
    const float threshold = 0.1f;
    for (int i = 0; i < 4; i++) {
        ty_rgb change = ty_rgb_mul(ty_rgb_sub(corners[i], corners[(i + 1) % 4]), light);
        if (fabsf(change.r) + fabsf(change.g) + fabsf(change.b) > threshold)
            return true;
    }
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

static ty_rgb patch_passes(const area_search *self, patch area, int depth)
{
    ty_rgb parts[4];
    for (int i = 0; i < 4; i++)
        parts[i] = grid_point_passes(self, i == 1 || i == 2 ? area.high[0] : area.low[0],
                                     i >= 2 ? area.high[1] : area.low[1]);
    bool divisible = area.high[0] - area.low[0] > 1 || area.high[1] - area.low[1] > 1;
    if (divisible && (depth < self->sighting->lamp->light.area.adaptive ||
                      corners_differ(parts, self->sighting->light)))
        for (int i = 0; i < 4; i++)
            parts[i] = patch_passes(self, quarter_of(area, i), depth + 1);
    return ty_rgb_scale(ty_rgb_add(ty_rgb_add(parts[0], parts[1]), ty_rgb_add(parts[2], parts[3])),
                        0.25f);
}

static ty_rgb area_passes(ty_tracer *tracer, const ty_sighting *sighting)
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

ty_rgb ty_lamp_visibility(ty_tracer *tracer, const ty_sighting *sighting)
{
    return sighting->lamp->is_area ? area_passes(tracer, sighting)
                                   : beam_passes(tracer, sighting, &sighting->beam);
}
