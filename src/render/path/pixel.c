/* Sharing a pixel's paths among the camera's rays. */
#include "render/path/state.h"
#include "render/pixel/lens.h"

/* Without anti-aliasing or blur there is one ray, through the centre. A ray costs as much as many
 * paths, and edges converge sooner than light does. */
static int rays_in_pixel(const ty_render_scene *scene)
{
    int samples = scene->options.samples;
    if (!scene->camera.blurred && scene->options.antialias.method == TY_ANTIALIAS_OFF)
        return 1;
    double asked = scene->camera.blurred ? scene->camera.settings.lens.max_samples : 1;
    return (int)ty_min(ty_max(2 * sqrt(samples), asked), samples);
}

ty_rgba ty_paths_pixel(ty_tracer *tracer, int x, int y)
{
    const ty_render_scene *scene = tracer->scene;
    ty_rng *rng = tracer->paths->rng;
    *rng = ty_rng_seed((uint64_t)y << 32 | (uint32_t)x);
    int rays = rays_in_pixel(scene), samples = scene->options.samples;
    bool centred = scene->options.antialias.method == TY_ANTIALIAS_OFF;
    ty_sample_vector draw = ty_sample_vector_random(rng);
    ty_accumulator sum = {0};
    for (int i = 0; i < rays; i++, ty_sample_vector_advance(&draw)) {
        double across = (i + draw.part) / rays, down = draw.turn[0];
        tracer->path_count = samples / rays + (i < samples % rays);
        if (scene->camera.blurred)
            ty_accumulator_add(&sum, ty_trace_lens_ray(tracer, x + across, y + down, draw.area));
        else
            ty_accumulator_add(&sum, ty_trace_pinhole(tracer, x + (centred ? 0.5 : across),
                                                      y + (centred ? 0.5 : down)));
    }
    return ty_accumulator_mean(&sum, rays);
}

void ty_paths_begin_ray(ty_tracer *tracer, double x, double y)
{
    ty_trace_begin(tracer, x, y);
    *tracer->paths->rng = ty_rng_seed(tracer->rng.state);
    tracer->path_count = tracer->scene->options.samples;
}
