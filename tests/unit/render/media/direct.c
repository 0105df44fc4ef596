#include "direct.h"

#include <stdlib.h>
#include <string.h>

#include "render/march/march.h"
#include "render/scene/fog_along.h"
#include "render/scene/media.h"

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
    r->arena.errors = &r->errors;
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
    r->scene = ty_render_scene_prepare(&r->arena, r->parsed.scene, &options, &r->stats);
    r->tracer = ty_tracer_create(&r->arena, r->scene);
    r->media = ty_scene_media(&r->arena, r->scene, ty_viewpoint_of(&r->scene->camera), r->pool);
    if (!r->media)
        return r;
    r->marcher = ty_marcher_prepare(&r->arena, r->scene, r->media, NULL, r->pool);
    r->thread = ty_march_thread_of(r->marcher, r->pool->workers);
    r->media_thread = r->thread->media_thread;
    r->hooks = ty_camera_media_hooks(ty_camera_media_create(r->thread, NULL));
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
    assert_int_equal(ty_trace_visibility_pass(r->tracer, x, y, &segment, 1), 1);
    return segment;
}

ty_segment rig_random_segment(rig *r, ty_rng *rng)
{
    double x = ty_rng_between(rng, 0, 960);
    return rig_segment(r, x, ty_rng_between(rng, 0, 540));
}

ty_segment_radiance rig_march(rig *r, const ty_segment *segment)
{
    ty_march_query query = ty_camera_query(r->marcher, segment);
    return ty_march(r->thread, &query).integral;
}

ty_segment_radiance rig_cached_integral(rig *r, const ty_segment *segment)
{
    return r->hooks.integrate(r->hooks.context, r->tracer, segment, NULL);
}

ty_rgb rig_transmittance(rig *r, ty_vec3 point)
{
    return ty_transmittance_to_point(r->thread->transmittance, 0, point, TY_PIXEL_FOOTPRINT);
}

static ty_rgb density_at(const ty_medium *medium, ty_vec3 point)
{
    double values[TY_MOST_CHANNELS] = {1};
    if (medium->field)
        ty_field_sample(medium->field, &(ty_eval_point){.point = point}, values);
    return medium->channels == 1 ? ty_rgb_all((float)values[0])
                                 : ty_rgb_of((float)values[0], (float)values[1], (float)values[2]);
}

static const ty_spans *spans_of(rig *r, const ty_container *container, const ty_ray *ray,
                                double length)
{
    return ty_container_spans(container, &r->media_thread->probe, ray, (ty_range){0, length});
}

ty_rgb direct_transmittance(rig *r, size_t light, ty_vec3 point, int steps)
{
    ty_light_sample sample = ty_light_sample_at(&r->scene->lights[light], point);
    ty_ray ray = {point, sample.direction};
    ty_rgb depth = ty_rgb_all(0);
    for (size_t i = 0; i < r->media->containers.count; i++) {
        const ty_container *container = &r->media->containers.items[i];
        const ty_spans *spans = spans_of(r, container, &ray, sample.distance);
        for (size_t j = 0; j < spans->count * container->medium_count; j++) {
            const ty_medium *medium = &container->media[j / spans->count];
            ty_range span = spans->items[j % spans->count];
            double step = ty_range_width(span) / steps;
            for (int k = 0; k < steps; k++)
                depth = ty_rgb_step(
                    depth,
                    ty_rgb_mul(medium->sigma_t,
                               density_at(medium, ty_ray_at(&ray, span.low + (k + 0.5) * step))),
                    (float)step);
        }
    }
    return ty_rgb_of(expf(-depth.r), expf(-depth.g), expf(-depth.b));
}

static ty_rgb light_at(rig *r, const ty_medium *medium, const ty_ray *ray, ty_vec3 point, int steps)
{
    ty_rgb sum = ty_rgb_all(0);
    for (size_t i = 0; i < r->scene->light_count && medium->scatters; i++) {
        const ty_light *light = &r->scene->lights[i];
        ty_light_sample sample = ty_light_sample_at(light, point);
        ty_rgb color =
            ty_rgb_mul(light->source.color, ty_tracer_shadow(r->tracer, light, point, &sample));
        float strength = (float)ty_light_strength(light, point, &sample);
        float phase =
            medium->light_gain *
            ty_phase_formula(&medium->phase,
                             ty_float8_all((float)ty_dot(sample.direction, ray->direction)))[0];
        if (strength * ty_rgb_peak(color) > 0)
            sum = ty_rgb_step(sum, ty_rgb_mul(color, direct_transmittance(r, i, point, steps)),
                              strength * phase);
    }
    return sum;
}

static void add_step(rig *r, ty_segment_radiance *integral, const ty_segment *segment,
                     double middle, double length, int light_steps)
{
    const ty_ray *ray = &segment->ray;
    ty_vec3 point = ty_ray_at(ray, middle);
    ty_rgb sigma = ty_rgb_all(0), source = ty_rgb_all(0);
    for (size_t i = 0; i < r->media->containers.count; i++) {
        const ty_container *container = &r->media->containers.items[i];
        if (container->solid && !ty_solid_inside(container->solid, point))
            continue;
        for (size_t j = 0; j < container->medium_count; j++) {
            const ty_medium *medium = &container->media[j];
            ty_rgb density = density_at(medium, point);
            if (ty_rgb_peak(density) == 0)
                continue;
            ty_rgb scattered =
                ty_rgb_mul(medium->sigma_s, light_at(r, medium, ray, point, light_steps));
            sigma = ty_rgb_add(sigma, ty_rgb_mul(density, medium->sigma_t));
            source =
                ty_rgb_add(source, ty_rgb_mul(density, ty_rgb_add(medium->emission, scattered)));
        }
    }
    /* The fog of the whole segment goes behind the result, so it is put back where media hide it.
     */
    ty_segment_radiance fog = ty_fog_along(r->scene->graph, segment, middle, NULL);
    source = ty_rgb_add(ty_rgb_mul(source, fog.transmittance), ty_rgb_mul(sigma, fog.radiance));
    for (int c = 0; c < 3; c++) {
        double stopped = -expm1(-sigma.at[c] * length);
        integral->radiance.at[c] += (float)(integral->transmittance.at[c] * source.at[c] *
                                            (sigma.at[c] != 0 ? stopped / sigma.at[c] : length));
        integral->transmittance.at[c] *= (float)(1 - stopped);
    }
}

/* The next boundary of any container beyond t. */
static double next_boundary(rig *r, const ty_segment *segment, double t)
{
    double next = INFINITY;
    for (size_t i = 0; i < r->media->containers.count; i++) {
        const ty_spans *spans =
            spans_of(r, &r->media->containers.items[i], &segment->ray, segment->length);
        for (size_t j = 0; j < spans->count; j++) {
            ty_range span = spans->items[j];
            next = ty_min(next, span.low > t ? span.low : span.high > t ? span.high : INFINITY);
        }
    }
    return next;
}

ty_segment_radiance direct_integral(rig *r, const ty_segment *segment, int steps, int light_steps)
{
    ty_segment_radiance integral = {.transmittance = ty_rgb_all(1)};
    for (ty_range span = {0, next_boundary(r, segment, 0)}; isfinite(span.high);
         span = (ty_range){span.high, next_boundary(r, segment, span.high)}) {
        double step = ty_range_width(span) / steps;
        for (int k = 0; k < steps && ty_rgb_peak(integral.transmittance) > 1e-5f; k++)
            add_step(r, &integral, segment, span.low + (k + 0.5) * step, step, light_steps);
    }
    return integral;
}

static double stored(double linear)
{
    linear = ty_clamp(linear, 0, 1);
    return linear < 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

double integral_distance(ty_segment_radiance a, ty_segment_radiance b)
{
    double worst = 0;
    for (int c = 0; c < 3; c++) {
        if (isnan(a.radiance.at[c] + a.transmittance.at[c] + b.radiance.at[c] +
                  b.transmittance.at[c]))
            return INFINITY;
        for (int backdrop = 0; backdrop <= 1; backdrop++)
            worst = ty_max(
                worst, fabs(stored(a.radiance.at[c] + backdrop * (double)a.transmittance.at[c]) -
                            stored(b.radiance.at[c] + backdrop * (double)b.transmittance.at[c])));
    }
    return worst;
}
