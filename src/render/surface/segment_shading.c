#include "render/surface/segment_shading.h"

#include "render/scene/analytic_fog.h"
#include "render/scene/fog_along.h"
#include "render/scene/sky.h"
#include "render/surface/shade.h"

static inline void composite(ty_composite *sum, ty_segment_radiance integral)
{
    sum->radiance += sum->throughput * ty_rgba_of(&integral.radiance);
    sum->throughput *= ty_rgba_with_transparency(ty_rgba_of(&integral.transmittance),
                                                 ty_rgb_grey(integral.transmittance));
}

static void cross_media(ty_tracer *tracer, ty_composite *sum, ty_ray_state *state,
                        const ty_hit *hit)
{
    ty_segment segment = ty_segment_of(tracer, state, hit);
    ty_segment_radiance integral =
        tracer->media.integrate(tracer->media.context, tracer, &segment, state->inside);
    if (tracer->indirect.in_scattered)
        integral.radiance =
            ty_rgb_add(integral.radiance, tracer->indirect.in_scattered(tracer->indirect.context,
                                                                        &segment, UINT64_MAX));
    composite(sum, integral);
    if (!tracer->media.is_stochastic)
        state->throughput *= ty_minf(ty_rgb_peak(integral.transmittance), 1);
}

static void cross_layer(ty_tracer *tracer, ty_composite *sum, ty_ray_state *state,
                        const ty_hit *hit)
{
    ty_segment segment = ty_segment_of(tracer, state, hit);
    ty_layer_segment found =
        tracer->layer.integrate(tracer->layer.context, tracer, &segment, state->inside);
    sum->radiance += sum->throughput * found.light;
    composite(sum, (ty_segment_radiance){.transmittance = found.transmittance});
    state->throughput *= ty_minf(ty_rgb_peak(found.transmittance), 1);
}

static ty_rgba sky_of(const ty_render_scene *scene, const ty_ray_state *state,
                      const ty_color *pigment)
{
    if (scene->options.alpha && ty_is_camera_ray(state))
        return ty_sky_with_alpha(scene->sky, &state->ray.direction);
    return pigment ? ty_plain_sky_radiance(scene->sky, pigment)
                   : ty_sky_radiance(scene->sky, &state->ray.direction);
}

void ty_cross_segment(ty_tracer *tracer, ty_composite *sum, ty_ray_state *state, const ty_hit *hit)
{
    const ty_scene *graph = tracer->scene->graph;
    bool is_clear = ty_interior_stack_is_clear(state->inside);
    if (is_clear && tracer->media.context)
        cross_media(tracer, sum, state, hit);
    if (!ty_scene_has_fog(graph))
        return;
    ty_segment segment = ty_segment_of(tracer, state, hit);
    composite(sum, is_clear ? ty_fog_along(graph, &segment, segment.length, &tracer->rng)
                            : ty_analytic_fog_radiance(graph, &segment, segment.length));
}

void ty_shade_segment(ty_tracer *tracer, ty_composite *sum, ty_ray_state *state,
                      const ty_segment_end *end)
{
    const ty_hit *hit = end->hit;
    if (tracer->layer.context && ty_is_camera_ray(state))
        cross_layer(tracer, sum, state, hit);
    else
        ty_cross_segment(tracer, sum, state, hit);
    if (ty_rgba_is_black(sum->throughput))
        return;
    if (tracer->mode == TY_TRACE_MEDIA) {
        if (hit)
            ty_shade(tracer, state, hit);
        return;
    }
    sum->radiance += sum->throughput * (hit ? ty_shade_end(tracer, state, end)
                                            : sky_of(tracer->scene, state, end->pigment));
    if (hit && tracer->media.reflected)
        sum->radiance +=
            sum->throughput * tracer->media.reflected(tracer->media.context, tracer, state, hit);
}
