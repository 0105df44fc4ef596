#include "direct.h"

#include <stdlib.h>
#include <string.h>

static void keep_warning(void *context, ty_severity severity, const char *text)
{
    rig *r = context;
    size_t used = strlen(r->warnings);
    if (severity == TY_WARNING)
        snprintf(r->warnings + used, sizeof r->warnings - used, "%s", text);
}

rig *rig_open(const char *scene, ty_simd simd, double tolerance)
{
    rig *r = calloc(1, sizeof *r);
    r->arena.trap = &r->trap;
    r->stats.arena = &r->arena;
    const char *text = ty_arena_format(&r->arena,
                                       "#version 3.7; global_settings { assumed_gamma 1 } #macro "
                                       "Clear() hollow pigment { rgbt 1 } #end\n%s",
                                       scene);
    r->parsed = ty_parse(&(ty_parse_options){.files.scene_path = "test.pov",
                                             .text = text,
                                             .text_size = strlen(text),
                                             .image_width = 960,
                                             .image_height = 540});
    if (!r->parsed.scene)
        fail_msg("%s", r->parsed.error);

    ty_render_options options = ty_render_defaults();
    options.width = 960;
    options.height = 540;
    options.simd = simd;
    options.tolerance = tolerance;
    options.log = (ty_log){keep_warning, r};
    r->pool = ty_pool_create(&r->arena, 1);
    r->stage = ty_stage_prepare(&r->arena, r->parsed.scene, &options, &r->stats);
    r->tracer = ty_tracer_create(&r->arena, r->stage);
    r->media = ty_media_prepare(&r->arena, r->stage, r->pool);
    r->cursor = r->media ? ty_media_cursor_create(r->media, r->pool->workers) : NULL;
    return r;
}

void rig_close(rig *r)
{
    ty_pool_free(r->pool);
    ty_parsed_free(&r->parsed);
    ty_arena_free(&r->arena);
    free(r);
}

ty_segment rig_segment(rig *r, double x, double y)
{
    ty_segment segment;
    assert_int_equal(ty_tracer_survey(r->tracer, x, y, &segment, 1), 1);
    return segment;
}

ty_segment rig_random_segment(rig *r, ty_rng *rng)
{
    double x = ty_rng_between(rng, 0, 960);
    return rig_segment(r, x, ty_rng_between(rng, 0, 540));
}

static ty_rgb density_at(const ty_volume *volume, ty_vec3 point)
{
    double values[TY_MOST_CHANNELS] = {1};
    if (volume->field)
        ty_field_sample(volume->field, &(ty_site){.point = point}, values);
    return volume->channels == 1 ? ty_rgb_all((float)values[0])
                                 : ty_rgb_of((float)values[0], (float)values[1], (float)values[2]);
}

static const ty_spans *spans_of(rig *r, const ty_vessel *vessel, const ty_ray *ray, double length)
{
    return ty_vessel_spans(vessel, &r->cursor->probe, ray, (ty_range){0, length});
}

ty_rgb direct_transmittance(rig *r, size_t lamp, ty_vec3 point, int steps)
{
    ty_beam beam = ty_lamp_beam(&r->stage->lamps[lamp], point);
    ty_ray ray = {point, beam.direction};
    ty_rgb depth = ty_rgb_all(0);
    for (size_t i = 0; i < r->media->vessels.count; i++) {
        const ty_vessel *vessel = &r->media->vessels.items[i];
        const ty_spans *spans = spans_of(r, vessel, &ray, beam.distance);
        for (size_t j = 0; j < spans->count * vessel->volume_count; j++) {
            const ty_volume *volume = &vessel->volumes[j / spans->count];
            ty_range span = spans->items[j % spans->count];
            double step = ty_range_width(span) / steps;
            for (int k = 0; k < steps; k++)
                depth = ty_rgb_step(
                    depth,
                    ty_rgb_mul(volume->sigma_t,
                               density_at(volume, ty_ray_at(&ray, span.low + (k + 0.5) * step))),
                    (float)step);
        }
    }
    return ty_rgb_of(expf(-depth.r), expf(-depth.g), expf(-depth.b));
}

static ty_rgb light_at(rig *r, const ty_volume *volume, const ty_ray *ray, ty_vec3 point, int steps)
{
    ty_rgb sum = ty_rgb_all(0);
    for (size_t i = 0; i < r->stage->lamp_count && volume->scatters; i++) {
        const ty_lamp *lamp = &r->stage->lamps[i];
        ty_beam beam = ty_lamp_beam(lamp, point);
        ty_rgb light =
            ty_rgb_mul(lamp->light.color, ty_tracer_shadow(r->tracer, lamp, point, &beam));
        float strength = (float)ty_lamp_strength(lamp, point, &beam);
        float phase =
            volume->lamp_gain *
            ty_phase_formula(&volume->phase,
                             ty_octet_all((float)ty_dot(beam.direction, ray->direction)))[0];
        if (strength * ty_rgb_peak(light) > 0)
            sum = ty_rgb_step(sum, ty_rgb_mul(light, direct_transmittance(r, i, point, steps)),
                              strength * phase);
    }
    return sum;
}

static void add_step(rig *r, ty_veil *veil, const ty_ray *ray, double middle, double length,
                     int light_steps)
{
    ty_vec3 point = ty_ray_at(ray, middle);
    ty_rgb sigma = ty_rgb_all(0), source = ty_rgb_all(0);
    for (size_t i = 0; i < r->media->vessels.count; i++) {
        const ty_vessel *vessel = &r->media->vessels.items[i];
        if (vessel->solid && !ty_solid_inside(vessel->solid, point))
            continue;
        for (size_t j = 0; j < vessel->volume_count; j++) {
            const ty_volume *volume = &vessel->volumes[j];
            ty_rgb density = density_at(volume, point);
            if (ty_rgb_peak(density) == 0)
                continue;
            ty_rgb scattered =
                ty_rgb_mul(volume->sigma_s, light_at(r, volume, ray, point, light_steps));
            sigma = ty_rgb_add(sigma, ty_rgb_mul(density, volume->sigma_t));
            source =
                ty_rgb_add(source, ty_rgb_mul(density, ty_rgb_add(volume->emission, scattered)));
        }
    }
    for (int c = 0; c < 3; c++) {
        double stopped = -expm1(-sigma.at[c] * length);
        veil->glow.at[c] += (float)(veil->transmittance.at[c] * source.at[c] *
                                    (sigma.at[c] != 0 ? stopped / sigma.at[c] : length));
        veil->transmittance.at[c] *= (float)(1 - stopped);
    }
}

/* The next wall of any vessel beyond t. */
static double next_wall(rig *r, const ty_segment *segment, double t)
{
    double next = INFINITY;
    for (size_t i = 0; i < r->media->vessels.count; i++) {
        const ty_spans *spans =
            spans_of(r, &r->media->vessels.items[i], &segment->ray, segment->length);
        for (size_t j = 0; j < spans->count; j++) {
            ty_range span = spans->items[j];
            next = ty_min(next, span.low > t ? span.low : span.high > t ? span.high : INFINITY);
        }
    }
    return next;
}

ty_veil direct_veil(rig *r, const ty_segment *segment, int steps, int light_steps)
{
    ty_veil veil = {.transmittance = ty_rgb_all(1)};
    for (ty_range span = {0, next_wall(r, segment, 0)}; isfinite(span.high);
         span = (ty_range){span.high, next_wall(r, segment, span.high)}) {
        double step = ty_range_width(span) / steps;
        for (int k = 0; k < steps && ty_rgb_peak(veil.transmittance) > 1e-5f; k++)
            add_step(r, &veil, &segment->ray, span.low + (k + 0.5) * step, step, light_steps);
    }
    return veil;
}

static double stored(double linear)
{
    linear = ty_clamp(linear, 0, 1);
    return linear < 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

double veil_distance(ty_veil a, ty_veil b)
{
    double worst = 0;
    for (int c = 0; c < 3; c++) {
        if (isnan(a.glow.at[c] + a.transmittance.at[c] + b.glow.at[c] + b.transmittance.at[c]))
            return INFINITY;
        for (int backdrop = 0; backdrop <= 1; backdrop++)
            worst = ty_max(worst,
                           fabs(stored(a.glow.at[c] + backdrop * (double)a.transmittance.at[c]) -
                                stored(b.glow.at[c] + backdrop * (double)b.transmittance.at[c])));
    }
    return worst;
}
